//! Tries one step of an import as a dry run, and says what it will do.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::manifests::plan;
use kubridge_model::features::manifests::write::fingerprint;
use kubridge_model::features::manifests::{Effect, Step, apply};
use kubridge_model::kube::last_applied::without_record;
use kubridge_model::kube::views::Object;
use kubridge_model::review::findings;
use kubridge_model::review::secret;
use kubridge_model::review::sides::hides;
use kubridge_model::review::target::version;
use serde_json::Value;

use super::apply::{applied, patch, post, read_in};
use crate::Connection;
use crate::review::{REPLAYS, Run, compared, sides};

/// The step with what its dry run showed, and the cluster's refusal if there was one.
pub(super) async fn try_step(
    connection: &Connection,
    mut step: Step,
    reveal: bool,
) -> Result<(Step, Option<Error>), Error> {
    let hidden = hides(&step.write.object, reveal);
    if step.effect.writes() {
        step.sides = Some(sides(None, &without_record(step.write.manifest.clone()), hidden).await?);
    }
    let tried = match step.effect {
        Effect::Create => try_now(connection, &mut step, hidden).await,
        // The manifest's version is not served yet, but the object may exist in another.
        Effect::CreateLater => match connection.get(&step.write.object).await {
            Ok(live) => {
                step.effect = Effect::ChangeLater;
                predict(connection, &mut step, &live).await.map(drop)
            }
            Err(_) => Ok(()),
        },
        _ => Ok(()),
    };
    match tried {
        Err(error) if matches!(error.kind, ErrorKind::ReadOnly | ErrorKind::Credentials) => Err(error),
        other => Ok((step, other.err())),
    }
}

async fn try_now(connection: &Connection, step: &mut Step, hidden: bool) -> Result<(), Error> {
    let mut replays = 0;
    let before = loop {
        let live = match read_in(connection, &step.write.object, version(&step.write.manifest)).await {
            Ok(live) => live,
            Err(error) if error.kind == ErrorKind::Unreachable => return Err(error),
            // Whoever may not read, or gave no name, may still create.
            Err(_) => break try_create(connection, step).await.map(|()| Value::Null)?,
        };
        match try_change(connection, step, &live, hidden).await {
            Err(error) if error.kind == ErrorKind::Conflict && replays < REPLAYS => replays += 1,
            other => break other.map(|()| live)?,
        }
    };
    if secret::is_secret(&step.write.manifest) {
        step.findings.extend(secret::turned_binary(&before, &step.write.manifest));
    }
    Ok(())
}

async fn try_create(connection: &Connection, step: &mut Step) -> Result<(), Error> {
    (step.write.seen, step.removed) = (None, Vec::new());
    step.notices.extend(plan::owner_warning(Object::of(&step.write.manifest)));
    step.findings.extend(findings::of_warnings(&post(connection, &step.write, Run::Dry).await?.warnings));
    Ok(())
}

/// What can be told without a dry run, which is all that is known of a step that must wait for an earlier one.
async fn predict(connection: &Connection, step: &mut Step, live: &Value) -> Result<Value, Error> {
    step.write.seen = Some(fingerprint(live));
    let next = applied(connection, &step.write, live).await?;
    let [before, after] = plan::visible(live, &next);
    step.removed = apply::removed(&before, &after);
    Ok(next)
}

async fn try_change(connection: &Connection, step: &mut Step, live: &Value, hidden: bool) -> Result<(), Error> {
    let next = predict(connection, step, live).await?;
    let result = if next == *live {
        next
    } else {
        let reply = patch(connection, &step.write, live, &next, Run::Dry).await?;
        step.findings.extend(findings::of_warnings(&reply.warnings));
        reply.body
    };
    if let Some([before, after]) = plan::classify_change(step, live, &result) {
        step.sides = Some(compared(Some(before), after, hidden).await?);
    }
    Ok(())
}
