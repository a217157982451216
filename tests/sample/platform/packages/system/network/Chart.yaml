apiVersion: v2
name: network
version: 0.0.0
