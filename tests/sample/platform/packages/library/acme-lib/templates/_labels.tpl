{{- define "acme.labels" -}}
app.kubernetes.io/part-of: acme
{{- end }}
