//! Pods and pod templates.

use super::{
    Container, ContainerStatus, LabelSelector, List, LocalObjectReference, NodeSelector, Object, ObjectMeta,
    ResourceRequirements, StringMap, Volume,
};

views! {
    Pod: Object as [core::Pod] {
        spec: PodSpec<'a>,
        status: PodStatus<'a>,
    }

    PodTemplateSpec as [core::PodTemplateSpec] {
        metadata: ObjectMeta<'a>,
        spec: PodSpec<'a>,
    }

    PodSpec as [core::PodSpec] {
        init_containers = "initContainers": List<'a, Container<'a>>,
        containers: List<'a, Container<'a>>,
        ephemeral_containers = "ephemeralContainers": List<'a, Container<'a>>,
        volumes: List<'a, Volume<'a>>,
        node_name = "nodeName": &'a str,
        node_selector = "nodeSelector": StringMap<'a>,
        affinity: Affinity<'a>,
        tolerations: List<'a, Toleration<'a>>,
        scheduling_gates = "schedulingGates": List<'a, PodSchedulingGate<'a>>,
        readiness_gates = "readinessGates": List<'a, PodReadinessGate<'a>>,
        topology_spread_constraints = "topologySpreadConstraints": List<'a, TopologySpreadConstraint<'a>>,
        scheduler_name = "schedulerName": &'a str,
        restart_policy = "restartPolicy": &'a str,
        priority_class_name = "priorityClassName": &'a str,
        host_network = "hostNetwork": bool,
        service_account_name = "serviceAccountName": &'a str,
        image_pull_secrets = "imagePullSecrets": List<'a, LocalObjectReference<'a>>,
        resources: ResourceRequirements<'a>,
        overhead: StringMap<'a>,
        resource_claims = "resourceClaims": List<'a, PodResourceClaim<'a>>,
    }

    Affinity as [core::Affinity] {
        node_affinity = "nodeAffinity": NodeAffinity<'a>,
        pod_affinity = "podAffinity": PodAffinity<'a>,
        pod_anti_affinity = "podAntiAffinity": PodAffinity<'a>,
    }

    PodAffinity as [core::PodAffinity, core::PodAntiAffinity] {
        required_during_scheduling_ignored_during_execution = "requiredDuringSchedulingIgnoredDuringExecution":
            List<'a, PodAffinityTerm<'a>>,
    }

    PodAffinityTerm as [core::PodAffinityTerm] {
        label_selector = "labelSelector": LabelSelector<'a>,
        namespaces: List<'a, &'a str>,
        namespace_selector = "namespaceSelector": LabelSelector<'a>,
        topology_key = "topologyKey": &'a str,
    }

    TopologySpreadConstraint as [core::TopologySpreadConstraint] {
        label_selector = "labelSelector": LabelSelector<'a>,
        match_label_keys = "matchLabelKeys": List<'a, &'a str>,
        topology_key = "topologyKey": &'a str,
        max_skew = "maxSkew": i64,
        min_domains = "minDomains": i64,
        when_unsatisfiable = "whenUnsatisfiable": &'a str,
        node_affinity_policy = "nodeAffinityPolicy": &'a str,
        node_taints_policy = "nodeTaintsPolicy": &'a str,
    }

    PodReadinessGate as [core::PodReadinessGate] {
        condition_type = "conditionType": &'a str,
    }

    NodeAffinity as [core::NodeAffinity] {
        required_during_scheduling_ignored_during_execution = "requiredDuringSchedulingIgnoredDuringExecution":
            NodeSelector<'a>,
    }

    Toleration as [core::Toleration, resource::v1::DeviceToleration] {
        key: &'a str,
        operator: &'a str,
        value: &'a str,
        effect: &'a str,
        toleration_seconds = "tolerationSeconds": Option<i64>,
    }

    PodSchedulingGate as [core::PodSchedulingGate] {
        name: &'a str,
    }

    PodResourceClaim as [core::PodResourceClaim] {
        name: &'a str,
        resource_claim_name = "resourceClaimName": &'a str,
        resource_claim_template_name = "resourceClaimTemplateName": &'a str,
    }

    PodStatus as [core::PodStatus] {
        phase: &'a str,
        reason: &'a str,
        message: &'a str,
        nominated_node_name = "nominatedNodeName": &'a str,
        pod_ip = "podIP": &'a str,
        host_ip = "hostIP": &'a str,
        init_container_statuses = "initContainerStatuses": List<'a, ContainerStatus<'a>>,
        container_statuses = "containerStatuses": List<'a, ContainerStatus<'a>>,
        ephemeral_container_statuses = "ephemeralContainerStatuses": List<'a, ContainerStatus<'a>>,
        resource_claim_statuses = "resourceClaimStatuses": List<'a, PodResourceClaimStatus<'a>>,
    }

    PodResourceClaimStatus as [core::PodResourceClaimStatus] {
        name: &'a str,
        resource_claim_name = "resourceClaimName": &'a str,
    }
}
