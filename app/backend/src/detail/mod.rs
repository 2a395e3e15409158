//! The sections of an object's page.

mod secrets;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::kinds::details;
use serde_json::Value;

pub use self::secrets::reveal_secret;
use crate::{Connection, live};

pub(crate) fn follow_sections(
    connection: Connection,
    place: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    follow_sections_with(connection, place, futures::stream::pending::<()>(), |_, _| None)
}

/// Puts `first` before the kind's own sections. It is given the object, and the latest of `related` once there is one.
pub(crate) fn follow_sections_with<T: Clone + Send>(
    connection: Connection,
    place: ObjectRef,
    related: impl Stream<Item = T> + Send + 'static,
    first: fn(&Value, Option<&T>) -> Option<Section>,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    follow_sections_arranged(connection, place, related, move |object, own, related| {
        Ok(first(object, related.as_ref()).into_iter().chain(own).collect())
    })
}

/// `arrange` is given the object, the kind's own sections, and the latest of `related` once there is one.
pub(crate) fn follow_sections_arranged<T: Clone + Send>(
    connection: Connection,
    place: ObjectRef,
    related: impl Stream<Item = T> + Send,
    arrange: impl Fn(&Value, Vec<Section>, Option<T>) -> Result<Vec<Section>, Error> + Send,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    live::with_latest(live::follow_object(connection, place.clone()), related).map(move |(state, related)| {
        let object = state?.object;
        arrange(&object, details::sections(&place.resource, &object), related)
    })
}
