image:
  # Required. No image is published. `./x dist` makes one, named localhost/kubridge: load it into your nodes and give
  # that name, or push it to a registry and give its name there.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs `database.existingSecret`.
replicas: 1

# Kubridge's configuration file. It becomes a ConfigMap, so pass secrets through `env` or `volumes`.
config:
  sign-in:
    # `local: null` switches local accounts off.
    local: {}
    # The ingress controller's addresses, so that wrong passwords count against each visitor and not against all.
    trusted-proxies: []
  log-format: json
  log-requests: true
  # Long enough for Services and ingresses to stop sending requests to a pod that is going.
  shutdown-delay: 5
  shutdown-timeout: 20

# The key that signs cookies and encrypts stored credentials.
key:
  # Without it the chart makes a Secret, and keeps it through upgrades and `helm uninstall`.
  # Argo CD and `helm template` cannot see the old key, and so need this.
  existingSecret: ""
  secretKey: key

database:
  # Holds a URL such as postgres://USER:PASSWORD@HOST/DATABASE?sslmode=verify-full. Without it, the data is in SQLite.
  existingSecret: ""
  secretKey: url

# SQLite's volume. A claim that the chart made is kept by `helm uninstall`.
persistence:
  # When false, accounts, clusters and the audit log go with the pod.
  enabled: true
  existingClaim: ""
  storageClass: ""
  size: 2Gi

tls:
  # A Secret of type kubernetes.io/tls, with which the pods serve HTTPS. Renewing it needs no restart.
  existingSecret: ""

port: 8642
# /metrics is served only here, over plain HTTP. The Service and the Ingress do not lead to this port.
metricsPort: 9642

service:
  type: ClusterIP
  # The default is 80, or 443 with `tls.existingSecret`.
  port: null
  annotations: {}

ingress:
  enabled: false
  className: ""
  # The path is `config.base-path`.
  host: ""
  tlsSecret: ""
  annotations: {}

serviceAccount:
  # Use this account, and make none.
  existing: ""
  annotations: {}

rbac:
  create: true
  # Whom the console may act as, by the names that Kubernetes sees, such as local:admin.
  # With neither list it may act as anyone, which equals cluster-admin. With `users` alone, it may add no group.
  impersonate:
    users: []
    groups: []
  # With `impersonate.users`, the console may watch only built-in kinds, and no Secrets. This adds others:
  #   - {apiGroups: [cert-manager.io], resources: ["*"]}
  alsoWatch: []
  # Lets whoever has `edit` or `admin` in a namespace use the CI/CD calls and the image dialog there.
  cicdRole: true

resources:
  requests:
    cpu: 100m
    memory: 128Mi

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

# These go into the pod as they are.
env: []
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
hostNetwork: false
