{{- if not .Values.serviceAccount.existing }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "kubridge.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if .Values.rbac.create }}
{{- $name := include "kubridge.clusterName" . }}
{{- $users := .Values.rbac.impersonate.users }}
{{- $groups := .Values.rbac.impersonate.groups }}
---
# As itself, the console only keeps the watches behind its lists. All else it does as the signed-in user.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
  labels: {{- include "kubridge.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [users]
    verbs: [impersonate]
    {{- with $users }}
    resourceNames: {{ toJson . }}
    {{- end }}
  {{- if or $groups (not $users) }}
  - apiGroups: [""]
    resources: [groups]
    verbs: [impersonate]
    {{- with $groups }}
    resourceNames: {{ toJson . }}
    {{- end }}
  {{- end }}
  {{- if $users }}
  # Listing Secrets reads their values, which would undo the allow-list. RBAC has no "all but", so the rest is named.
  - apiGroups: [""]
    resources: [configmaps, endpoints, events, limitranges, namespaces, nodes, persistentvolumeclaims, persistentvolumes,
      pods, podtemplates, replicationcontrollers, resourcequotas, serviceaccounts, services]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io, apiextensions.k8s.io, apiregistration.k8s.io, apps, autoscaling, batch,
      certificates.k8s.io, coordination.k8s.io, discovery.k8s.io, events.k8s.io, flowcontrol.apiserver.k8s.io,
      networking.k8s.io, node.k8s.io, policy, rbac.authorization.k8s.io, resource.k8s.io, scheduling.k8s.io, storage.k8s.io]
    resources: ["*"]
    verbs: [list, watch]
  {{- range .Values.rbac.alsoWatch }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [list, watch]
  {{- end }}
  {{- else }}
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $name }}
  labels: {{- include "kubridge.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "kubridge.account" . }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
