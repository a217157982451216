image:
  # Required: where you pushed the image of deploy/Dockerfile.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullSecrets: []

# Required: a Secret with the two files that `cozybot setup` writes, app.pem and cozybot.env.
# It is mounted at /etc/cozybot.
existingSecret: ""

# More variables from docs/server.md, such as COZYBOT_ALLOWED_OWNERS. They override cozybot.env.
settings: {}

# More than one needs PostgreSQL.
replicas: 1

# How long running jobs get to finish when a pod stops.
stopSeconds: 20

postgresql:
  # A Secret with the postgresql:// URL of an existing database. If empty, SQLite is used, on a volume.
  existingSecret: ""
  key: uri

# For mirrors and caches, and SQLite. With PostgreSQL, each pod has an emptyDir of this size instead.
storage:
  # Keep it above COZYBOT_DISK_GB.
  size: 12Gi
  # The cluster's default if empty.
  className: ""

resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {cpu: "2", memory: 4Gi}

# Publishes /webhook and /reports/, and not /metrics.
ingress:
  # No Ingress if empty.
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# Lets the pods reach DNS, HTTPS on public addresses and, with PostgreSQL, its port.
networkPolicy:
  enabled: true
  # Who may connect, as NetworkPolicy peers. Anybody if empty.
  from: []
  postgresql:
    port: 5432
    # By default, the pods of this namespace.
    to:
    - podSelector: {}
  # More egress rules, such as one for an Enterprise Server on a private address.
  egress: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
