replicas: 2
image:
  repository: acme/$NAME
  tag: v1
resources:
  requests: {cpu: 100m, memory: 128Mi}
