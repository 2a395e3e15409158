//! Whether a listed row still stands for an object of the cluster.

use kubridge_model::actions::delete::Presence;
use kubridge_model::base::error::{Error, ErrorKind, changed_meanwhile};
use kubridge_model::base::resource::Target;
use kubridge_model::kinds::deletion_notices;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::views::ObjectList;

use crate::cache::Cache;
use crate::cluster::watch;
use crate::{Call, Connection};

/// Asks the cluster itself, by a list of one name: whoever sees the row may list, but perhaps not get.
pub async fn presence(connection: &Connection, target: &Target) -> Result<Presence, Error> {
    let Target { object, uid } = target;
    let call = Call::new(Verb::List, object).parameter("fieldSelector", watch::named(&object.name));
    let list = connection.send(call).await?.body;
    let found = ObjectList::of(&list).items().iter().find(|item| item.metadata().uid() == uid);
    Ok(found.map_or(Presence::OnlyInCache, |item| Presence::InCluster(deletion_notices(&object.resource, item.raw()))))
}

/// Drops a row from the cache, if the cluster confirms that its object is gone. The cluster is not changed.
pub async fn forget(connection: &Connection, target: &Target) -> Result<(), Error> {
    if presence(connection, target).await? != Presence::OnlyInCache {
        return Err(Error::new(ErrorKind::Conflict, changed_meanwhile(&target.object.qualified_name())));
    }
    connection.shared::<Cache>().forget(target);
    Ok(())
}
