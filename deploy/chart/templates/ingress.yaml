{{- with .Values.ingress }}
{{- if .enabled }}
{{- $scheme := include "kubridge.scheme" $ }}
{{- /* Other controllers ignore these. Uploads stream at any size, and a pipeline's `?wait=` is silent for long. */}}
{{- $annotations := dict }}
{{- range $key, $value := dict "proxy-body-size" "0" "proxy-request-buffering" "off" "proxy-read-timeout" "3600" "backend-protocol" (upper $scheme) }}
{{- $_ := set $annotations (print "nginx.ingress.kubernetes.io/" $key) $value }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "kubridge.metadata" $ | nindent 2 }}
  annotations: {{- mergeOverwrite $annotations .annotations | toYaml | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: {{ include "kubridge.basePath" $ | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "kubridge.name" $ }}
                port: {name: {{ $scheme }}}
{{- end }}
{{- end }}
