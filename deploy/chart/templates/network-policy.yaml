{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "cozybot.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "cozybot.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
  - ports: [{port: http}]
    {{- with .Values.networkPolicy.from }}
    from: {{ toJson . }}
    {{- end }}
  egress:
  {{- /* To any address, since a node-local resolver is no pod. */}}
  - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
  - ports: [{port: 443}]
    to:
    - ipBlock:
        cidr: 0.0.0.0/0
        except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
    - ipBlock: {cidr: "2000::/3"}
  {{- if .Values.postgresql.existingSecret }}
  - ports: [{port: {{ .Values.networkPolicy.postgresql.port }}}]
    to: {{ toJson .Values.networkPolicy.postgresql.to }}
  {{- end }}
  {{- range .Values.networkPolicy.egress }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
