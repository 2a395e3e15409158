//! The scheduler's allocation of devices, worked out again. `backend/tests/devices/scheduler` holds it against the real one.

mod doubt;
mod fit;
mod search;
mod supply;

pub use self::doubt::{AllocationError, MAX_DEVICES, UnknownReason};
pub use self::fit::{Fit, could_fit, fit};
pub use self::supply::{ClaimSupply, Supply};
