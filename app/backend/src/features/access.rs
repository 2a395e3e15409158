//! Who can do what, from the roles and bindings that the asker may list.

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::features::access::analysis::AccessAnalysis;
use kubridge_model::features::access::{Access, AccessQuery};

use crate::{Connection, analysis};

pub fn follow(connection: Connection, query: AccessQuery) -> impl Stream<Item = Result<Access, Error>> + Send {
    let asked =
        AccessAnalysis { scope: query.namespace.map_or(Scope::Everything, Scope::Namespace), question: query.question };
    analysis::follow(connection, asked.clone()).map(move |outcome| Ok(asked.answer(&outcome?)))
}
