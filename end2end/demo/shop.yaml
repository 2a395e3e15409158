apiVersion: v1
kind: ConfigMap
metadata: { name: storefront, namespace: shop }
data:
  index.html: |
    <h1>Welcome to the shop</h1>
---
# A web server, which logs its probe's requests.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels: { app: storefront }
spec:
  replicas: 3
  selector:
    matchLabels: { app: storefront }
  template:
    metadata:
      labels: { app: storefront }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: web
          image: local.test/box:2
          command: [httpd, -f, -vv, -p, "8080", -h, /site]
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe:
            httpGet: { path: /, port: http }
          volumeMounts: [{ name: site, mountPath: /site }]
      volumes: [{ name: site, configMap: { name: storefront } }]
---
apiVersion: v1
kind: Service
metadata: { name: storefront, namespace: shop }
spec:
  selector: { app: storefront }
  ports: [{ port: 80, targetPort: http }]
---
# Crashes at start, and its log says why.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments
  namespace: shop
  labels: { app: payments }
spec:
  progressDeadlineSeconds: 60
  selector:
    matchLabels: { app: payments }
  template:
    metadata:
      labels: { app: payments }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: api
          image: local.test/box:1
          command: [sh, -c, 'echo "starting"; echo "FATAL GATEWAY_URL is not set" >&2; exit 1']
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-db
  namespace: shop
  labels: { app: orders-db }
spec:
  replicas: 2
  selector:
    matchLabels: { app: orders-db }
  template:
    metadata:
      labels: { app: orders-db }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - { name: db, image: "local.test/box:3" }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate-orders, namespace: shop }
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: local.test/box:1
          command: [sh, -c, 'for step in 1 2 3; do echo "applied migration $step"; sleep 1; done']
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: sales-report, namespace: shop }
spec:
  schedule: "*/5 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: local.test/box:1
              command: [sh, -c, 'echo "report for $(date) written"']
---
apiVersion: v1
kind: Service
metadata: { name: payments, namespace: shop }
spec:
  selector: { app: payments }
  ports: [{ port: 80, targetPort: 8080 }]
---
# Its selector has a slip.
apiVersion: v1
kind: Service
metadata: { name: orders-db, namespace: shop }
spec:
  selector: { app: order-db }
  ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: shop, namespace: shop }
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: storefront, port: { number: 80 } } } }
          - { path: /pay, pathType: Prefix, backend: { service: { name: payments, port: { number: 80 } } } }
---
# Asks for more than any node has, and addresses a Service that does not exist.
apiVersion: apps/v1
kind: Deployment
metadata: { name: search, namespace: shop }
spec:
  selector:
    matchLabels: { app: search }
  template:
    metadata:
      labels: { app: search }
    spec:
      containers:
        - name: index
          image: local.test/box:1
          env: [{ name: SHOP_URL, value: "http://store-front/products" }]
          resources: { requests: { memory: 900Gi } }
