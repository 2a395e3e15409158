//! The objects of a manifest, found among the cached rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::ReleaseObject;
use crate::base::resource::{self, ApiResource, ObjectRef};
use crate::cache::analysis::{Analysis, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Snapshot;
use crate::cache::verdicts::Verdicts;
use crate::kube::health::Health;
use crate::kube::views::{NonEmpty, Object};
use crate::list::row::Cell;
use crate::text;

/// An object that a manifest holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// Without a resource if the cluster does not serve its kind.
    pub place: ObjectRef,
    pub kind: String,
}

impl Member {
    /// Helm puts an object that names no namespace into the release's.
    pub fn of(object: &Value, release: &ObjectRef, served: &[ApiResource]) -> Self {
        let (object, metadata) = (Object::of(object), Object::of(object).metadata());
        let group = resource::split_api_version(object.api_version()).0;
        let served = served.iter().find(|one| one.kind == object.kind() && resource::split(&one.resource).1 == group);
        let mut place = release.sibling(served.map_or("", |one| &one.resource), metadata.name());
        place.namespace = metadata.namespace().non_empty().map(str::to_owned).or(place.namespace);
        place.namespace.take_if(|_| served.is_some_and(|one| !one.namespaced));
        Self { place, kind: object.kind().to_owned() }
    }

    pub fn link(&self) -> Cell {
        let ObjectRef { resource, namespace, name, .. } = &self.place;
        Cell::object(resource::split(resource).1, &self.kind, namespace.as_deref().unwrap_or_default(), name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Found(Arc<CachedRow>),
    Missing,
    Unreadable,
}

/// Gives the presence of each member, in their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FindMembers {
    pub scope: Scope,
    pub members: Arc<[Member]>,
}

impl FindMembers {
    /// Those whose problems tell the members' health.
    pub fn scopes(&self) -> Vec<Scope> {
        let namespaces: BTreeSet<_> = self.members.iter().filter_map(|one| one.place.namespace.clone()).collect();
        let namespaced = if namespaces.is_empty() { Vec::new() } else { Scope::covering(&Vec::from_iter(namespaces)) };
        let has_others = self.members.iter().any(|one| one.place.namespace.is_none());
        namespaced.into_iter().chain(has_others.then_some(Scope::ClusterObjects)).collect()
    }

    pub fn with_verdicts(&self, found: &[Presence], verdicts: &[Option<Arc<Verdicts>>]) -> Vec<ReleaseObject> {
        let one = |(member, presence): (&Member, &Presence)| {
            let (health, state, problem) = match presence {
                Presence::Missing => (Health::Failing, text!("Does not exist", "不存在"), None),
                Presence::Unreadable => (Health::Neutral, text!("Cannot be read", "无法读取"), None),
                Presence::Found(row) => {
                    let verdict = verdicts.iter().flatten().find_map(|all| all.get(&row.uid));
                    let health = verdict.map_or(row.health, |verdict| verdict.health);
                    let state =
                        if health == Health::Neutral { text!("Exists", "存在") } else { health.label().into() };
                    (health, state, verdict.and_then(|verdict| verdict.problem.as_deref().cloned()))
                }
            };
            ReleaseObject { link: member.link(), health, state, problem }
        };
        let mut all: Vec<_> = self.members.iter().zip(found).map(one).collect();
        all.sort_by_key(|one| one.health);
        all
    }
}

impl Analysis for FindMembers {
    type Memo = ();
    type Part = Vec<Presence>;
    type Report = Vec<Presence>;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), _: &str) -> Self::Part {
        let find = |Member { place, .. }: &Member| match snapshot.list(&place.resource, place.namespace.as_deref()) {
            Ok(rows) => rows.named(&place.name).cloned().map_or(Presence::Missing, Presence::Found),
            Err(_) if snapshot.resource(&place.resource).is_none() => Presence::Missing,
            Err(_) => Presence::Unreadable,
        };
        self.members.iter().map(find).collect()
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.iter().flat_map(|part| part.iter()).cloned().collect()
    }
}
