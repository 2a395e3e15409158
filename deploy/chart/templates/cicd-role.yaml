{{- if and .Values.rbac.create .Values.rbac.cicdRole }}
# The same as deploy/cicd-role.yaml, which is for the clusters that are imported.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ include "kubridge.clusterName" . }}:cicd"
  labels: {{- include "kubridge.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [cd.kuboard.cn]
    resources: [update-image-tag, restart-workload]
    verbs: [create]
{{- end }}
