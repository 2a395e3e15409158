{{- define "kubridge.name" -}}
{{- ternary .Release.Name (printf "%s-kubridge" .Release.Name) (contains "kubridge" .Release.Name) | trunc 58 | trimSuffix "-" -}}
{{- end -}}

{{/* For cluster-wide objects, which releases of one name in two namespaces must not share. */}}
{{- define "kubridge.clusterName" -}}
{{ include "kubridge.name" . }}:{{ .Release.Namespace }}
{{- end -}}

{{- define "kubridge.account" -}}
{{ .Values.serviceAccount.existing | default (include "kubridge.name" .) }}
{{- end -}}

{{- define "kubridge.selector" -}}
app.kubernetes.io/name: kubridge
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "kubridge.labels" -}}
{{ include "kubridge.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "kubridge.metadata" -}}
name: {{ include "kubridge.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "kubridge.labels" . | nindent 2 }}
{{- end -}}

{{- define "kubridge.scheme" -}}
{{ ternary "http" "https" (empty .Values.tls.existingSecret) }}
{{- end -}}

{{/* `helm upgrade --reuse-values` does not read the default in values.yaml. */}}
{{- define "kubridge.metricsPort" -}}
{{ .Values.metricsPort | default 9642 }}
{{- end -}}

{{/* Empty, or with a leading slash and no trailing one. */}}
{{- define "kubridge.basePath" -}}
{{ index .Values.config "base-path" | default "" | trim | printf "/%s" | clean | trimSuffix "/" }}
{{- end -}}
