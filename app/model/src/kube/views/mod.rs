//! Typed views of Kubernetes objects: `Pod::of(&json).spec().node_name()`. A view is a reference to the raw JSON, so
//! it is free to make and to copy, and fields that it does not declare survive. Edits go to the raw JSON.
//!
//! To read another field, declare it in its kind's file. A test holds each declaration against the API's schema.

#[macro_use]
mod declare;

mod access;
mod admission;
mod apps;
mod autoscaling;
mod batch;
mod config;
mod container;
mod custom_resource;
mod event;
mod fields;
mod gateway;
mod kubeconfig;
mod meta;
mod metrics;
mod namespace;
mod network;
mod node;
mod pod;
mod policy;
mod resource_claim;
mod resource_slice;
#[cfg(test)]
mod schema;
mod volume;

pub use self::access::*;
pub use self::admission::*;
pub use self::apps::*;
pub use self::autoscaling::*;
pub use self::batch::*;
pub use self::config::*;
pub use self::container::*;
pub use self::custom_resource::*;
pub use self::event::*;
pub use self::fields::*;
pub use self::gateway::*;
pub use self::kubeconfig::*;
pub use self::meta::*;
pub use self::metrics::*;
pub use self::namespace::*;
pub use self::network::*;
pub use self::node::*;
pub use self::pod::*;
pub use self::policy::*;
pub use self::resource_claim::*;
pub use self::resource_slice::*;
pub use self::volume::*;

#[cfg(test)]
mod tests;
