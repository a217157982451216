{{ include "package" "acme.network" }}
spec:
  variant: {{ .Values.network }}
{{ include "package" "acme.certs" }}
{{ include "package" "acme.engine" }}
{{ include "package" "acme.dashboard" }}
{{- if .Values.bundles.catalogue.enabled }}
{{ include "package" "acme.cache-application" }}
{{- end }}
{{- if has "acme.backup" .Values.bundles.enabledPackages }}
{{ include "package" "acme.backup" }}
{{- end }}
