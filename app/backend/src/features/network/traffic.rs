//! The paths of requests through an object, with their broken links.

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::features::network::Traffic;
use kubridge_model::features::network::trace::{Trace, with_verdicts};

use crate::features::problems;
use crate::{Connection, analysis, live};

pub fn follow(connection: Connection, object: ObjectRef) -> impl Stream<Item = Result<Traffic, Error>> + Send {
    let scope = Scope::around(object.namespace.as_deref());
    let traces = analysis::follow(
        connection.clone(),
        Trace { scope: scope.clone(), resource: object.resource, name: object.name },
    );
    live::with_latest(traces, problems::follow_verdicts(connection, scope))
        .map(|(trace, verdicts)| Ok(with_verdicts(&trace?, &verdicts.unwrap_or_default())))
}
