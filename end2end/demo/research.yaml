# Sample devices, whose drivers are those of `../driver`. The last pod of `trainer` finds no large GPU.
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
      consumesCounters: [{ counterSet: gpu-3, counters: { memory: { value: 80Gi } } }]
    - name: gpu-3-a
      attributes: { model: { string: X-half }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 40Gi } }
      consumesCounters: [{ counterSet: gpu-3, counters: { memory: { value: 40Gi } } }]
    - name: gpu-3-b
      attributes: { model: { string: X-quarter }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 20Gi } }
      consumesCounters: [{ counterSet: gpu-3, counters: { memory: { value: 20Gi } } }]
    - name: gpu-3-c
      attributes: { model: { string: X-quarter }, numa: { int: 1 }, firmware: { version: 2.4.1 } }
      capacity: { memory: { value: 20Gi } }
      consumesCounters: [{ counterSet: gpu-3, counters: { memory: { value: 20Gi } } }]
  sharedCounters: [{ name: gpu-3, counters: { memory: { value: 80Gi } } }]
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: { name: replace-gpu-2 }
spec:
  deviceSelector: { driver: gpu.example.com, pool: node-1, device: gpu-2 }
  taint: { key: ecc-errors, effect: NoSchedule }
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
      allowMultipleAllocations: true
      capacity: { memory: { value: 24Gi, requestPolicy: { default: 4Gi, validRange: { min: 2Gi, step: 2Gi } } } }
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
kind: ResourceClaim
metadata: { name: half-gpu, namespace: research }
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
          selectors: [{ cel: { expression: 'device.attributes["gpu.example.com"].model == "X-half"' } }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notebook
  namespace: research
  labels: { app: notebook }
spec:
  replicas: 1
  selector:
    matchLabels: { app: notebook }
  template:
    metadata:
      labels: { app: notebook }
    spec:
      terminationGracePeriodSeconds: 1
      resourceClaims: [{ name: gpu, resourceClaimName: half-gpu }]
      containers:
        - name: main
          image: local.test/box:1
          resources:
            claims: [{ name: gpu }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: gpu-share, namespace: research }
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.example.com
            selectors: [{ cel: { expression: device.allowMultipleAllocations } }]
            capacity: { requests: { memory: 8Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  namespace: research
  labels: { app: inference }
spec:
  replicas: 2
  selector:
    matchLabels: { app: inference }
  template:
    metadata:
      labels: { app: inference }
    spec:
      terminationGracePeriodSeconds: 1
      resourceClaims: [{ name: gpu, resourceClaimTemplateName: gpu-share }]
      containers:
        - name: main
          image: local.test/box:1
          resources:
            claims: [{ name: gpu }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: render
  namespace: research
  labels: { app: render }
spec:
  replicas: 1
  selector:
    matchLabels: { app: render }
  template:
    metadata:
      labels: { app: render }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: local.test/box:1
          resources:
            limits: { example.com/gpu: 2 }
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
  replicas: 3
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
# A misspelt class.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: experiment, namespace: research }
spec:
  devices:
    requests:
      - name: gpu
        exactly: { deviceClassName: gpu.exmaple.com }
