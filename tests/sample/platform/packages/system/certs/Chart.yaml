apiVersion: v2
name: certs
version: 0.0.0
