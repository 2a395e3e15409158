//! Why a claim has no devices, or what a draft would match.

use serde::{Deserialize, Serialize};

use crate::base::text::Text;
use crate::kube::health::Health;
use crate::list::row::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    NoPod,
    Gated,
    /// The pod names its node, so the scheduler never sees it.
    Bypassed,
    NoClass,
    NoSlices,
    NoMatch,
    /// A selector ends in an error, which stops the scheduler.
    SelectorFails,
    TooFew,
    /// More devices than Kubernetes gives to one claim.
    TooMany,
    /// Each request could be met alone, but no node meets them together.
    NotTogether,
    /// Devices are free, but only where its pod cannot run.
    OutOfReach,
    /// The devices look free, but the scheduler does not take them.
    PassedOver,
    /// The devices are not what keeps its pod from a node.
    Elsewhere,
    /// It depends on the scheduler's version, or on something that cannot be known.
    Undecided,
    /// Allocated, but the driver has not registered with the node's kubelet.
    DriverMissing,
    /// Allocated, but the driver does not get the devices ready.
    DriverFails,
    DriverPod,
    DriverUnidentified,
    /// A selector that the console cannot evaluate.
    NotEvaluated,
    /// Something that the user may not read, or that the cluster did not give.
    NotRead,
    /// Nothing was found wrong with the devices.
    Enough,
    /// The scheduler's own words.
    Scheduler,
    /// How many devices match a form's request.
    Count,
}

impl Cause {
    /// Whether the scheduler may allocate a claim of which this is said.
    pub fn leaves_hope(self) -> bool {
        matches!(self, Self::Enough | Self::NotRead | Self::NotEvaluated | Self::Undecided)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub cause: Cause,
    pub health: Health,
    pub sentence: Text,
    /// An expression, or the cluster's own words.
    pub quote: String,
    pub links: Vec<Cell>,
}

impl Reason {
    pub const MAX_LINKS: usize = 12;

    pub fn new(cause: Cause, sentence: Text) -> Self {
        use Cause::*;
        let health = match cause {
            Bypassed | TooMany | NoClass | NoSlices | NoMatch | SelectorFails | DriverMissing | DriverFails => {
                Health::Failing
            }
            Gated | TooFew | NotTogether | OutOfReach | PassedOver => Health::Warning,
            _ => Health::Neutral,
        };
        Self { cause, health, sentence, quote: String::new(), links: Vec::new() }
    }

    pub fn quoting(self, quote: &str) -> Self {
        Self { quote: quote.to_owned(), ..self }
    }

    pub fn linking(self, links: impl IntoIterator<Item = Cell>) -> Self {
        Self { links: links.into_iter().take(Self::MAX_LINKS).collect(), ..self }
    }
}
