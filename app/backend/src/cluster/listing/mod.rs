//! Reading a list part by part. The next part is on its way while this one is decoded.

mod part;
mod streamed;

use kubridge_model::base::error::Error;
use tokio::sync::mpsc;

pub(crate) use self::part::Item;
pub(super) use self::part::Part;
use crate::{Call, Connection};

const PAGE_SIZE: usize = 500;
/// Ends after the last part, after an error, or when it is dropped.
pub type Parts = mpsc::Receiver<Result<Part, Error>>;

/// With `from_cache`, the API server answers from its memory, in one reply that may be a moment old. That takes it a
/// fraction of the time of a list in pages.
pub fn parts(connection: Connection, call: Call, from_cache: bool) -> Parts {
    let (sender, parts) = mpsc::channel(1);
    tokio::spawn(async move {
        let mut token = Some(String::new());
        while let Some(from) = token {
            let streamed = from_cache && from.is_empty();
            let call = call.clone().parameter("limit", PAGE_SIZE).parameter("continue", from);
            let read = async {
                match streamed {
                    true => streamed::read(&connection, &call.parameter("resourceVersion", 0), &sender).await,
                    false => connection.read::<Part>(&call).await,
                }
            };
            let part = tokio::select! {
                part = read => part,
                () = sender.closed() => return,
            };
            token = part.as_ref().ok().and_then(Part::next).map(str::to_owned);
            if sender.send(part).await.is_err() {
                return;
            }
        }
    });
    parts
}
