{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not $.Values.database.existingSecret) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "kubridge.metadata" $ | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .size }}
{{- end }}
{{- end }}
