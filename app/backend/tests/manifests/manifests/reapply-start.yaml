apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data:
  mode: a
  debug: "true"
---
apiVersion: v1
kind: Secret
metadata: {name: creds}
stringData:
  user: bob
  oldtoken: s3cret
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: r}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      volumes: [{name: v, emptyDir: {}}]
      containers:
      - name: main
        image: local.test/box:1
        readinessProbe: {exec: {command: ["true"]}}
        env:
        - {name: B, value: b}
        - {name: DEBUG, value: "1"}
        securityContext: {privileged: true}
      - {name: debug, image: "local.test/box:1"}
