//! The forms of Services, Ingresses and NetworkPolicies.

mod ingress;
mod policy;
mod service;

pub use self::ingress::INGRESS;
pub use self::policy::{NETWORK_POLICY, POLICY_IN_WORDS, in_words};
pub use self::service::SERVICE;
