//! What the row cache keeps of each kind for the features, beside its row. It is apart from [`Kind`](super::Kind), which the
//! browser downloads.

use serde_json::Value;

use crate::features::devices::facts::DeviceFacts;
use crate::features::rollouts::facts::{EventFacts, PodFacts};
use crate::features::rollouts::placement::NodeFacts;
use crate::kube::views;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Facts {
    #[default]
    None,
    Pod(Box<PodFacts>),
    Event(Box<EventFacts>),
    Node(Box<NodeFacts>),
    Devices(Box<DeviceFacts>),
}

impl Facts {
    pub fn of(resource: &str, object: &Value) -> Self {
        let event = views::Event::of(object);
        match (resource, event.involved_object().kind()) {
            ("pods", _) => Self::Pod(Box::new(PodFacts::of(views::Pod::of(object)))),
            ("nodes", _) => Self::Node(Box::new(NodeFacts::of(views::Node::of(object)))),
            ("events", "Pod") if event.type_() != "Warning" => Self::None,
            ("events", "Pod" | "Deployment" | "DaemonSet" | "StatefulSet") => {
                Self::Event(Box::new(EventFacts::of(event)))
            }
            _ => DeviceFacts::of(resource, object).map_or(Self::None, |facts| Self::Devices(Box::new(facts))),
        }
    }

    /// A node's taints, as keys and values.
    pub fn taints(&self) -> Vec<(&str, &str)> {
        let Self::Node(node) = self else { return Vec::new() };
        node.taints.iter().map(|taint| (taint.key.as_str(), taint.value.as_str())).collect()
    }
}
