{{- define "cozybot.name" -}}
{{ contains "cozybot" .Release.Name | ternary .Release.Name (printf "%s-cozybot" .Release.Name) }}
{{- end }}

{{- define "cozybot.selector" -}}
app.kubernetes.io/name: cozybot
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{- define "cozybot.metadata" -}}
name: {{ include "cozybot.name" . }}
namespace: {{ quote .Release.Namespace }}
labels:
  {{- include "cozybot.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
