# It is written as real charts are: with empty values, a key given twice, and much that the API server fills in or respells.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  annotations:
  labels:
    app: {{ .Release.Name }}
    app: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: {{ .Release.Name }}}
    spec:
      terminationGracePeriodSeconds: 0
      hostNetwork: false
      securityContext: {}
      nodeSelector: {}
      tolerations:
        - {key: example.test/pool, operator: Exists, value: ""}
      containers:
        - name: main
          image: {{ .Values.image }}
          imagePullPolicy: ""
          args: []
          securityContext: {allowPrivilegeEscalation: false}
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: VERSION, value: "1.0"}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          resources:
            requests: {cpu: 0.001, memory: 1024Ki}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  clusterIP: ""
  selector: {app: {{ .Release.Name }}}
  ports:
    - {port: 80, targetPort: http, nodePort: null}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}
spec:
  podSelector: {}
  ingress:
    - ports: [{port: 8080}]
