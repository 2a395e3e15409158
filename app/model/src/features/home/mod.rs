//! A cluster's home page.

#[cfg(feature = "server")]
pub mod counts;

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::detail::Section;
use crate::kube::health::Health;
use crate::list::Freshness;

/// A cluster, some of its namespaces or none for all, and whether its nodes count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverviewQuery(pub String, pub Vec<String>, pub bool);

impl LiveQuery for OverviewQuery {
    type Answer = Overview;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    pub tallies: Vec<HealthCounts>,
    /// What is rolling out, and the latest warnings.
    pub sections: Vec<Section>,
}

/// How the objects of one resource fare.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HealthCounts {
    pub resource: String,
    /// The worst first, and none with a count of zero.
    pub counts: Vec<(Health, usize)>,
    /// That of the least fresh namespace.
    pub freshness: Freshness,
}
