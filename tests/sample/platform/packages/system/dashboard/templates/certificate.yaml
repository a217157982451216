{{- if .Capabilities.APIVersions.Has "certs.acme.example/v1/Certificate" }}
apiVersion: certs.acme.example/v1
kind: Certificate
metadata:
  name: dashboard
spec:
  host: dashboard.{{ .Values._cluster.host }}
{{- end }}
