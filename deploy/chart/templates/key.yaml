{{- if not .Values.key.existingSecret }}
{{- $name := printf "%s-key" (include "kubridge.name" .) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubridge.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
# The database is useless without its key, so a tool that renders a new one must fail and not replace it.
immutable: true
data:
  {{- with (lookup "v1" "Secret" .Release.Namespace $name).data }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  {{ .Values.key.secretKey }}: {{ randAlphaNum 64 | b64enc }}
  {{- end }}
{{- end }}
