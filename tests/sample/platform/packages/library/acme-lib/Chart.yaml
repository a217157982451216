apiVersion: v2
name: acme-lib
version: 0.0.0
type: library
