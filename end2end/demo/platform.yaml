# Green: ready on every node. It has an init container, and it logs.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: platform
  labels: { app: log-shipper, team: observability }
spec:
  selector:
    matchLabels: { app: log-shipper }
  template:
    metadata:
      labels: { app: log-shipper }
    spec:
      terminationGracePeriodSeconds: 2
      initContainers:
        - name: prepare
          image: local.test/box:1
          command: [sh, -c, "echo 0 >/state/position"]
          volumeMounts: [{ name: state, mountPath: /state }]
      containers:
        - name: shipper
          image: local.test:5000/team/box:1
          command:
            - sh
            - -c
            - |
              for batch in $(seq 1000000); do
                echo "$(date -Iseconds) INFO shipped batch $batch from $NODE"
                [ $((batch % 7)) != 0 ] || printf '%s \033[33mWARN\033[0m 队列积压, retrying\n' "$(date -Iseconds)"
                echo "$batch" >/state/position
                sleep 2
              done
          env:
            - name: NODE
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          resources:
            requests: { cpu: 10m, memory: 16Mi }
          volumeMounts: [{ name: state, mountPath: /state }]
      volumes: [{ name: state, emptyDir: {} }]
---
# Green, on the two nodes that its selector names, and updated only when a pod is deleted.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: edge-proxy
  namespace: platform
  labels: { app: edge-proxy, team: network }
spec:
  updateStrategy: { type: OnDelete }
  selector:
    matchLabels: { app: edge-proxy }
  template:
    metadata:
      labels: { app: edge-proxy }
    spec:
      terminationGracePeriodSeconds: 2
      nodeSelector: { example.test/pool: edge }
      containers:
        - { name: proxy, image: "local.test/box:2" }
---
# Partly ready: its probe fails on node-3.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: disk-monitor
  namespace: platform
  labels: { app: disk-monitor, team: observability }
spec:
  selector:
    matchLabels: { app: disk-monitor }
  template:
    metadata:
      labels: { app: disk-monitor }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: monitor
          image: local.test/box:1
          env:
            - name: NODE
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          readinessProbe:
            exec:
              command: [sh, -c, '[ "$NODE" != node-3 ] || { echo "/dev/sdb does not answer"; exit 1; }']
---
# Red: the tag does not exist. Adjusting it to 1 mends it.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: audit-agent
  namespace: platform
  labels: { app: audit-agent, team: security }
spec:
  selector:
    matchLabels: { app: audit-agent }
  template:
    metadata:
      labels: { app: audit-agent }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - { name: agent, image: "local.test/box:1.4-rc" }
---
# Yellow: no node matches.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-driver
  namespace: platform
  labels: { app: gpu-driver, team: compute }
spec:
  selector:
    matchLabels: { app: gpu-driver }
  template:
    metadata:
      labels: { app: gpu-driver }
    spec:
      terminationGracePeriodSeconds: 2
      nodeSelector: { example.test/accelerator: gpu }
      containers:
        - { name: driver, image: "local.test/box:1" }
