//! A pod's containers, each with its role.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::base::text::Label;
use crate::kube::views::{self, ContainerStatus, List, Pod, PodSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ContainerRole {
    Init,
    /// An init container that keeps running.
    Sidecar,
    Work,
    Ephemeral,
}

impl ContainerRole {
    pub fn label(self) -> Label {
        match self {
            Self::Init => Label("Init container", "初始化容器"),
            Self::Sidecar => Label("Sidecar", "边车容器"),
            Self::Work => Label("Container", "工作容器"),
            Self::Ephemeral => Label("Debug container", "调试容器"),
        }
    }

    /// The list of a pod's spec that holds such containers.
    pub fn list(self) -> &'static str {
        match self {
            Self::Init | Self::Sidecar => "initContainers",
            Self::Work => "containers",
            Self::Ephemeral => "ephemeralContainers",
        }
    }

    fn statuses(self, pod: Pod<'_>) -> List<'_, ContainerStatus<'_>> {
        match self {
            Self::Init | Self::Sidecar => pod.status().init_container_statuses(),
            Self::Work => pod.status().container_statuses(),
            Self::Ephemeral => pod.status().ephemeral_container_statuses(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub role: ContainerRole,
    /// Its place in [`ContainerRole::list`].
    pub index: usize,

    view: views::Container<'a>,
}

impl<'a> Deref for Container<'a> {
    type Target = views::Container<'a>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

/// The containers of a pod's or a template's spec, in the order in which they start.
pub fn containers(spec: PodSpec<'_>) -> Vec<Container<'_>> {
    let lists = [
        (ContainerRole::Init, spec.init_containers()),
        (ContainerRole::Work, spec.containers()),
        (ContainerRole::Ephemeral, spec.ephemeral_containers()),
    ];
    let mut found = Vec::new();
    for (listed, list) in lists {
        for (index, view) in list.iter().enumerate() {
            let sidecar = listed == ContainerRole::Init && view.restart_policy() == "Always";
            found.push(Container { role: if sidecar { ContainerRole::Sidecar } else { listed }, index, view });
        }
    }
    found
}

impl<'a> Container<'a> {
    pub fn name(&self) -> &'a str {
        self.view.name()
    }

    /// Its entry in the pod's status, which may not exist.
    pub fn status_in<'p>(&self, pod: Pod<'p>) -> ContainerStatus<'p> {
        self.role.statuses(pod).iter().find(|status| status.name() == self.name()).unwrap_or_default()
    }
}
