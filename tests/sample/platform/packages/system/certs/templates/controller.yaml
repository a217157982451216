apiVersion: apps/v1
kind: Deployment
metadata:
  name: certs-controller
spec:
  selector:
    matchLabels:
      app: certs-controller
  template:
    metadata:
      labels:
        app: certs-controller
    spec:
      containers:
      - name: main
        image: acme/certs:1
