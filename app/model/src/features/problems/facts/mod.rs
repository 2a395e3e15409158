//! What the row cache keeps of each kind for the rules. What is healthy takes little room, and only what is in trouble
//! keeps its details.

mod address;
mod autoscaler;
mod data;
mod event;
mod json;
mod network;
mod pod;
mod pod_failure;
mod pod_spec;
mod readiness;
mod storage;
mod workload;

pub use self::address::Address;
pub use self::autoscaler::AutoscalerFacts;
pub use self::data::DataWrites;
pub use self::event::EventFacts;
pub use self::json::KeptJson;
pub use self::network::{
    Backend, EndpointFacts, RouteFacts, RouteReference, ServiceFacts, ServicePort, TargetPort, WebhookFacts,
};
pub use self::pod::{PodFacts, PodTrouble, Scheduling, UnreadyContainer};
pub use self::pod_failure::{Exit, FailureCause, PodFailure, UNKNOWN_CODE};
pub use self::pod_spec::{AffinityTerm, PodSpecFacts, Port};
pub use self::readiness::NotReady;
pub use self::storage::{ClaimFacts, VolumeFacts};
pub use self::workload::{Replacement, Revision, WorkloadFacts};
