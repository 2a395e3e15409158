{{- $name := include "kubridge.name" . }}
{{- $scheme := include "kubridge.scheme" . }}
{{- $metricsPort := include "kubridge.metricsPort" . }}
{{- $sqlite := not .Values.database.existingSecret }}
{{- $delay := index .Values.config "shutdown-delay" | default 0 }}
{{- $timeout := index .Values.config "shutdown-timeout" | default 5 }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "kubridge.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $sqlite }}
    # The old pod must give up the volume first.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels: {{- include "kubridge.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "kubridge.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- $annotations := dict "checksum/config" (toYaml .Values.config | sha256sum) "prometheus.io/scrape" "true" "prometheus.io/port" $metricsPort "prometheus.io/scheme" "http" }}
      annotations: {{- mergeOverwrite $annotations .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "kubridge.account" . }}
      automountServiceAccountToken: true
      # A Service named kubridge would add KUBRIDGE_* variables of its own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $delay $timeout 5 }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $field, $value := dict "imagePullSecrets" .Values.image.pullSecrets "nodeSelector" .Values.nodeSelector "tolerations" .Values.tolerations "affinity" .Values.affinity }}
      {{- with $value }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "kubridge.selector" . | nindent 14 }}
      containers:
        - name: kubridge
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          # Not arguments, so that `kubectl exec … -- /kubridge --reset-password admin` has them too.
          env:
            - {name: KUBRIDGE_CONFIG, value: /etc/kubridge/config/config.yaml}
            - {name: KUBRIDGE_KEY_FILE, value: /etc/kubridge/key/key}
            - {name: KUBRIDGE_DATA_DIR, value: /var/lib/kubridge}
            - {name: KUBRIDGE_LISTEN, value: "*:{{ .Values.port }}"}
            - {name: KUBRIDGE_METRICS_LISTEN, value: "*:{{ $metricsPort }}"}
            {{- if .Values.tls.existingSecret }}
            - {name: KUBRIDGE_TLS_CERT, value: /etc/kubridge/tls/tls.crt}
            - {name: KUBRIDGE_TLS_KEY, value: /etc/kubridge/tls/tls.key}
            {{- end }}
            {{- if not $sqlite }}
            - name: KUBRIDGE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.database.existingSecret }}, key: {{ quote .Values.database.secretKey }}}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: web, containerPort: {{ .Values.port }}}
            - {name: metrics, containerPort: {{ $metricsPort }}}
          # Nothing answers until the database is brought up to date.
          startupProbe:
            httpGet: {path: /healthz, port: web, scheme: {{ upper $scheme }}}
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: web, scheme: {{ upper $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: web, scheme: {{ upper $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 3
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/kubridge/config, readOnly: true}
            - {name: key, mountPath: /etc/kubridge/key, readOnly: true}
            {{- if .Values.tls.existingSecret }}
            - {name: tls, mountPath: /etc/kubridge/tls, readOnly: true}
            {{- end }}
            {{- if $sqlite }}
            - {name: data, mountPath: /var/lib/kubridge}
            {{- end }}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: key
          secret:
            secretName: {{ .Values.key.existingSecret | default (printf "%s-key" $name) | quote }}
            items: [{key: {{ quote .Values.key.secretKey }}, path: key}]
        {{- with .Values.tls.existingSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- if $sqlite }}
        - name: data
          {{- if .Values.persistence.enabled }}
          persistentVolumeClaim: {claimName: {{ .Values.persistence.existingClaim | default $name | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "kubridge.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "kubridge.selector" . | nindent 6 }}
{{- end }}
