//! Asking Kubernetes what the user may do. Only this module can make the [`Grant`] that opens the row cache.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use http::Request;
use http::header::CONTENT_TYPE;
use jiff::Timestamp;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::kube::access::{Permission, Verb, Verdict};
use kubridge_model::kube::resources::{NAMESPACES, SECRETS};
use kubridge_model::kube::views::SelfSubjectAccessReview;
use kubridge_model::list::Freshness;
use kubridge_model::text;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::base::memo::Memo;
use crate::{Connection, Principal};

/// How long after the cluster last allowed something the user still gets new data by it.
pub const CONFIRMED_FOR: Duration = Duration::from_secs(30);
/// How often the holder of a right asks for it again. With `ALLOWED_LIFETIME`, that leaves room for two failed reviews.
pub const RECHECK: Duration = Duration::from_secs(5);
const ALLOWED_LIFETIME: Duration = Duration::from_secs(14);
const REFUSED_LIFETIME: Duration = Duration::from_secs(3);
/// How long the last answer keeps old rows on show and buttons in place while the cluster cannot be asked.
const OUTAGE_GRACE: Duration = Duration::from_secs(15 * 60);
/// Past this many remembered answers, the old ones are dropped.
const REMEMBERED: usize = 10_000;
const CONCURRENT_REVIEWS: usize = 16;

type Question = (Principal, Permission);

#[derive(Default)]
struct Reviews(Mutex<HashMap<Question, Arc<Memo<bool>>>>);

/// The cluster's latest "yes" to a question about a right.
#[derive(Clone, Debug)]
pub struct AccessLease {
    pub expires: Instant,
    /// Why there is no newer one, if a review has failed since.
    pub failure: Option<Error>,
}

impl AccessLease {
    /// For a request that the API server has just allowed.
    pub fn now() -> Self {
        Self { expires: Instant::now() + CONFIRMED_FOR, failure: None }
    }

    /// Of two rights that are both needed.
    pub fn and(self, other: Self) -> Self {
        if self.expires <= other.expires { self } else { other }
    }

    pub fn has_expired(&self) -> bool {
        self.expires <= Instant::now()
    }

    /// Of what the user was given before it expired.
    pub fn staleness(&self, cluster: &str) -> Freshness {
        Freshness::Stale {
            since: format!("{:.0}", Timestamp::now() - self.expires.elapsed()),
            error: self.error(cluster),
        }
    }

    /// What the user is told once it has expired.
    pub fn error(&self, cluster: &str) -> Error {
        let seconds = CONFIRMED_FOR.as_secs();
        let cause = self.failure.clone().unwrap_or_else(|| Error::new(ErrorKind::Unreachable, Text::verbatim("")));
        let Text { en, zh } = &cause.message;
        let mut message = text!(
            "Cluster {cluster} has not confirmed your rights for {seconds} s, so you get nothing new from it. {en}",
            "集群 {cluster} 已有 {seconds} 秒未能确认您的权限，因此不再向您提供新内容。{zh}"
        );
        message.en.truncate(message.en.trim_end().len());
        Error { message, ..cause }
    }
}

/// Proof that a user may list and watch one resource in one scope.
#[derive(Clone)]
pub struct Grant {
    collection: ObjectRef,
    lease: Option<AccessLease>,
}

impl Grant {
    pub fn collection(&self) -> &ObjectRef {
        &self.collection
    }

    /// `None` for the console's own credential. The cache watches with it, so the API server judges each renewal.
    pub fn lease(&self) -> Option<&AccessLease> {
        self.lease.as_ref()
    }

    /// Waits until its lease expires.
    pub async fn expiry(&self) {
        match &self.lease {
            Some(lease) => tokio::time::sleep_until(lease.expires).await,
            None => std::future::pending().await,
        }
    }
}

impl Connection {
    /// Whether to offer each action. The API server still judges the request itself.
    pub async fn verdicts(&self, permissions: Vec<Permission>) -> Vec<Verdict> {
        let verdicts = futures::stream::iter(permissions).map(|permission| async move {
            self.confirm(&permission).await.map_or_else(|error| Verdict::Refused(error.message), |_| Verdict::Allowed)
        });
        verdicts.buffered(CONCURRENT_REVIEWS).collect().await
    }

    /// Fails unless the cluster has allowed it within [`CONFIRMED_FOR`].
    pub async fn require(&self, permission: &Permission) -> Result<(), Error> {
        let lease = self.confirm(permission).await?;
        if lease.has_expired() { Err(lease.error(self.cluster_id())) } else { Ok(()) }
    }

    /// The answer may have expired. Asks widest first, so that one answer usually serves every row of a list.
    pub(crate) async fn confirm(&self, permission: &Permission) -> Result<AccessLease, Error> {
        if permission.changes_cluster() {
            self.require_writable()?;
        }
        self.refuse_if_unserved(permission).await?;
        let mut in_namespace = permission.clone();
        in_namespace.object.name.clear();
        let mut everywhere = in_namespace.clone();
        everywhere.object.namespace = None;
        for asked in [&everywhere, &in_namespace, permission] {
            if let Some(lease) = self.allows(asked).await? {
                return Ok(lease);
            }
        }
        Err(Error::new(ErrorKind::Forbidden, permission.refusal()))
    }

    /// RBAC allows an administrator every verb, even one that the resource lacks.
    async fn refuse_if_unserved(&self, Permission { verb, object, subresource }: &Permission) -> Result<(), Error> {
        let (verb, resource) = (verb.as_str(), &object.resource);
        // No cluster serves it, and looking for it would read the discovery anew each time.
        if resource::split(resource).1 == kubridge_model::kube::access::PIPELINE_GROUP {
            return Ok(());
        }
        match self.served(resource).await {
            Ok(served) if subresource.is_none() && !served.supports(verb) => Err(Error::invalid(text!(
                "Nobody can {verb} {resource}: the cluster does not offer it.",
                "集群不支持对 {resource} 执行 {verb}。"
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) async fn grant(&self, resource: &str, namespace: Option<&str>) -> Result<Grant, Error> {
        let served = self.served(resource).await?;
        self.grant_collection(self.collection(resource, namespace.filter(|_| served.namespaced))).await
    }

    /// Of collections that are known to be served. Whoever may read every resource is not asked about each, except
    /// about Secrets, which an authoriser is the most likely to single out.
    pub(crate) async fn grants(&self, collections: Vec<ObjectRef>) -> Vec<Result<Grant, Error>> {
        let mut wildcards = HashMap::new();
        for namespace in collections.iter().map(|collection| &collection.namespace) {
            if !wildcards.contains_key(namespace) {
                let everything = self.grant_collection(self.collection("*.*", namespace.as_deref())).await;
                wildcards.insert(namespace.clone(), everything);
            }
        }
        let grants = futures::stream::iter(collections).map(|collection| {
            let everything = wildcards[&collection.namespace].clone();
            async move {
                match everything {
                    Ok(Grant { lease, .. }) if collection.resource != SECRETS => Ok(Grant { collection, lease }),
                    Err(error) if error.kind != ErrorKind::Forbidden => Err(error),
                    _ => self.grant_collection(collection).await,
                }
            }
        });
        grants.buffered(CONCURRENT_REVIEWS).collect().await
    }

    async fn grant_collection(&self, collection: ObjectRef) -> Result<Grant, Error> {
        let needs = async |verb| {
            let permission = Permission::new(verb, collection.clone());
            let refusal = || Error::new(ErrorKind::Forbidden, permission.refusal());
            self.allows(&permission).await?.ok_or_else(refusal)
        };
        let (list, watch) = tokio::join!(needs(Verb::List), needs(Verb::Watch));
        let lease = Some(list?.and(watch?)).filter(|_| self.principal != Principal::Console);
        Ok(Grant { collection, lease })
    }

    async fn allows(&self, permission: &Permission) -> Result<Option<AccessLease>, Error> {
        let memo = {
            let reviews = self.shared::<Reviews>();
            let mut reviews = reviews.0.lock();
            if reviews.len() >= REMEMBERED {
                reviews.retain(|_, memo| memo.age().is_none_or(|age| age < ALLOWED_LIFETIME));
            }
            reviews.entry((self.principal.clone(), permission.clone())).or_default().clone()
        };
        let fresh = |allowed: &bool, age| age < if *allowed { ALLOWED_LIFETIME } else { REFUSED_LIFETIME };
        let settled = memo.get(fresh, review(self.clone(), permission.clone())).await;
        match (settled.last_good.filter(|(_, at)| at.elapsed() < OUTAGE_GRACE), settled.result.err()) {
            // A refusal to impersonate is an answer, and no outage.
            (_, Some(refusal)) if refusal.kind == ErrorKind::Forbidden => Err(refusal),
            (Some((allowed, at)), failure) => Ok(allowed.then(|| AccessLease { expires: at + CONFIRMED_FOR, failure })),
            (None, failure) => failure.map_or(Ok(None), Err),
        }
    }
}

async fn review(asker: Connection, Permission { verb, object, subresource }: Permission) -> Result<bool, Error> {
    let (plural, group) = resource::split(&object.resource);
    // A request about a Namespace counts as one inside it.
    let namespace = if object.resource == NAMESPACES { Some(&object.name) } else { object.namespace.as_ref() };
    let question = json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SelfSubjectAccessReview",
        "spec": {"resourceAttributes": {
            "verb": verb.as_str(), "group": group, "resource": plural, "subresource": subresource,
            "namespace": namespace, "name": object.name,
        }},
    });
    let request = Request::post("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews");
    let request = request.header(CONTENT_TYPE, "application/json").body(question.to_string().into_bytes());
    let review: Value = asker.cluster.ask_as(&asker.principal, request).await?;
    Ok(SelfSubjectAccessReview::of(&review).status().allowed())
}
