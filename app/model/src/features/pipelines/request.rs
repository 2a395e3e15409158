//! Reading a pipeline's query and body. The errors are in English, for a build log.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::SignedDuration;
use serde_json::{Map, Value};

use super::PipelineAction;
use crate::base::encoding::decode;
use crate::base::resource::ObjectRef;
use crate::features::rollouts::WorkloadKind;

const DEFAULT_WAIT: Duration = Duration::from_secs(5 * 60);
const MAX_WAIT: Duration = Duration::from_secs(60 * 60);

#[derive(Debug)]
pub struct PipelineRequest {
    pub action: PipelineAction,
    pub workload: ObjectRef,
    /// For an update alone.
    pub images: BTreeMap<String, String>,
    pub dry_run: bool,
}

/// The call, and how long to wait for its rollout. The body is JSON whatever its `Content-Type` says.
pub fn read(action: PipelineAction, query: &str, body: &[u8]) -> Result<(PipelineRequest, Option<Duration>), String> {
    let (mut dry_run, mut wait) = (false, None);
    // A dry run that was misspelt must not become a real one.
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        match (key.as_ref(), value.trim()) {
            ("dryRun", "All") => dry_run = true,
            ("dryRun", "") => {}
            ("dryRun", other) => return Err(format!("dryRun must be All, and is {other:?}.")),
            ("wait", given) => wait = wait_time(given)?,
            (other, _) => return Err(format!("The parameter {other:?} is unknown. There are dryRun=All and wait.")),
        }
    }
    let body = decode(body).map_err(|why| format!("The body: {}", why.en))?;
    let fields: Map<String, Value> =
        serde_json::from_str(&body).map_err(|cause| format!("The body is not a JSON object: {cause}."))?;
    if let Some(misplaced) = ["dryRun", "wait"].into_iter().find(|name| fields.contains_key(*name)) {
        return Err(format!("{misplaced} belongs in the URL, as in ?dryRun=All or ?wait=5m, and not in the body."));
    }
    let text = |name: &str| {
        let given = fields.get(name).and_then(Value::as_str).map(str::trim).filter(|given| !given.is_empty());
        given.map(str::to_owned).ok_or_else(|| format!("The body needs {name:?}, as a string that is not empty."))
    };
    let workload = ObjectRef {
        cluster: text("cluster")?,
        resource: workload(&text("kind")?)?.resource().to_owned(),
        namespace: Some(text("namespace")?),
        name: text("name")?,
    };
    let images = match action {
        PipelineAction::RestartWorkload => BTreeMap::new(),
        PipelineAction::UpdateImageTag => {
            let given = serde_json::from_value(fields.get("images").cloned().unwrap_or_default()).ok();
            given.filter(|images: &BTreeMap<_, _>| !images.is_empty()).ok_or(
                r#"The body needs "images", from prefixes of old images to whole new ones, as in {"nginx":"nginx:1.27"}."#,
            )?
        }
    };
    Ok((PipelineRequest { action, workload, images, dry_run }, wait))
}

fn workload(given: &str) -> Result<WorkloadKind, String> {
    let named = |workload: &WorkloadKind| {
        let plural = super::kind(*workload);
        [plural, plural.trim_end_matches('s'), workload.resource()].iter().any(|name| name.eq_ignore_ascii_case(given))
    };
    let found = WorkloadKind::ALL.into_iter().find(named);
    found.ok_or_else(|| format!("kind must be deployments, statefulsets or daemonsets, and is {given:?}."))
}

fn wait_time(given: &str) -> Result<Option<Duration>, String> {
    let span = match given {
        "" | "true" => Some(DEFAULT_WAIT),
        "false" => Some(Duration::ZERO),
        _ => given
            .parse()
            .map(Duration::from_secs)
            .ok()
            .or_else(|| given.parse::<SignedDuration>().ok()?.try_into().ok()),
    };
    let span = span.filter(|span| *span <= MAX_WAIT);
    let span =
        span.ok_or_else(|| format!("wait must be a time of up to 1h, such as 90, 90s or 5m, and is {given:?}."))?;
    Ok(Some(span).filter(|span| !span.is_zero()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = r#"{"cluster":"prod","kind":"daemonsets","namespace":"shop","name":"web","images":{"a":"a:2"}}"#;

    fn update(query: &str, body: &str) -> Result<(PipelineRequest, Option<Duration>), String> {
        read(PipelineAction::UpdateImageTag, query, body.as_bytes())
    }

    #[test]
    fn a_call_is_read_as_people_write_it() {
        let saved = format!("\u{feff}{}\r\n", BODY.replace("daemonsets", "DaemonSet").replace("web", " web "));
        let (call, wait) = update("dryRun=All", &saved).unwrap();
        assert_eq!((&*call.workload.resource, &*call.workload.name), ("daemonsets.apps", "web"));
        assert_eq!((call.dry_run, wait), (true, None));
        for (query, seconds) in [("wait", 300), ("wait=true", 300), ("wait=90", 90), ("wait=1m30s", 90), ("wait=0", 0)]
        {
            assert_eq!(update(query, BODY).unwrap().1.unwrap_or_default().as_secs(), seconds, "{query}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (query, body, cause) in [
            ("dryrun=All", BODY, "\"dryrun\" is unknown"),
            ("dryRun=true", BODY, "must be All"),
            ("wait=2h", BODY, "up to 1h"),
            ("wait=-5s", BODY, "up to 1h"),
            ("", "", "not a JSON object"),
            ("", "[]", "not a JSON object"),
            ("", &BODY[..30], "line 1 column 30"),
            ("", &BODY.replace("\"shop\"", "7"), "needs \"namespace\""),
            ("", &BODY.replace("daemonsets", "pods"), "and is \"pods\""),
            ("", &BODY.replace("\"a\":\"a:2\"", ""), "needs \"images\""),
            ("", &BODY.replace("\"a:2\"", "2"), "needs \"images\""),
            ("", &BODY.replace("{\"cluster", "{\"dryRun\":true,\"cluster"), "belongs in the URL"),
        ] {
            let said = update(query, body).unwrap_err();
            assert!(said.contains(cause), "{query} {body}: {said}");
        }
    }
}
