backports:
  labels:
    backport: 1
    backport-previous: 2
