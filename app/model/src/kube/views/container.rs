//! A pod's containers, and their statuses.

use super::{IntOrString, Json, List, LocalObjectReference, StringMap};

views! {
    Container as [core::Container] {
        name: &'a str,
        image: &'a str,
        image_pull_policy = "imagePullPolicy": &'a str,
        restart_policy = "restartPolicy": &'a str,
        command: List<'a, &'a str>,
        args: List<'a, &'a str>,
        ports: List<'a, ContainerPort<'a>>,
        env: List<'a, EnvVar<'a>>,
        env_from = "envFrom": List<'a, EnvFromSource<'a>>,
        resources: ResourceRequirements<'a>,
        volume_mounts = "volumeMounts": List<'a, VolumeMount<'a>>,
        startup_probe = "startupProbe": Probe<'a>,
        readiness_probe = "readinessProbe": Probe<'a>,
        liveness_probe = "livenessProbe": Probe<'a>,
        lifecycle: Lifecycle<'a>,
        security_context = "securityContext": Json<'a>,
    }

    Lifecycle as [core::Lifecycle] {
        post_start = "postStart": LifecycleHandler<'a>,
    }

    LifecycleHandler as [core::LifecycleHandler] {
        exec: ExecAction<'a>,
    }

    ContainerPort as [core::ContainerPort] {
        name: &'a str,
        protocol: &'a str,
        container_port = "containerPort": i64,
        host_port = "hostPort": i64,
        host_ip = "hostIP": &'a str,
    }

    EnvVar as [core::EnvVar] {
        name: &'a str,
        value: &'a str,
        value_from = "valueFrom": EnvVarSource<'a>,
    }

    EnvVarSource as [core::EnvVarSource] {
        config_map_key_ref = "configMapKeyRef": KeySelector<'a>,
        secret_key_ref = "secretKeyRef": KeySelector<'a>,
        field_ref = "fieldRef": ObjectFieldSelector<'a>,
        resource_field_ref = "resourceFieldRef": ResourceFieldSelector<'a>,
    }

    KeySelector as [core::ConfigMapKeySelector, core::SecretKeySelector] {
        name: &'a str,
        key: &'a str,
        optional: bool,
    }

    ObjectFieldSelector as [core::ObjectFieldSelector] {
        field_path = "fieldPath": &'a str,
    }

    ResourceFieldSelector as [core::ResourceFieldSelector] {
        resource: &'a str,
    }

    EnvFromSource as [core::EnvFromSource] {
        prefix: &'a str,
        config_map_ref = "configMapRef": LocalObjectReference<'a>,
        secret_ref = "secretRef": LocalObjectReference<'a>,
    }

    ResourceRequirements as [core::ResourceRequirements] {
        requests: StringMap<'a>,
        limits: StringMap<'a>,
        claims: List<'a, ContainerResourceClaim<'a>>,
    }

    ContainerResourceClaim as [core::ResourceClaim] {
        name: &'a str,
    }

    VolumeMount as [core::VolumeMount] {
        name: &'a str,
        mount_path = "mountPath": &'a str,
        sub_path = "subPath": &'a str,
        read_only = "readOnly": bool,
    }

    Probe as [core::Probe] {
        http_get = "httpGet": HttpGetAction<'a>,
        tcp_socket = "tcpSocket": TcpSocketAction<'a>,
        grpc: GrpcAction<'a>,
        exec: ExecAction<'a>,
        initial_delay_seconds = "initialDelaySeconds": i64,
        timeout_seconds = "timeoutSeconds": i64,
        period_seconds = "periodSeconds": i64,
        failure_threshold = "failureThreshold": i64,
    }

    HttpGetAction as [core::HTTPGetAction] {
        port: Option<IntOrString<'a>>,
        path: &'a str,
        scheme: &'a str,
    }

    TcpSocketAction as [core::TCPSocketAction] {
        port: Option<IntOrString<'a>>,
    }

    GrpcAction as [core::GRPCAction] {
        port: Option<i64>,
    }

    ExecAction as [core::ExecAction] {
        command: List<'a, &'a str>,
    }

    ContainerStatus as [core::ContainerStatus] {
        name: &'a str,
        ready: bool,
        started: bool,
        restart_count = "restartCount": i64,
        state: ContainerState<'a>,
        last_state = "lastState": ContainerState<'a>,
    }

    ContainerState as [core::ContainerState] {
        waiting: ContainerStateWaiting<'a>,
        running: ContainerStateRunning<'a>,
        terminated: ContainerStateTerminated<'a>,
    }

    ContainerStateWaiting as [core::ContainerStateWaiting] {
        reason: &'a str,
        message: &'a str,
    }

    ContainerStateRunning as [core::ContainerStateRunning] {
        started_at = "startedAt": &'a str,
    }

    ContainerStateTerminated as [core::ContainerStateTerminated] {
        exit_code = "exitCode": Option<i64>,
        signal: i64,
        reason: &'a str,
        message: &'a str,
        started_at = "startedAt": &'a str,
        finished_at = "finishedAt": &'a str,
    }
}
