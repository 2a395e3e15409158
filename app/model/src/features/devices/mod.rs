//! Dynamic resource allocation. Each of its API versions reads into the same types, by the shape of the object.

#[cfg(feature = "server")]
mod allocation;
#[cfg(feature = "server")]
pub mod budget;
pub mod capacity;
#[cfg(feature = "server")]
mod cel;
pub mod claim;
#[cfg(feature = "server")]
pub mod consumers;
pub mod details;
#[cfg(feature = "server")]
pub mod diagnosis;
#[cfg(feature = "server")]
pub mod draft;
#[cfg(feature = "server")]
pub mod driver;
pub mod facts;
pub mod forms;
#[cfg(feature = "server")]
pub mod inventory;
#[cfg(feature = "server")]
pub mod matching;
#[cfg(feature = "server")]
mod obstacle;
#[cfg(feature = "server")]
pub mod pools;
#[cfg(feature = "server")]
pub mod reach;
pub mod reason;
pub mod report;
#[cfg(feature = "server")]
pub mod rows;
#[cfg(feature = "server")]
pub mod sections;
#[cfg(feature = "server")]
pub mod selectors;
pub mod slice;
#[cfg(feature = "server")]
pub mod snapshot;
#[cfg(feature = "server")]
mod taint_rules;
pub mod versions;

use crate::base::text::{Text, some_of};
use crate::kube::views::{DeviceSelector, List, NonEmpty, ResourceClaim};
use crate::text;

/// The CEL expressions of a class or of a request. A device must satisfy them all.
pub fn expressions<'a>(selectors: List<'a, DeviceSelector<'a>>) -> Vec<String> {
    selectors.iter().filter_map(|one| one.cel().expression().non_empty()).map(str::to_owned).collect()
}

/// What to say before a claim is deleted, if pods hold it.
pub fn in_use_warning(claim: ResourceClaim) -> Option<Text> {
    let holders: Vec<_> = claim.status().reserved_for().iter().map(|holder| holder.name()).collect();
    let names = holders.first().map(|_| some_of(&holders))?;
    Some(text!(
        "This claim is held by {names}. It stays, with its devices, until those pods have ended, and no new pod can use it.",
        "此声明正被 {names} 占用。这些容器组结束之前，声明及其设备都会保留，且新的容器组无法再使用它。"
    ))
}

#[cfg(test)]
mod tests;
