apiVersion: v1
kind: ConfigMap
metadata:
  name: certs
data:
  issuer: {{ required "an issuer is needed" .Values.issuer | quote }}
  version: {{ .Chart.Version }}
