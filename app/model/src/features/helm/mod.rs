//! Helm's releases, read from the Secrets in which it keeps them. Changing a release is left to `helm` itself.
//!
//! An [`ObjectRef`] without a resource stands for a release.

#[cfg(feature = "server")]
pub mod drift;
#[cfg(feature = "server")]
pub mod manifest;
#[cfg(feature = "server")]
pub mod objects;
#[cfg(feature = "server")]
pub mod records;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::actions::kubectl::word;
use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::base::route::{Link, Route};
use crate::base::text::Text;
use crate::cache::unchecked::Unchecked;
use crate::kube::health::Health;
use crate::kube::views::{NonEmpty, Object};
use crate::kube::well_known::HELM_RELEASE_NAME;
use crate::list::row::Cell;
use crate::text;

pub const PAGE_SIZE: usize = 50;
pub const FAILED: &str = "failed";
pub const UNINSTALLED: &str = "uninstalled";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReleasesQuery {
    pub clusters: Vec<String>,
    /// None means all.
    pub namespaces: Vec<String>,
    /// Words that a release's name, namespace or status must all hold.
    pub search: String,
    /// Counted from 0.
    pub page: usize,
}

impl LiveQuery for ReleasesQuery {
    type Answer = Releases;
}

/// Asks for the revisions of one release. They come as a page of [`Releases`], the newest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseQuery(pub ObjectRef);

impl LiveQuery for ReleaseQuery {
    type Answer = Releases;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Releases {
    pub items: Vec<(ObjectRef, ReleaseRevision)>,
    /// The last one, if the query asked for a later one.
    pub page: usize,
    pub total: usize,
    pub unchecked: Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseRevision {
    pub number: i64,
    /// Helm's own word, such as `deployed`.
    pub status: String,
    /// An RFC 3339 time.
    pub updated: String,
    /// `None` if its Secret could not be read.
    pub chart: Option<Chart>,
    /// Only if it is one of Helm's fixed phrases. Any other can quote a value, and is shown on request.
    pub description: Option<String>,
    /// The field manager of its Secret. Flux and others make releases too.
    pub tool: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Chart {
    pub name: String,
    pub version: String,
    pub app_version: String,
}

/// As `helm list` writes it.
impl fmt::Display for Chart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}", self.name, self.version)
    }
}

/// Of what Helm did. The health of a release's objects is their own.
pub fn status_health(status: &str) -> Health {
    match status {
        "deployed" => Health::Healthy,
        FAILED => Health::Failing,
        "pending-install" | "pending-upgrade" | "pending-rollback" | "uninstalling" => Health::Converging,
        _ => Health::Neutral,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionRef {
    pub release: ObjectRef,
    pub number: i64,
}

/// Asks for the objects of a revision's manifest, as they are now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseObjectsQuery(pub RevisionRef);

impl LiveQuery for ReleaseObjectsQuery {
    type Answer = ReleaseObjects;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseObjects {
    /// The worst first.
    pub items: Vec<ReleaseObject>,
    pub unchecked: Unchecked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseObject {
    pub link: Cell,
    pub health: Health,
    pub state: Text,
    pub problem: Option<Text>,
}

/// A text that a revision holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReleaseText {
    /// With placeholders for the values of its Secrets.
    MaskedManifest,
    Manifest,
    /// Those that the user gave, without the chart's own.
    Values,
    Notes,
    Description,
}

/// Where the cluster differs from a revision's manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drift {
    pub objects: Vec<DriftedObject>,
    /// What could not be compared, and why.
    pub gaps: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriftedObject {
    pub link: Cell,
    /// None if the object does not exist.
    pub fields: Vec<DriftedField>,
}

/// A side that lacks the field has `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriftedField {
    pub field: String,
    pub wanted: Option<String>,
    pub live: Option<String>,
    /// The tools that hold it now.
    pub managers: Vec<String>,
}

pub fn link(release: &ObjectRef) -> Cell {
    let name = &release.name;
    let label = text!("Helm release {name}", "Helm 发布 {name}");
    Cell::PageLink(Box::new(Link { label, path: Route::Release(release.clone()).path() }))
}

/// The release that an object's annotations name. A ReplicaSet inherits those of its Deployment, and is not asked.
pub fn release_of(cluster: &str, object: Object) -> Option<ObjectRef> {
    let metadata = Some(object.metadata()).filter(|metadata| metadata.controller().uid().is_empty())?;
    let annotation = |key| metadata.annotations().get(key)?.non_empty().map(str::to_owned);
    let (name, namespace) = (annotation(HELM_RELEASE_NAME)?, annotation("meta.helm.sh/release-namespace")?);
    Some(ObjectRef { cluster: cluster.to_owned(), resource: String::new(), namespace: Some(namespace), name })
}

/// `helm … SUBCOMMAND NAME`. It names the context, and takes the name for no flag, whatever a Secret's label says.
pub fn command(subcommand: &str, ObjectRef { cluster, namespace, name, .. }: &ObjectRef) -> String {
    let (context, namespace) = (word(cluster), word(namespace.as_deref().unwrap_or_default()));
    let end_of_flags = if name.starts_with('-') { "-- " } else { "" };
    format!("helm --kube-context={context} -n {namespace} {subcommand} {end_of_flags}{}", word(name))
}
