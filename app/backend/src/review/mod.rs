//! The write path: a change is replayed on the fresh object, tried as a strict dry run, shown, and then written.

mod attempt;
mod autoscalers;
mod concealed;

use kubridge_model::base::error::{Error, ErrorKind, changed_meanwhile};
use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::views::Scalable;
use kubridge_model::review::findings;
use kubridge_model::review::redact::without_managed_fields;
use kubridge_model::review::sides::{describe_conflict, hides, write_sides};
use kubridge_model::review::target::{self, named, normalize};
use kubridge_model::review::{
    Change, Conflict, Diff, EditableObject, Notice, ObjectYaml, Proposal, Review, editable, merge, notices,
    pod_warnings, secret, with_server_fields,
};
use kubridge_model::yaml;
use serde_json::Value;

use self::attempt::{Attempt, WriteResult, attempt, edit_verb};
pub(crate) use self::attempt::{REPLAYS, Run, send_strict};
pub(crate) use self::autoscalers::autoscaler_notices;
use crate::Connection;
use crate::base::pool;

pub async fn open_for_edit(connection: &Connection, object: &ObjectRef) -> Result<EditableObject, Error> {
    let (found, verb) = tokio::join!(connection.get(object), edit_verb(connection, object));
    let may_edit = verb.map_or_else(|error| Verdict::Refused(error.message), |_| Verdict::Allowed);
    let view_only = kubridge_model::kinds::kind(&object.resource).view_only;
    let may_edit = view_only.map_or(may_edit, |why| Verdict::Refused(why.into()));
    Ok(EditableObject { object: without_managed_fields(found?), may_edit })
}

/// The same, with placeholders for a Secret's values.
pub async fn open_for_form(connection: &Connection, object: &ObjectRef) -> Result<EditableObject, Error> {
    let mut opened = open_for_edit(connection, object).await?;
    if hides(object, false) {
        opened.object = concealed::conceal(connection, opened.object).await?;
    }
    Ok(opened)
}

pub async fn show_yaml(connection: &Connection, object: &ObjectRef, reveal: bool) -> Result<ObjectYaml, Error> {
    let EditableObject { object: found, may_edit } = open_for_edit(connection, object).await?;
    let hidden = hides(object, reveal);
    pool::run_blocking(move || {
        let shown = if hidden { secret::hide(&found) } else { found };
        Ok(ObjectYaml { text: yaml::write(&shown, pool::is_cancelled)?, object: (!hidden).then_some(shown), may_edit })
    })
    .await?
}

/// Writes nothing. A text that cannot be read is answered without asking the cluster.
pub async fn preview(
    connection: &Connection,
    Proposal { mut change, text, resolution, reveal, is_from_form }: Proposal,
) -> Result<Review, Error> {
    let mut review = Review::default();
    let mut typed = None;
    if let Some(text) = text {
        match pool::run_blocking(move || yaml::read_one(&text, pool::is_cancelled)).await? {
            Ok((document, warnings)) => {
                (change.draft, review.findings) = (document.value.clone(), warnings);
                typed = Some(document);
            }
            Err(error) => return Ok(Review { findings: vec![error], ..review }),
        }
    }
    let vault = concealed::restore(connection, &mut change).await?;
    let warnings = normalize(&mut change);
    if !is_from_form || typed.is_some() {
        review.findings.extend(warnings);
    }
    if let (Some(mut resolution), Some(original)) = (resolution, &change.original) {
        vault.iter().for_each(|vault| vault.restore(&mut resolution.live));
        change.draft = merge(original, &change.draft, &resolution.live, &resolution.yielded).object;
        change.original = Some(resolution.live);
    }

    let hidden = hides(&change.object, reveal);
    let served = connection.served(&change.object.resource).await?;
    review.findings.extend(target::resolve(&mut change, &served));
    let (before, after) = if review.findings.iter().any(Finding::is_error) {
        (change.original, change.draft)
    } else {
        let Attempt { live, next, outcome } = attempt(connection, &change, Run::Dry).await?;
        report_result(&mut review, &change.object, live.as_ref(), &next, outcome, hidden)?;
        review.findings.extend(pod_warnings::added(live.as_ref(), &next));
        let replicas = |object| Scalable::of(object).spec().replicas();
        if live.as_ref().is_some_and(|live| replicas(live) != replicas(&next)) {
            review
                .notices
                .extend(autoscaler_notices(connection, &change.object).await.into_iter().map(Notice::Warning));
        }
        let live = live.map(without_managed_fields);
        // The user's own text stands on the old original, and an open conflict must come up again.
        if typed.is_none() && review.conflict.is_none() {
            (change.original, change.draft) = (live.clone(), next.clone());
        }
        if let Some(original) = &change.original {
            change.draft = with_server_fields(editable(&change.draft), original);
        }
        review.change = Some(change);
        (live, next)
    };

    if typed.is_none() || review.conflict.is_some() {
        let sides = sides(before.as_ref(), &after, hidden).await?;
        let marked = (!review.findings.is_empty()).then(|| sides.after.clone());
        typed = pool::run_blocking(move || Some(yaml::read_one(&marked?, pool::is_cancelled).ok()?.0)).await?;
        review.sides = Some(sides);
    }
    if let Some(document) = typed {
        document.locate(&mut review.findings);
    }
    match vault.filter(|_| hidden) {
        Some(vault) => pool::run_blocking(move || vault.conceal_review(review)).await,
        None => Ok(review),
    }
}

/// An [`ErrorKind::Conflict`] means that the change must be reviewed again.
pub async fn commit(connection: &Connection, mut change: Change) -> Result<ObjectRef, Error> {
    concealed::restore(connection, &mut change).await?;
    normalize(&mut change);
    let served = connection.served(&change.object.resource).await?;
    if let Some(error) = target::resolve(&mut change, &served).into_iter().find(Finding::is_error) {
        return Err(Error::invalid(error.message));
    }
    match attempt(connection, &change, Run::Real).await?.outcome {
        WriteResult::Unchanged => Ok(change.object),
        WriteResult::Accepted(reply) => Ok(named(change.object, &reply.body)),
        WriteResult::Refused(error) => Err(findings::without_dump(error)),
        WriteResult::Clashes(_) => {
            Err(Error::new(ErrorKind::Conflict, changed_meanwhile(&change.object.qualified_name())))
        }
    }
}

fn report_result(
    review: &mut Review,
    object: &ObjectRef,
    live: Option<&Value>,
    next: &Value,
    outcome: WriteResult,
    hidden: bool,
) -> Result<(), Error> {
    match outcome {
        WriteResult::Unchanged => review.unchanged = true,
        WriteResult::Accepted(reply) => {
            review.findings.extend(findings::of_warnings(&reply.warnings));
            if let Some(live) = live {
                // The server fills its defaults back in, so removing one changes nothing.
                review.unchanged = editable(live) == editable(&reply.body);
                review.notices = notices(&object.resource, live, &reply.body);
            }
        }
        WriteResult::Refused(error) => review.findings.extend(findings::of_refusal(error, next)?),
        WriteResult::Clashes(clashes) => {
            let fields = clashes.into_iter().map(|clash| describe_conflict(clash, hidden)).collect::<Result<_, _>>()?;
            review.conflict = live.map(|live| Conflict { live: without_managed_fields(live.clone()), fields });
        }
    }
    Ok(())
}

pub(crate) async fn sides(before: Option<&Value>, after: &Value, hidden: bool) -> Result<Diff, Error> {
    compared(before.map(editable), editable(after), hidden).await
}

/// Two objects as YAML, with all the fields that they have.
pub(crate) async fn compared(before: Option<Value>, after: Value, hidden: bool) -> Result<Diff, Error> {
    pool::run_blocking(move || write_sides(before, after, hidden, pool::is_cancelled)).await?
}
