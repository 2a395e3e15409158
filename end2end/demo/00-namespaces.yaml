# The sample workloads of `./x run --demo`. They use the test nodes' one image, which holds busybox and bash.
apiVersion: v1
kind: Namespace
metadata: { name: platform }
---
apiVersion: v1
kind: Namespace
metadata: { name: shop }
