//! Asking Kubernetes what the user may do. Only this module can make the [`Grant`] that opens the row cache.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use http::Request;
use http::header::CONTENT_TYPE;
use kubridge_model::access::{Permission, Verb, Verdict};
use kubridge_model::json::Fields;
use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::resource::{self, ObjectRef};
use kubridge_model::text;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::memo::Memo;
use crate::{Connection, Principal};

/// How often the holder of a grant asks for it again. With `ALLOWED_LIFETIME`, a withdrawn right ends within 30 s.
pub const RECHECK: Duration = Duration::from_secs(5);
const ALLOWED_LIFETIME: Duration = Duration::from_secs(20);
const REFUSED_LIFETIME: Duration = Duration::from_secs(3);
/// How long the last answer stands while the cluster cannot be asked, so that an outage does not blank the lists.
const OUTAGE_GRACE: Duration = Duration::from_secs(15 * 60);
/// Past this many remembered answers, the old ones are dropped.
const REMEMBERED: usize = 10_000;
const CONCURRENT_REVIEWS: usize = 16;

type Question = (Principal, Permission);

#[derive(Default)]
pub struct Reviews(Mutex<HashMap<Question, Arc<Memo<bool>>>>);

/// Proof that a user may list and watch one resource in one scope.
pub struct Grant(ObjectRef);

impl Grant {
    pub fn collection(&self) -> &ObjectRef {
        &self.0
    }
}

impl Connection {
    /// Whether to offer each action. The API server still judges the request itself.
    pub async fn verdicts(&self, permissions: Vec<Permission>) -> Vec<Verdict> {
        let verdicts = futures::stream::iter(permissions).map(|permission| async move {
            self.require(&permission)
                .await
                .map_or_else(|problem| Verdict::Refused(problem.message), |()| Verdict::Allowed)
        });
        verdicts.buffered(CONCURRENT_REVIEWS).collect().await
    }

    /// Asks widest first, so that one answer usually serves every row of a list.
    pub async fn require(&self, permission: &Permission) -> Result<(), Problem> {
        self.refuse_if_read_only(permission)?;
        self.refuse_if_unserved(permission).await?;
        let mut in_namespace = permission.clone();
        in_namespace.object.name.clear();
        let mut everywhere = in_namespace.clone();
        everywhere.object.namespace = None;
        for asked in [&everywhere, &in_namespace, permission] {
            if self.allows(asked).await? {
                return Ok(());
            }
        }
        Err(Problem::new(ProblemKind::Forbidden, permission.refusal()))
    }

    /// RBAC allows an administrator every verb, even one that the resource lacks.
    async fn refuse_if_unserved(&self, Permission { verb, object, subresource }: &Permission) -> Result<(), Problem> {
        let (verb, resource) = (verb.as_str(), &object.resource);
        // No cluster serves it, and looking for it would read the discovery anew each time.
        if resource::split(resource).1 == kubridge_model::pipeline::GROUP {
            return Ok(());
        }
        match self.served(resource).await {
            Ok(served) if subresource.is_none() && !served.supports(verb) => Err(Problem::invalid(text!(
                "Nobody can {verb} {resource}: the cluster does not offer it.",
                "集群不支持对 {resource} 执行 {verb}。"
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) async fn grant(&self, resource: &str, namespace: Option<&str>) -> Result<Grant, Problem> {
        let served = self.served(resource).await?;
        let collection = self.collection(resource, namespace.filter(|_| served.namespaced));
        let needs = async |verb| {
            let permission = Permission::new(verb, collection.clone());
            let refusal = || Problem::new(ProblemKind::Forbidden, permission.refusal());
            self.allows(&permission).await?.then_some(()).ok_or_else(refusal)
        };
        let (list, watch) = tokio::join!(needs(Verb::List), needs(Verb::Watch));
        list.and(watch).map(|()| Grant(collection))
    }

    async fn allows(&self, permission: &Permission) -> Result<bool, Problem> {
        let memo = {
            let mut reviews = self.cluster.reviews.0.lock();
            if reviews.len() >= REMEMBERED {
                reviews.retain(|_, memo| memo.age().is_none_or(|age| age < ALLOWED_LIFETIME));
            }
            reviews.entry((self.principal.clone(), permission.clone())).or_default().clone()
        };
        let fresh = |allowed: &bool, age| age < if *allowed { ALLOWED_LIFETIME } else { REFUSED_LIFETIME };
        let settled = memo.get(fresh, review(self.clone(), permission.clone())).await;
        let standing = settled.last_good.filter(|(_, at)| at.elapsed() < OUTAGE_GRACE);
        settled.result.or_else(|problem| {
            // A refusal to impersonate is an answer, and no outage.
            standing.filter(|_| problem.kind != ProblemKind::Forbidden).map(|(allowed, _)| allowed).ok_or(problem)
        })
    }
}

async fn review(asker: Connection, Permission { verb, object, subresource }: Permission) -> Result<bool, Problem> {
    let (plural, group) = resource::split(&object.resource);
    // A request about a Namespace counts as one inside it.
    let namespace = if object.resource == "namespaces" { Some(&object.name) } else { object.namespace.as_ref() };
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
    Ok(asker.cluster.ask_as::<Value>(&asker.principal, request).await?.flag("status.allowed"))
}
