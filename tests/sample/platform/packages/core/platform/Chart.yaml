apiVersion: v2
name: platform
version: 0.0.0
