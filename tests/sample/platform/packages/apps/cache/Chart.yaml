apiVersion: v2
name: cache
version: 0.0.0
