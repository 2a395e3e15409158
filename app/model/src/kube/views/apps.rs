//! The workloads of the `apps` group, and their revisions.

use super::{IntOrString, Json, LabelSelector, List, Object, PersistentVolumeClaim, PodTemplateSpec};

views! {
    /// Any kind that makes pods from a template.
    Workload: Object as [apps::ReplicaSet] {
        spec: WorkloadSpec<'a>,
    }

    WorkloadSpec as [apps::ReplicaSetSpec] {
        selector: LabelSelector<'a>,
        template: PodTemplateSpec<'a>,
    }

    /// Any kind that has replicas, a custom one too.
    Scalable: Object as [apps::ReplicaSet] {
        spec: ScalableSpec<'a>,
    }

    ScalableSpec as [apps::ReplicaSetSpec] {
        replicas: Option<i64>,
    }

    /// A Deployment, a DaemonSet or a StatefulSet.
    RollingWorkload: Workload as [apps::Deployment] {
        spec: RollingWorkloadSpec<'a>,
        status: RollingWorkloadStatus<'a>,
    }

    RollingWorkloadSpec: WorkloadSpec as [apps::DeploymentSpec] {
        min_ready_seconds = "minReadySeconds": i64,
        revision_history_limit = "revisionHistoryLimit": Option<i64>,
    }

    RollingWorkloadStatus as [apps::DeploymentStatus] {
        observed_generation = "observedGeneration": i64,
    }

    UpdateStrategy as [apps::DeploymentStrategy, apps::StatefulSetUpdateStrategy] {
        type_ = "type": &'a str,
        rolling_update = "rollingUpdate": RollingUpdate<'a>,
    }

    RollingUpdate as [apps::RollingUpdateDeployment, apps::RollingUpdateStatefulSetStrategy] {
        max_surge = "maxSurge": Option<IntOrString<'a>>,
        max_unavailable = "maxUnavailable": Option<IntOrString<'a>>,
        partition: Option<i64>,
    }

    Deployment: RollingWorkload as [apps::Deployment] {
        spec: DeploymentSpec<'a>,
        status: DeploymentStatus<'a>,
    }

    DeploymentSpec: RollingWorkloadSpec as [apps::DeploymentSpec] {
        replicas: i64,
        paused: bool,
        strategy: UpdateStrategy<'a>,
        progress_deadline_seconds = "progressDeadlineSeconds": Option<i64>,
    }

    DeploymentStatus: RollingWorkloadStatus as [apps::DeploymentStatus] {
        replicas: i64,
        updated_replicas = "updatedReplicas": i64,
        ready_replicas = "readyReplicas": i64,
        available_replicas = "availableReplicas": i64,
        unavailable_replicas = "unavailableReplicas": i64,
    }

    DaemonSet: RollingWorkload as [apps::DaemonSet] {
        spec: DaemonSetSpec<'a>,
        status: DaemonSetStatus<'a>,
    }

    DaemonSetSpec: RollingWorkloadSpec as [apps::DaemonSetSpec] {
        update_strategy = "updateStrategy": UpdateStrategy<'a>,
    }

    DaemonSetStatus: RollingWorkloadStatus as [apps::DaemonSetStatus] {
        desired_number_scheduled = "desiredNumberScheduled": i64,
        current_number_scheduled = "currentNumberScheduled": i64,
        updated_number_scheduled = "updatedNumberScheduled": i64,
        number_ready = "numberReady": i64,
        number_available = "numberAvailable": i64,
        number_unavailable = "numberUnavailable": i64,
        number_misscheduled = "numberMisscheduled": Option<i64>,
    }

    StatefulSet: RollingWorkload as [apps::StatefulSet] {
        spec: StatefulSetSpec<'a>,
        status: StatefulSetStatus<'a>,
    }

    StatefulSetSpec: RollingWorkloadSpec as [apps::StatefulSetSpec] {
        replicas: i64,
        service_name = "serviceName": &'a str,
        pod_management_policy = "podManagementPolicy": &'a str,
        ordinals: StatefulSetOrdinals<'a>,
        update_strategy = "updateStrategy": UpdateStrategy<'a>,
        volume_claim_templates = "volumeClaimTemplates": List<'a, PersistentVolumeClaim<'a>>,
    }

    StatefulSetOrdinals as [apps::StatefulSetOrdinals] {
        start: i64,
    }

    StatefulSetStatus: RollingWorkloadStatus as [apps::StatefulSetStatus] {
        replicas: i64,
        current_replicas = "currentReplicas": i64,
        updated_replicas = "updatedReplicas": i64,
        ready_replicas = "readyReplicas": i64,
        available_replicas = "availableReplicas": i64,
        current_revision = "currentRevision": &'a str,
        update_revision = "updateRevision": &'a str,
    }

    ReplicaSet: Workload as [apps::ReplicaSet] {
        spec: ReplicaSetSpec<'a>,
        status: ReplicaSetStatus<'a>,
    }

    ReplicaSetSpec: WorkloadSpec as [apps::ReplicaSetSpec] {
        replicas: i64,
    }

    ReplicaSetStatus as [apps::ReplicaSetStatus] {
        replicas: i64,
        ready_replicas = "readyReplicas": i64,
    }

    ControllerRevision: Object as [apps::ControllerRevision] {
        revision: i64,
        data: Json<'a>,
    }
}

/// One kind's own fields. On another kind, those that it lacks read as missing.
impl<'a> RollingWorkload<'a> {
    pub fn as_deployment(self) -> Deployment<'a> {
        Deployment(self)
    }

    pub fn as_daemon_set(self) -> DaemonSet<'a> {
        DaemonSet(self)
    }

    pub fn as_stateful_set(self) -> StatefulSet<'a> {
        StatefulSet(self)
    }

    pub fn is_paused(self) -> bool {
        self.as_deployment().spec().paused()
    }
}

impl UpdateStrategy<'_> {
    /// The lowest ordinal that a StatefulSet updates.
    pub fn partition(self) -> i64 {
        self.rolling_update().partition().unwrap_or_default()
    }
}

impl<'a> ControllerRevision<'a> {
    /// Its data is a patch of the workload, which the schema leaves open.
    pub fn template(self) -> PodTemplateSpec<'a> {
        Workload::of(self.data().raw()).spec().template()
    }
}
