{{- $scheme := include "kubridge.scheme" . }}
apiVersion: v1
kind: Service
metadata: {{- include "kubridge.metadata" . | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "kubridge.selector" . | nindent 4 }}
  ports:
    - name: {{ $scheme }}
      appProtocol: {{ $scheme }}
      port: {{ .Values.service.port | default (eq $scheme "https" | ternary 443 80) }}
      targetPort: web
