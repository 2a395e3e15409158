//! An action on one or several objects, as an operation.

use std::sync::Arc;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::base::text::Text;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kube::access::Permission;
use kubridge_model::kube::failure::is_loss_of_access;
use kubridge_model::operations::{ItemState, MAX_ITEMS, OperationQuery, storable};
use kubridge_model::text;
use serde_json::json;

use super::run::{prepare, send};
use crate::operations::{self, Halt, NewItem, NewOperation, Run, Starter};
use crate::{Console, Principal};

const AT_ONCE: usize = 3;

type Plan = Vec<(Target, ActionRequest)>;
/// A success may come with a remark.
type Outcome = Result<Option<Text>, Error>;

pub(crate) async fn start(starter: Starter, plan: Plan) -> Result<bool, Error> {
    let (new, is_shared) = (describe(&plan)?, starter.principal.user().is_some());
    let work = move |run: Arc<Run>| async move {
        let needed =
            plan.iter().filter(|_| plan.len() > 1).flat_map(|(target, request)| rights(target, request, is_shared));
        let held = run.held(needed.collect()).await;
        let step = async |position: usize| {
            let (target, request) = &plan[position];
            let had_right = rights(target, request, is_shared).all(|right| held.contains(&right));
            match attempt(&run, position, target, request).await? {
                Err(error) if had_right && is_loss_of_access(&error) => Err(error.into()),
                _ => Ok(()),
            }
        };
        run.each((0..plan.len()).map(step).collect(), AT_ONCE).await
    };
    starter.start(new, work).await
}

/// Waits for the result. A repeated request gets that of the first.
pub async fn run_once(starter: Starter, target: Target, request: ActionRequest) -> Outcome {
    let (new, (tell, told)) = (describe(&[(target.clone(), request.clone())])?, tokio::sync::oneshot::channel());
    let work = async move |run: Arc<Run>| {
        let attempted = attempt(&run, 0, &target, &request).await;
        let _ = tell.send(attempted.clone().map_err(|halt| halt.error).flatten());
        attempted.map(drop)
    };
    if starter.clone().start(new, work).await? {
        return told.await.map_err(Error::internal)?;
    }
    let query = OperationQuery { id: starter.id, page: 0, size: 1 };
    let mut details = operations::follow(&starter.console, &starter.principal, query).boxed();
    while let Some(detail) = details.next().await.transpose()? {
        if let (false, Some(item)) = (detail.operation.is_running(), detail.items.first()) {
            let why =
                || item.note.clone().or(detail.operation.note.clone()).unwrap_or_else(|| detail.operation.tally());
            return if item.state == ItemState::Done {
                Ok(item.note.clone())
            } else {
                Err(Error::new(ErrorKind::Conflict, why()))
            };
        }
    }
    Err(Error::internal("the operation's records have closed"))
}

/// Sends the failed and unsent items of one's own action again, and gives the id of that operation.
pub async fn retry(console: &Console, principal: &Principal, id: &str) -> Result<String, Error> {
    let query = OperationQuery { id: id.to_owned(), page: 0, size: 1 };
    let detail = operations::detail(&console.operations, &operations::viewer(principal), &query).await?;
    if let Some(retry) = detail.retried_as {
        return Ok(retry);
    }
    let refusal =
        || Error::invalid(text!("This operation has nothing that you can retry.", "此操作没有您可以重试的内容。"));
    let mut items = console.operations.items(&detail.operation, 0, MAX_ITEMS).await?;
    items.retain(|(item, _)| item.state.may_be_retried());
    items.sort_by_key(|(item, _)| item.position);
    let plan = items.into_iter().map(|(item, request)| Some((item.target, serde_json::from_value(request).ok()?)));
    let plan = plan.collect::<Option<_>>().filter(|_| detail.may_be_retried).ok_or_else(refusal)?;
    let id = operations::retry_id(id);
    start(Starter { console: console.clone(), principal: principal.clone(), id: id.clone() }, plan).await.map(|_| id)
}

fn describe(plan: &[(Target, ActionRequest)]) -> Result<NewOperation, Error> {
    let kind = plan.first().map_or("", |(_, request)| request.audit_code());
    if plan.iter().any(|(_, request)| request.audit_code() != kind) {
        return Err(Error::invalid(text!("An operation has one action.", "一个操作只能包含一种动作。")));
    }
    let items = plan.iter().map(|(target, request)| NewItem { target: target.clone(), request: json!(request) });
    Ok(NewOperation::of(kind, items.collect()))
}

/// To do it to any such object of the namespace.
fn rights(target: &Target, request: &ActionRequest, is_shared: bool) -> impl Iterator<Item = Permission> + use<> {
    let any = ObjectRef { name: String::new(), ..target.object.clone() };
    request.action().rights(&any, is_shared).into_groups().into_iter().filter_map(|either| either.into_iter().next())
}

/// Makes and records one write.
async fn attempt(run: &Run, position: usize, target: &Target, request: &ActionRequest) -> Result<Outcome, Halt> {
    let connection = run.connect(&target.object.cluster).await?;
    let write = match run.unless_halted(prepare(&connection, target, request)).await? {
        Ok(write) => write,
        Err(error) => return run.record(position, ItemState::Failed, error.message.clone()).await.map(|()| Err(error)),
    };
    run.begin(position).await?;
    let outcome = send(&connection, target, request, &write).await;
    let (state, note) = match &outcome {
        Ok(remark) => (ItemState::Done, remark.clone()),
        Err(error) => (ItemState::after(error), Some(storable::refusal(error, &write.body))),
    };
    // Whoever waits for a write that was made must not hear that it failed.
    let _ = run.record(position, state, note).await.map_err(|halt| run.halt(halt));
    Ok(outcome)
}
