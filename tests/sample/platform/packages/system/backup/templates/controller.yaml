apiVersion: apps/v1
kind: Deployment
metadata:
  name: backup-controller
spec:
  selector:
    matchLabels:
      app: backup-controller
  template:
    metadata:
      labels:
        app: backup-controller
    spec:
      containers:
      - name: main
        image: acme/backup:1
