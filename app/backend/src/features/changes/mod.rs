//! What changed: in the chosen namespaces, to one object, and just before a problem began.

mod audited;
mod evidence;
mod feed;

use futures::future::join_all;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{self, ObjectRef};
use kubridge_model::features::changes::authors::attribute;
use kubridge_model::features::changes::past::{self, Evidence};
use kubridge_model::features::changes::{ChangeKind, EarlierChange, ObjectChange};
use kubridge_model::features::problems::{Code, Problem};
use kubridge_model::kube::conditions::second_of;
use kubridge_model::kube::resources::{PODS, REPLICA_SETS};
use kubridge_model::list::row::Cell;

pub use self::feed::follow;
use crate::{Connection, Console, Principal};

/// How long before a problem a change is still shown with it.
const WINDOW_SECONDS: i64 = 30 * 60;
const SHOWN_WITH_PROBLEM: usize = 3;
/// Of those that a problem names, and again of those that they read.
const MAX_OBJECTS: usize = 8;

/// The newest first.
pub async fn of_object(console: &Console, who: &Principal, object: &ObjectRef) -> Result<Vec<ObjectChange>, Error> {
    let connection = console.connect(who, &object.cluster)?;
    let changes = evidence::read(&connection, object).await?.0.as_ref().map(past::of_object).unwrap_or_default();
    let since = changes.last().map_or(i64::MAX, |oldest| oldest.at);
    Ok(attribute(changes, audited::of_objects(console, &connection, std::slice::from_ref(object), since).await?))
}

/// To the objects that it names, and to what those read. An object that the user may not read is passed over.
pub async fn before(console: &Console, who: &Principal, problem: &Problem) -> Result<Vec<EarlierChange>, Error> {
    let connection = console.connect(who, &problem.object.object.cluster)?;
    // Its object is Helm's own record, whose latest write is the failure itself.
    if matches!(problem.code, Code::HelmFailed | Code::HelmPending) {
        return Ok(Vec::new());
    }
    let began = second_of(problem.since.as_deref().unwrap_or_default());
    let mut places = named_by(&connection, problem).await?;
    let mut found = read_all(&connection, &places).await;
    let sources = distinct(found.iter().flat_map(Evidence::references).filter(|one| !places.contains(one)));
    found.extend(read_all(&connection, &sources).await);
    places.extend(sources);
    let records = audited::of_objects(console, &connection, &places, began - WINDOW_SECONDS).await?;
    let changes = attribute(found.iter().flat_map(past::of_object).collect(), records);
    let earlier = changes.into_iter().map(|change| EarlierChange { seconds_before: began - change.at, change });
    let mut earlier: Vec<_> = earlier.filter(|one| (0..=WINDOW_SECONDS).contains(&one.seconds_before)).collect();
    // A change with no sure time, such as a rollback, is known to be recent only if it followed a revision that has.
    let mut dated = Vec::new();
    earlier.reverse();
    earlier.retain(|EarlierChange { change, .. }| {
        let is_revision = matches!(change.kind, ChangeKind::Revision(_) | ChangeKind::Created);
        dated.extend((is_revision && !change.may_be_older).then(|| change.object.clone()));
        !change.may_be_older || dated.contains(&change.object)
    });
    Ok(earlier.into_iter().rev().take(SHOWN_WITH_PROBLEM).collect())
}

async fn read_all(connection: &Connection, places: &[ObjectRef]) -> Vec<Evidence> {
    let read = join_all(places.iter().map(|place| evidence::read(connection, place))).await;
    read.into_iter().filter_map(|one| one.ok()?.0).collect()
}

async fn named_by(connection: &Connection, problem: &Problem) -> Result<Vec<ObjectRef>, Error> {
    let (own, served) = (&problem.object.object, connection.discovery().await?.preferred());
    let linked = problem.links.iter().filter_map(|link| {
        let Cell::Object(object) = link else { return None };
        let (kind, name) = &**object;
        let ((kind, group), (namespace, name)) = (resource::split(kind), name.split_once('/')?);
        let served = served.iter().find(|one| one.kind == kind && resource::split(&one.resource).1 == group)?;
        Some(ObjectRef {
            namespace: served.namespaced.then(|| namespace.to_owned()),
            ..own.sibling(&served.resource, name)
        })
    });
    let affected = problem.affects.iter().map(|one| one.object.clone());
    let others = linked.chain(affected).filter(|one| ![PODS, REPLICA_SETS].contains(&&*one.resource));
    Ok(distinct([own.clone()].into_iter().chain(others)))
}

fn distinct(places: impl Iterator<Item = ObjectRef>) -> Vec<ObjectRef> {
    let mut seen = std::collections::HashSet::new();
    places.filter(|one| seen.insert(one.clone())).take(MAX_OBJECTS).collect()
}
