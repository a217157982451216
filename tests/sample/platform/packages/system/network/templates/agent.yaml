apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: network-agent
spec:
  selector:
    matchLabels:
      app: network-agent
  template:
    metadata:
      labels:
        app: network-agent
    spec:
      hostNetwork: true
      tolerations:
      - operator: Exists
      containers:
      - name: main
        image: acme/network:1
        args: ["--mode={{ .Values.mode }}", "--mtu={{ .Values.mtu }}"]
