apiVersion: v2
name: dashboard
version: 0.0.0
