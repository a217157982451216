host: example.org
network: default
migrations:
  targetVersion: 3
bundles:
  catalogue:
    enabled: true
  enabledPackages: []
