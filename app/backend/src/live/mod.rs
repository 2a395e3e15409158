//! Streams of whole values, from which topics are built.

mod latest;
mod objects;
mod rows;
mod shared_objects;

use futures::stream::BoxStream;
use kubridge_model::base::error::Error;
use serde_json::value::RawValue;

pub use self::latest::{latest, with_latest};
pub use self::objects::{Objects, follow_object, follow_objects};
pub use self::rows::{RowSource, follow_rows};
pub(crate) use self::shared_objects::{follow_shared_objects, shared_objects};

pub type Answers = BoxStream<'static, Result<Box<RawValue>, Error>>;
