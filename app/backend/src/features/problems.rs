//! The problems of a cluster, for its pages, lists and pipelines.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::cache::analysis::Scope;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::detail::Section;
use kubridge_model::features::problems::report::{Diagnose, is_diagnosed};
use kubridge_model::features::problems::used_by::{self, UsedBy};
use kubridge_model::features::problems::{LogSource, ObjectProblems, Problems, ProblemsQuery, Readers, view};

use crate::analysis::Answer;
use crate::features::containers::logs;
use crate::{Connect, Connection, analysis, cache, detail};

/// How long a mere count waits for the page's own rows to arrive first, and how often it looks.
const COUNT_PATIENCE: Duration = Duration::from_secs(60);
const COUNT_PACE: Duration = Duration::from_millis(300);
const LOG_LINES: usize = 8;

pub(crate) type Diagnosed = Answer<Diagnose>;

pub(crate) fn follow_scope(connection: Connection, scope: Scope) -> BoxStream<'static, Diagnosed> {
    analysis::follow(connection, Diagnose(scope)).boxed()
}

pub fn follow(
    query: ProblemsQuery,
    connect: Connect<'_>,
) -> Result<impl Stream<Item = Result<Problems, Error>> + Send + use<>, Error> {
    let follow = |connection, scope| match query.size {
        0 => follow_in_background(connection, scope).boxed(),
        _ => follow_scope(connection, scope),
    };
    let answers = analysis::across(&query.clusters, &query.namespaces, connect, follow)?;
    Ok(answers.map(move |sources| view::page(&query, &sources)))
}

/// Lets the first lists that are under way finish, so that the page itself is not slowed down.
fn follow_in_background(connection: Connection, scope: Scope) -> impl Stream<Item = Diagnosed> + Send {
    let begin = async move {
        let quiet = async {
            while !analysis::is_running(&connection, &Diagnose(scope.clone())) {
                tokio::time::sleep(COUNT_PACE).await;
                if !cache::is_syncing(&connection) {
                    break;
                }
            }
        };
        _ = tokio::time::timeout(COUNT_PATIENCE, quiet).await;
        follow_scope(connection, scope)
    };
    futures::stream::once(begin).flatten()
}

pub fn follow_object(
    connection: Connection,
    target: Target,
) -> impl Stream<Item = Result<ObjectProblems, Error>> + Send {
    if !is_diagnosed(&target.object.resource) {
        return futures::stream::iter([Ok(ObjectProblems::default())]).boxed();
    }
    let answers = follow_scope(connection, Scope::around(target.object.namespace.as_deref()));
    answers.map(move |answer| Ok(view::of_object(&target, &answer?))).boxed()
}

/// For the rows of a list or of the home page. While nothing can be said, there are none.
pub(crate) fn follow_verdicts(connection: Connection, scope: Scope) -> BoxStream<'static, Arc<Verdicts>> {
    let none = Arc::<Verdicts>::default();
    follow_in_background(connection, scope)
        .map(move |answer| answer.map_or_else(|_| none.clone(), |outcome| outcome.report.verdicts.clone()))
        .boxed()
}

/// A list of one resource, in one namespace or in all.
pub(crate) fn follow_list_verdicts(
    connection: Connection,
    resource: String,
    namespace: Option<String>,
) -> BoxStream<'static, Arc<Verdicts>> {
    let answers = async_stream::stream! {
        let served = connection.served(&resource).await;
        let scope = match (served.map(|served| served.namespaced), namespace) {
            _ if !is_diagnosed(&resource) => None,
            (Ok(false), _) => Some(Scope::ClusterObjects),
            (_, namespace) => Some(namespace.map_or(Scope::Everything, Scope::Namespace)),
        };
        if scope.as_ref().is_none_or(|scope| !analysis::is_running(&connection, &Diagnose(scope.clone()))) {
            yield Arc::default();
        }
        for await verdicts in futures::stream::iter(scope).flat_map(|scope| follow_verdicts(connection.clone(), scope)) {
            yield verdicts;
        }
    };
    answers.boxed()
}

/// The sections of a ConfigMap, a Secret, a volume claim or a service account.
pub(crate) fn follow_used_sections(
    connection: Connection,
    object: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let users = follow_users(connection.clone(), object.clone());
    detail::follow_sections_with(connection, object, users, |_, users| Some(used_by::section(users?.as_ref().ok()?)))
}

pub(crate) fn follow_readers(
    connection: Connection,
    object: ObjectRef,
) -> impl Stream<Item = Result<Readers, Error>> + Send {
    follow_users(connection, object).map(|users| Ok(used_by::readers(&users?)))
}

fn follow_users(connection: Connection, object: ObjectRef) -> impl Stream<Item = Answer<UsedBy>> + Send {
    let ObjectRef { resource, name, namespace, .. } = object;
    analysis::follow(connection, UsedBy { scope: Scope::around(namespace.as_deref()), resource, name })
}

/// With the user's own rights.
pub async fn last_log_lines(connection: &Connection, source: &LogSource) -> Result<String, Error> {
    logs::tail(connection, &source.container, source.previous, LOG_LINES).await
}
