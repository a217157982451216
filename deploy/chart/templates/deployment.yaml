{{- $postgresql := .Values.postgresql.existingSecret }}
{{- if and (gt (int .Values.replicas) 1) (not $postgresql) }}
{{- fail "Several replicas need PostgreSQL: set postgresql.existingSecret." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "cozybot.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- /* One server uses a data folder at a time. */}}
    type: {{ if $postgresql }}RollingUpdate{{ else }}Recreate{{ end }}
  selector:
    matchLabels:
      {{- include "cozybot.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "cozybot.selector" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      {{- /* They would add COZYBOT_* variables. */}}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.stopSeconds 10 }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: cozybot
        image: "{{ required "Set image.repository." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
        ports:
        - {name: http, containerPort: 8000}
        env:
        - {name: COZYBOT_ENV_FILE, value: /etc/cozybot/cozybot.env}
        - {name: COZYBOT_PRIVATE_KEY_FILE, value: /etc/cozybot/app.pem}
        {{- /* A folder of its own, since the top of a volume belongs to root. */}}
        - {name: COZYBOT_DATA_DIR, value: /data/cozybot}
        - {name: COZYBOT_STOP_SECONDS, value: {{ quote .Values.stopSeconds }}}
        {{- if $postgresql }}
        - name: COZYBOT_DATABASE_URL
          valueFrom:
            secretKeyRef: {name: {{ quote $postgresql }}, key: {{ quote .Values.postgresql.key }}}
        {{- end }}
        {{- range $name, $value := .Values.settings }}
        {{- /* Helm would print a large number with an exponent. */}}
        - {name: {{ quote $name }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
        {{- end }}
        startupProbe:
          httpGet: {path: /healthz, port: http}
          periodSeconds: 2
          failureThreshold: 60
        readinessProbe:
          httpGet: {path: /healthz, port: http}
          timeoutSeconds: 5
        livenessProbe:
          httpGet: {path: /healthz, port: http}
          timeoutSeconds: 5
          failureThreshold: 6
        resources: {{ toJson .Values.resources }}
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: credentials, mountPath: /etc/cozybot, readOnly: true}
        - {name: data, mountPath: /data}
        - {name: tmp, mountPath: /tmp}
      volumes:
      - name: credentials
        secret:
          secretName: {{ required "Set existingSecret." .Values.existingSecret | quote }}
          defaultMode: 0440
      - name: data
        {{- if $postgresql }}
        emptyDir: {sizeLimit: {{ quote .Values.storage.size }}}
        {{- else }}
        persistentVolumeClaim: {claimName: {{ include "cozybot.name" . }}}
        {{- end }}
      - name: tmp
        emptyDir: {sizeLimit: 2Gi}
