{{- if not .Values.postgresql.existingSecret }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "cozybot.metadata" . | nindent 2 }}
  annotations:
    {{- /* It holds waivers and approvals, which cannot be fetched again. */}}
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .Values.storage.size }}}
{{- end }}
