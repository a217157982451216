apiVersion: certs.acme.example/v1
kind: Certificate
metadata:
  name: web
spec:
  host: shop.${DOMAIN}
