# In a shared Kubridge, the two CI/CD calls and the image dialog need these rights, besides those on the workload.
# The labels add them to the built-in roles `edit` and `admin`. Apply this file to each cluster.
# The API group needs no CustomResourceDefinition: Kubridge only asks whether a user has the right.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubridge-cicd
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [cd.kuboard.cn]
    resources: [update-image-tag, restart-workload]
    verbs: [create]
