//! The audit log: who changed what, where, when and with what result.

pub(crate) mod retention;
#[cfg(test)]
mod tests;

use std::time::Duration;

use jiff::Timestamp;
use kubridge_model::base::audit::AuditResult;
use kubridge_model::base::audit::storable;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::identity::user::User;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::views::{NonEmpty, Object};
use serde_json::Value;

use crate::store::{self, Store};

/// Anyone can have a name recorded, by trying to sign in with it.
const MAX_NAME_CHARACTERS: usize = 320;
const MAX_DETAIL_CHARACTERS: usize = 2000;
/// How long a change waits for its record. An outage of the database must not keep anyone from mending a cluster.
const SAVE_TIMEOUT: Duration = Duration::from_secs(3);

/// One thing that was done. None of its texts may hold a secret.
#[derive(Clone, Debug)]
pub struct AuditEntry {
    action: String,
    cluster: String,
    namespace: String,
    target: String,
    detail: String,
    outcome: AuditResult,
}

impl AuditEntry {
    /// `action` is a fixed name such as `import-cluster`.
    pub fn new(action: &str, target: &str) -> Self {
        let (action, target) = (storable(action, MAX_NAME_CHARACTERS), storable(target, MAX_NAME_CHARACTERS));
        let (cluster, namespace, detail) = Default::default();
        Self { action, target, cluster, namespace, detail, outcome: AuditResult::Done }
    }

    pub fn about(action: &str, ObjectRef { cluster, resource, namespace, name }: &ObjectRef) -> Self {
        let namespace = storable(namespace.as_deref().unwrap_or_default(), MAX_NAME_CHARACTERS);
        Self { namespace, ..Self::new(action, &format!("{resource}/{name}")).cluster(cluster) }
    }

    /// `more` is empty, or says which file is meant.
    pub(crate) fn in_container(action: &str, ContainerRef { pod, container }: &ContainerRef, more: &str) -> Self {
        let separator = if more.is_empty() { "" } else { ", " };
        Self::about(action, pod).detail(&format!("container={container}{separator}{more}"))
    }

    pub(crate) fn of_write(
        action: &str,
        Permission { verb, object, subresource }: &Permission,
        body: &[u8],
        fields: &str,
    ) -> Self {
        let mut name = object.name.clone();
        if *verb == Verb::Create && name.is_empty() {
            let body: Value = serde_json::from_slice(body).unwrap_or_default();
            let metadata = Object::of(&body).metadata();
            name = metadata.name().non_empty().unwrap_or(metadata.generate_name()).to_owned();
        }
        name.extend(subresource.iter().flat_map(|subresource| ["/", subresource]));
        Self::about(action, &ObjectRef { name, ..object.clone() }).detail(fields)
    }

    pub fn cluster(self, id: &str) -> Self {
        Self { cluster: storable(id, MAX_NAME_CHARACTERS), ..self }
    }

    pub fn detail(self, detail: &str) -> Self {
        Self { detail: storable(detail, MAX_DETAIL_CHARACTERS), ..self }
    }

    /// Puts who or what asked before the detail.
    pub fn origin(self, origin: &str) -> Self {
        let detail = format!("{origin}; {}", self.detail);
        self.detail(&detail)
    }

    /// Only the kind of an error is kept.
    pub fn outcome<T>(self, result: &Result<T, Error>) -> Self {
        Self { outcome: AuditResult::of(result.as_ref().err()), ..self }
    }
}

/// Records something that is over. No user stands for the console's owner.
pub(crate) async fn record(store: &Store, who: Option<&User>, entry: AuditEntry) {
    PendingRecord::new(store, who, entry).save().await;
}

/// Records `work` before it starts and its result afterwards, so that neither a crash nor a caller who hangs up
/// leaves a change without a record.
pub(crate) async fn record_around<T>(
    store: &Store,
    who: Option<&User>,
    entry: AuditEntry,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let mut pending = PendingRecord::new(store, who, AuditEntry { outcome: AuditResult::Unknown, ..entry });
    pending.save().await;
    let result = work.await;
    pending.entry = pending.entry.outcome(&result);
    pending.save().await;
    result
}

#[derive(Clone)]
struct PendingRecord {
    store: Store,
    id: String,
    at: Timestamp,
    who: String,
    entry: AuditEntry,
}

impl PendingRecord {
    fn new(store: &Store, who: Option<&User>, entry: AuditEntry) -> Self {
        let who = storable(who.map_or("", |user| &user.name), MAX_NAME_CHARACTERS);
        Self { store: store.clone(), id: store::random_word(), at: Timestamp::now(), who, entry }
    }

    /// The write goes on when its caller stops waiting.
    async fn save(&self) {
        let pending = self.clone();
        let saving = tokio::spawn(async move {
            if pending.write().await.is_err() {
                let Self { who, entry: AuditEntry { action, cluster, namespace, target, detail, outcome }, .. } =
                    pending;
                let outcome = outcome.code();
                tracing::error!(
                    who,
                    action,
                    cluster,
                    namespace,
                    target,
                    detail,
                    outcome,
                    "cannot store an audit record"
                );
            }
        });
        let _ = tokio::time::timeout(SAVE_TIMEOUT, saving).await;
    }

    async fn write(&self) -> Result<(), Error> {
        let AuditEntry { action, cluster, namespace, target, detail, outcome } = &self.entry;
        let texts = [&self.who, action, cluster, namespace, target, detail].map(String::as_str);
        // The two writes of one record can arrive in either order.
        let sql = "INSERT INTO audit (id, at, who, action, cluster, namespace, target, detail, outcome, words)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
            ON CONFLICT (id) DO UPDATE SET outcome = excluded.outcome WHERE excluded.outcome <> 'unknown'";
        let query = sqlx::query(sql).bind(self.id.as_str()).bind(self.at.as_microsecond());
        let query = texts.iter().fold(query, |query, text| query.bind(*text));
        let query = query.bind(outcome.code()).bind(texts.join(" ").to_lowercase());
        query.execute(self.store.pool()).await.map(drop).map_err(store::failed)
    }
}
