//! Nodes, and the selectors that pick them.

use super::{List, Object, SelectorRequirement, StringMap};

views! {
    Node: Object as [core::Node] {
        spec: NodeSpec<'a>,
        status: NodeStatus<'a>,
    }

    NodeSpec as [core::NodeSpec] {
        unschedulable: bool,
        taints: List<'a, Taint<'a>>,
        pod_cidrs = "podCIDRs": List<'a, &'a str>,
    }

    Taint as [core::Taint, resource::v1::DeviceTaint] {
        key: &'a str,
        value: &'a str,
        effect: &'a str,
    }

    NodeStatus as [core::NodeStatus] {
        addresses: List<'a, NodeAddress<'a>>,
        allocatable: StringMap<'a>,
        capacity: StringMap<'a>,
        node_info = "nodeInfo": NodeSystemInfo<'a>,
    }

    NodeAddress as [core::NodeAddress] {
        type_ = "type": &'a str,
        address: &'a str,
    }

    NodeSystemInfo as [core::NodeSystemInfo] {
        architecture: &'a str,
        container_runtime_version = "containerRuntimeVersion": &'a str,
        kernel_version = "kernelVersion": &'a str,
        kubelet_version = "kubeletVersion": &'a str,
        os_image = "osImage": &'a str,
    }

    NodeSelector as [core::NodeSelector] {
        node_selector_terms = "nodeSelectorTerms": List<'a, NodeSelectorTerm<'a>>,
    }

    NodeSelectorTerm as [core::NodeSelectorTerm] {
        match_expressions = "matchExpressions": List<'a, SelectorRequirement<'a>>,
        match_fields = "matchFields": List<'a, SelectorRequirement<'a>>,
    }
}

impl<'a> NodeSelectorTerm<'a> {
    /// The nodes that it lists by name, if it does.
    pub fn node_names(self) -> Option<List<'a, &'a str>> {
        let by_name = |field: &SelectorRequirement| field.key() == "metadata.name" && field.operator() == "In";
        self.match_fields().iter().find(by_name).map(SelectorRequirement::values)
    }
}
