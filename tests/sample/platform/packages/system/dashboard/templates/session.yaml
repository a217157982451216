{{- $existing := lookup "v1" "Secret" .Release.Namespace "dashboard-session" }}
apiVersion: v1
kind: Secret
metadata:
  name: dashboard-session
data:
  key: {{ dig "data" "key" (randAlphaNum 32 | b64enc) $existing }}
