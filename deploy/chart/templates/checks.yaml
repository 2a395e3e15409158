{{- if not .Values.image.repository }}
{{- fail "Set image.repository to where you pushed the image, or to localhost/kubridge if you loaded the image of ./x dist into the nodes." }}
{{- end }}
{{- if and (gt (int .Values.replicas) 1) (not .Values.database.existingSecret) }}
{{- fail "Several replicas need PostgreSQL, since they cannot share SQLite. Set database.existingSecret, or replicas=1." }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "Set ingress.host to the name under which Kubridge is reached." }}
{{- end }}
{{- if eq (int .Values.port) (include "kubridge.metricsPort" . | int) }}
{{- fail "port and metricsPort must differ." }}
{{- end }}
{{- $signIn := index .Values.config "sign-in" | default dict }}
{{- if not (pick $signIn "local" "oidc" "proxy") }}
{{- fail "config.sign-in must name a way to sign in: in a cluster, Kubridge acts only as its signed-in users." }}
{{- end }}
{{- if and .Values.ingress.enabled (hasKey $signIn "local") (not (index $signIn "trusted-proxies")) }}
{{- fail "Set config.sign-in.trusted-proxies to the ingress controller's addresses, such as [10.0.8.0/24]. Otherwise all visitors seem to have one address, and anyone's wrong passwords lock everyone out." }}
{{- end }}
{{- range $key, $value := dict "listen" "port" "metrics-listen" "metricsPort" "data-dir" "persistence" "database-url" "database.existingSecret" "key-file" "key.existingSecret" "tls-cert" "tls.existingSecret" "tls-key" "tls.existingSecret" }}
{{- if hasKey $.Values.config $key }}
{{- fail (printf "The chart sets config.%s itself. Use the value %s." $key $value) }}
{{- end }}
{{- end }}
