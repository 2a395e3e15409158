//! Streams of whole values, from which topics are built.

mod latest;
mod objects;
mod rows;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use serde::Serialize;
use serde_json::value::RawValue;

pub use self::latest::latest;
pub use self::objects::{Objects, follow_object, follow_objects};
pub use self::rows::{RowSource, follow_rows};

pub type Answers = BoxStream<'static, Result<Box<RawValue>, Error>>;

/// Leaves out each value that repeats the one before.
pub(crate) fn answers<T: Serialize + PartialEq + Send>(
    values: impl Stream<Item = Result<T, Error>> + Send + 'static,
) -> Answers {
    async_stream::stream! {
        let mut last = None;
        for await value in values {
            if last.as_ref() != Some(&value) {
                let answer = value.as_ref().map_err(Error::clone);
                let answer = answer.and_then(|value| serde_json::value::to_raw_value(value).map_err(Error::internal));
                last = Some(value);
                yield answer;
            }
        }
    }
    .boxed()
}
