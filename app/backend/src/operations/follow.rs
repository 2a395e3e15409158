//! The topics of operations.

use std::time::Duration;

use futures::Stream;
use kubridge_model::base::error::Error;
use kubridge_model::base::paging::clamp_page;
use kubridge_model::base::text::Text;
use kubridge_model::kinds::done_label;
use kubridge_model::operations::{
    ItemState, MAX_ITEMS, Operation, OperationDetail, OperationList, OperationQuery, OperationsQuery,
};

use crate::store::digest;
use crate::store::operations::{Operations, Viewer};
use crate::{Console, Principal};

const RECHECK: Duration = Duration::from_secs(2);
/// A longer answer is sent less often.
const PACE_AN_ITEM: Duration = Duration::from_micros(500);

pub(crate) fn viewer(principal: &Principal) -> Viewer {
    let name = principal.user().map(|user| user.name.clone()).unwrap_or_default();
    Viewer { name, sees_all: principal.require_administrator().is_ok() }
}

/// An operation is retried under this id, and so only once.
pub(crate) fn retry_id(id: &str) -> String {
    digest(&format!("retry of {id}")).chars().filter(char::is_ascii_alphanumeric).take(32).collect()
}

pub fn follow_list(
    console: &Console,
    principal: &Principal,
    query: OperationsQuery,
) -> impl Stream<Item = Result<OperationList, Error>> + Send + use<> {
    let is_only_running = query == OperationsQuery::Running;
    let viewer = Viewer { sees_all: viewer(principal).sees_all && !is_only_running, ..viewer(principal) };
    let has_running = |list: &OperationList| list.operations.iter().any(Operation::is_running);
    repeat(console.operations.clone(), viewer, is_only_running, has_running, move |records, viewer| {
        let query = query.clone();
        async move {
            let operations = match query {
                OperationsQuery::Page(page) => return records.page(&viewer, page).await,
                OperationsQuery::Running => records.running(&viewer).await?,
                OperationsQuery::About(uid) => records.about(&viewer, &uid).await?,
            };
            Ok(OperationList { page: 0, total: operations.len(), operations })
        }
    })
}

pub fn follow(
    console: &Console,
    principal: &Principal,
    query: OperationQuery,
) -> impl Stream<Item = Result<OperationDetail, Error>> + Send + use<> {
    let pace = PACE_AN_ITEM * query.size.min(MAX_ITEMS) as u32;
    let answers = repeat(
        console.operations.clone(),
        viewer(principal),
        false,
        |detail: &OperationDetail| detail.operation.is_running(),
        move |records, viewer| {
            let query = query.clone();
            async move { detail(&records, &viewer, &query).await }
        },
    );
    async_stream::stream! {
        for await answer in answers {
            yield answer;
            tokio::time::sleep(pace).await;
        }
    }
}

pub(crate) async fn detail(
    records: &Operations,
    viewer: &Viewer,
    query: &OperationQuery,
) -> Result<OperationDetail, Error> {
    let (operation, size) = (records.find(viewer, &query.id).await?, query.size.clamp(1, MAX_ITEMS));
    let page = clamp_page(query.page, operation.total(), size);
    let items = records.items(&operation, page * size, size).await?.into_iter().map(|(item, _)| item).collect();
    let done = done_label(&operation.kind).map(Text::from);
    let has_leftovers = ItemState::ALL.iter().any(|state| state.may_be_retried() && operation.count(*state) > 0);
    let is_retriable = done.is_some() && has_leftovers && !operation.is_running();
    let retried_as = if is_retriable { records.find(viewer, &retry_id(&operation.id)).await.ok() } else { None };
    let may_be_retried = is_retriable && operation.is_own && retried_as.is_none();
    let (options, retried_as) = (records.options(&operation).await?, retried_as.map(|retry| retry.id));
    Ok(OperationDetail { operation, items, page, done, options, may_be_retried, retried_as })
}

/// Reads again whenever something that the viewer may see can have changed.
fn repeat<T: Send, Reading: Future<Output = Result<T, Error>> + Send>(
    records: Operations,
    viewer: Viewer,
    is_only_running: bool,
    has_running: fn(&T) -> bool,
    read: impl Fn(Operations, Viewer) -> Reading + Send,
) -> impl Stream<Item = Result<T, Error>> + Send {
    let mut activity = records.activity();
    async_stream::stream! {
        loop {
            let last = activity.borrow_and_update().clone();
            let answer = read(records.clone(), viewer.clone()).await;
            let is_unsettled = answer.as_ref().map_or(true, has_running) || last.concerns(&viewer);
            yield answer;
            loop {
                tokio::select! {
                    changed = activity.changed() => if changed.is_err() { return },
                    // One that began and ended between two polls need not change the activity.
                    () = tokio::time::sleep(RECHECK), if is_unsettled => {}
                }
                let now = activity.borrow();
                if is_unsettled || now.concerns(&viewer) || (now.latest != last.latest && !is_only_running) {
                    break;
                }
            }
        }
    }
}
