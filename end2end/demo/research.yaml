# Sample devices. No driver stands behind them: the scheduler really allocates them, and the pods then wait for the
# driver, which their claims' pages explain.
apiVersion: v1
kind: Namespace
metadata: { name: research }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: gpu.example.com }
spec:
  selectors:
    - cel: { expression: 'device.driver == "gpu.example.com"' }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: large-gpu.example.com }
spec:
  selectors:
    - cel: { expression: 'device.driver == "gpu.example.com"' }
    - cel: { expression: 'device.capacity["gpu.example.com"].memory.isGreaterThan(quantity("40Gi"))' }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: fpga.example.com }
spec:
  selectors:
    - cel: { expression: 'device.driver == "fpga.example.com"' }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-1-gpu.example.com }
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: { name: node-1, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: gpu-0
      attributes: { model: { string: X-large }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 80Gi } }
    - name: gpu-1
      attributes: { model: { string: X-large }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 80Gi } }
    - name: gpu-2
      attributes: { model: { string: X-large }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 80Gi } }
    - name: gpu-3
      attributes: { model: { string: X-large }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 80Gi } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-2-gpu.example.com }
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: { name: node-2, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: gpu-0
      attributes: { model: { string: X-small }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 24Gi } }
    - name: gpu-1
      attributes: { model: { string: X-small }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 24Gi } }
    - name: gpu-2
      attributes: { model: { string: X-small }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 24Gi } }
    - name: gpu-3
      attributes: { model: { string: X-small }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 24Gi } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-2-fpga.example.com }
spec:
  driver: fpga.example.com
  nodeName: node-2
  pool: { name: node-2, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: fpga-0
      attributes: { model: { string: F1 }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 8Gi } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-3-fpga.example.com }
spec:
  driver: fpga.example.com
  nodeName: node-3
  pool: { name: node-3, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: fpga-0
      attributes: { model: { string: F1 }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 8Gi } }
    - name: fpga-1
      attributes: { model: { string: F1 }, numa: { int: 0 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 8Gi } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: one-large-gpu, namespace: research }
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly: { deviceClassName: large-gpu.example.com }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: research
  labels: { app: trainer }
spec:
  replicas: 2
  selector:
    matchLabels: { app: trainer }
  template:
    metadata:
      labels: { app: trainer }
    spec:
      terminationGracePeriodSeconds: 1
      resourceClaims: [{ name: gpu, resourceClaimTemplateName: one-large-gpu }]
      containers:
        - name: main
          image: local.test/box:1
          resources:
            claims: [{ name: gpu }]
---
# More than any one node has.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: big-batch, namespace: research }
spec:
  devices:
    requests:
      - name: gpus
        exactly: { deviceClassName: gpu.example.com, count: 6 }
---
# A misspelt class.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: notebook, namespace: research }
spec:
  devices:
    requests:
      - name: gpu
        exactly: { deviceClassName: gpu.exmaple.com }
