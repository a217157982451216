apiVersion: v2
name: cache-rd
version: 0.0.0
