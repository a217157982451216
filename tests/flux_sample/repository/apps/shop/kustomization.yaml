resources:
- namespace.yaml
- web.yaml
- certificate.yaml
