apiVersion: $OPERATOR.acme.example/v1
kind: Claim
metadata:
  name: {{ .Release.Name }}
spec:
  owner: $NAME
  size: {{ .Values.replicas }}
