apiVersion: v1
kind: Service
metadata:
  {{- include "cozybot.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "cozybot.selector" . | nindent 4 }}
  ports:
  - {name: http, port: 80, targetPort: http}
