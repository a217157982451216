{{- if .Values.ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "cozybot.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
  - {hosts: [{{ quote $.Values.ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
  - host: {{ quote .Values.ingress.host }}
    http:
      paths:
      {{- range $path, $type := dict "/webhook" "Exact" "/reports" "Prefix" }}
      - path: {{ $path }}
        pathType: {{ $type }}
        backend:
          service: {name: {{ include "cozybot.name" $ }}, port: {name: http}}
      {{- end }}
{{- end }}
