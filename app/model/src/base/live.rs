//! Questions that the server answers on a tab's live stream.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A question that is answered with a whole value, again whenever the value changes. It can be followed once it is
/// listed in [`Topic`](crate::topics::Topic).
pub trait LiveQuery {
    type Answer: Serialize + DeserializeOwned + PartialEq + Send + Sync + 'static;
}
