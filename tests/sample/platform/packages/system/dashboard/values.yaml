replicas: 2
tolerations: []
