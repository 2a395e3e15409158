//! The containers that a user can reach from a pod or a workload, and what they may do there.

pub mod actions;
#[cfg(feature = "server")]
pub mod debug;
pub mod files;
pub mod logs;
#[cfg(feature = "server")]
pub mod owners;
pub mod terminal;
#[cfg(test)]
mod typescript;

use serde::{Deserialize, Serialize};

use crate::base::resource::ObjectRef;
use crate::kube::access::Verdict;
use crate::kube::health::Health;
use crate::kube::pod;
use crate::kube::pod::{ContainerRole, PodStatus};
use crate::kube::resources::PODS;
use crate::kube::views::Pod;

/// The most pods that a picker lists.
pub const MAX_LISTED_PODS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodChoices {
    /// The newest first.
    pub pods: Vec<PodChoice>,
    /// Also counts the pods past [`MAX_LISTED_PODS`].
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodChoice {
    pub name: String,
    pub node: String,
    pub status: String,
    pub health: Health,
    pub containers: Vec<ContainerChoice>,
    pub default_container: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContainerChoice {
    pub name: String,
    pub role: ContainerRole,
    pub state: String,
    pub running: bool,
}

impl PodChoice {
    pub fn of(pod: Pod) -> Self {
        let PodStatus { reason, health, .. } = PodStatus::of(pod);
        let choice = |container: &pod::Container| {
            let status = container.status_in(pod);
            let (state, running) = (pod::container_state(status).1, status.state().running().exists());
            ContainerChoice { name: container.name().to_owned(), role: container.role, state, running }
        };
        Self {
            name: pod.metadata().name().to_owned(),
            node: pod.spec().node_name().to_owned(),
            status: reason,
            health,
            containers: pod::containers(pod.spec()).iter().map(choice).collect(),
            default_container: default_container(pod).to_owned(),
        }
    }
}

/// The container that kubectl takes when none is named.
pub fn default_container(pod: Pod<'_>) -> &str {
    let preferred = pod.metadata().annotations().get("kubectl.kubernetes.io/default-container");
    let exists = |name: &&str| pod::containers(pod.spec()).iter().any(|container| container.name() == *name);
    preferred.filter(exists).unwrap_or_else(|| pod.spec().containers().first().unwrap_or_default().name())
}

/// What a right to the containers of `object` is asked about: the pod itself, or all pods of a workload's namespace.
pub fn pods_of(object: &ObjectRef) -> ObjectRef {
    object.sibling(PODS, if object.resource == PODS { &object.name } else { "" })
}

/// What the user may do in one pod, each judged by the requests that it really sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContainerRights {
    pub logs: Verdict,
    pub read_files: Verdict,
    /// Terminals, and changes to files.
    pub run: Verdict,
    pub debug: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shell {
    Bash,
    Sh,
    Cmd,
    PowerShell,
}

impl Shell {
    /// In the order in which a terminal tries them when none is named.
    pub const ALL: [Self; 4] = [Self::Bash, Self::Sh, Self::PowerShell, Self::Cmd];

    pub fn program(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Sh => "sh",
            Self::Cmd => "cmd",
            Self::PowerShell => "powershell",
        }
    }

    pub fn named(program: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shell| shell.program() == program)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_default_container_is_the_annotated_one_if_it_exists() {
        let pod = |preferred| {
            json!({
                "metadata": {"annotations": {"kubectl.kubernetes.io/default-container": preferred}},
                "spec": {"initContainers": [{"name": "init"}], "containers": [{"name": "proxy"}, {"name": "app"}]},
            })
        };
        assert_eq!(default_container(Pod::of(&pod("app"))), "app");
        assert_eq!(default_container(Pod::of(&pod("gone"))), "proxy");
    }

    #[test]
    fn every_kind_that_runs_containers_offers_them_in_its_rows_and_on_its_page() {
        let apps = ["daemonsets.apps", "deployments.apps", "replicasets.apps", "statefulsets.apps"];
        for resource in apps.into_iter().chain(["pods", "jobs.batch", "cronjobs.batch"]) {
            let kind = crate::kinds::kind(resource);
            for actions in [kind.row_actions, kind.detail_actions] {
                assert!(actions.contains(&crate::kinds::Action::Containers), "{resource}");
            }
        }
    }
}
