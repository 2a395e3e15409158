# Valid objects that between them show every field of every form.
apiVersion: apps/v1
kind: Deployment
metadata: {name: all, labels: {team: a}, annotations: {note: a}}
spec:
  selector:
    matchLabels: {app: all}
    matchExpressions: [{key: tier, operator: NotIn, values: [db]}]
  template:
    metadata: {labels: {app: all}, annotations: {note: a}}
    spec:
      containers:
      - name: main
        image: box:1
        command: [sh]
        args: [-c]
        ports: [{containerPort: 80, name: http}]
        env:
        - {name: A, value: a}
        - {name: B, valueFrom: {configMapKeyRef: {name: a, key: a}}}
        - {name: C, valueFrom: {secretKeyRef: {name: a, key: a}}}
        - {name: D, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: E, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        envFrom: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
        resources: {limits: {ephemeral-storage: 1Gi}, claims: [{name: gpu}]}
        volumeMounts: [{name: scratch, mountPath: /tmp}]
        startupProbe: {httpGet: {port: 80, httpHeaders: [{name: A, value: a}]}}
        readinessProbe: {tcpSocket: {port: http}}
        livenessProbe: {grpc: {port: 80}}
        lifecycle: {postStart: {exec: {command: [sh]}}, preStop: {sleep: {seconds: 1}}}
        securityContext:
          capabilities: {add: [BPF]}
          seccompProfile: {type: Localhost, localhostProfile: a}
      initContainers: [{name: first, image: box:1}]
      volumes:
      - {name: scratch, emptyDir: {}}
      - {name: claim, persistentVolumeClaim: {claimName: a}}
      - {name: settings, configMap: {name: a, items: [{key: a, path: a}]}}
      - {name: keys, secret: {secretName: a}}
      - {name: host, hostPath: {path: /a}}
      - {name: nfs, nfs: {server: a, path: /a}}
      - {name: token, projected: {sources: [{serviceAccountToken: {path: a}}]}}
      - {name: facts, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
      - {name: csi, csi: {driver: a, volumeAttributes: {a: b}}}
      nodeSelector: {disk: ssd}
      tolerations: [{key: a, value: b, effect: NoExecute}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: [x]}]
              matchFields: [{key: metadata.name, operator: In, values: [a]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [a]}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, namespaces: [a], labelSelector: {matchLabels: {app: all}}}
      topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
      schedulingGates: [{name: a}]
      resourceClaims: [{name: gpu, resourceClaimName: a}]
      imagePullSecrets: [{name: a}]
      dnsConfig: {nameservers: [10.0.0.1], searches: [a.test], options: [{name: ndots}]}
      hostAliases: [{ip: 10.0.0.1, hostnames: [a.test]}]
      securityContext: {supplementalGroups: [1], sysctls: [{name: net.core.somaxconn, value: "1"}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: all}
spec:
  selector: {matchLabels: {app: all}}
  template:
    metadata: {labels: {app: all}}
    spec: {containers: [{name: main, image: box:1}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: all}
spec:
  selector: {matchLabels: {app: all}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0, maxUnavailable: 2}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {app: all}}
    spec: {containers: [{name: main, image: box:1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: all}
spec:
  suspend: true
  completionMode: Indexed
  completions: 1
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: box:1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: all}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: main, image: box:1}]}
---
apiVersion: v1
kind: Pod
metadata: {name: all}
spec:
  schedulingGates: [{name: a}, {name: b}]
  containers: [{name: main, image: box:1}]
---
apiVersion: v1
kind: Namespace
metadata: {name: never-created, labels: {team: a}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: all}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: all}
  maxReplicas: 2
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
  - {type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: AverageValue, averageValue: 1}}}
  - {type: Object, object: {describedObject: {kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
  - {type: Pods, pods: {metric: {name: a, selector: {matchLabels: {a: b}}}, target: {type: AverageValue, averageValue: 1}}}
  behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: all}
spec:
  devices:
    requests:
    - {name: one, exactly: {deviceClassName: a, selectors: [{cel: {expression: "true"}}], capacity: {requests: {memory: 1Gi}}, tolerations: [{key: a, value: b}]}}
    - {name: any, firstAvailable: [{name: a, deviceClassName: a}]}
    constraints: [{matchAttribute: a.test/numa, requests: [one]}]
    config: [{opaque: {driver: a.test, parameters: {a: 1}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: all}
spec:
  metadata: {labels: {team: a}, annotations: {note: a}}
  spec: {devices: {requests: [{name: one, exactly: {deviceClassName: a}}]}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: never-created}
spec:
  selectors: [{cel: {expression: "true"}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: all}
data: {a: b}
binaryData: {c: /w==}
---
apiVersion: v1
kind: Secret
metadata: {name: all}
type: kubernetes.io/tls
data: {tls.crt: YQ==, tls.key: YQ==, a: YQ==}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: all}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec: {hard: {requests.cpu: "1"}, scopes: [NotTerminating]}
---
apiVersion: v1
kind: Service
metadata: {name: all}
spec: {type: NodePort, selector: {app: all}, ports: [{name: a, port: 81, targetPort: http}, {name: b, port: 82}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: all}
spec:
  defaultBackend: {service: {name: a, port: {name: http}}}
  rules: [{host: a.test, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
  tls: [{secretName: a, hosts: [a.test]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: all}
spec:
  podSelector: {matchLabels: {app: all}}
  policyTypes: [Ingress]
  ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}, {podSelector: {}}], ports: [{port: 1, endPort: 2}]}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: all}
spec: {minAvailable: 1, selector: {matchLabels: {app: all}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: all}
rules: [{apiGroups: [""], resources: [pods], verbs: [get], resourceNames: [a]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: all}
rules: [{nonResourceURLs: [/a], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: all}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: User, name: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: all}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: a, namespace: a}]
---
apiVersion: v1
kind: Service
metadata: {name: all}
spec: {type: ExternalName, externalName: a.test}
---
apiVersion: v1
kind: Secret
metadata: {name: all}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
