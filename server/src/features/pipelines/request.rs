//! Reading a pipeline's request. The errors are in English, for a build log.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode};
use jiff::SignedDuration;
use kubridge_backend::features::pipelines::PipelineRequest;
use kubridge_model::base::encoding::decode;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::pipelines;
use kubridge_model::features::pipelines::PipelineAction;
use kubridge_model::features::rollouts::Workload;
use serde_json::{Map, Value};

use super::reply::Reply;
use crate::guard::header_text;

const MAX_BODY_BYTES: usize = 64 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_WAIT: Duration = Duration::from_secs(5 * 60);
const MAX_WAIT: Duration = Duration::from_secs(60 * 60);

pub fn access_key(headers: &HeaderMap) -> Result<&str, Reply> {
    let bearer = header_text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    header_text(headers, "kb-access-key").filter(|key| !key.is_empty()).or(bearer).ok_or_else(|| {
        let advice = "The access key is missing. Send it as `Kb-Access-Key: <key>.<secret>`, or as a Bearer token.";
        Reply::failure(StatusCode::UNAUTHORIZED, advice)
    })
}

pub async fn body(body: Body) -> Result<Bytes, Reply> {
    let body = tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body.map_err(|_| Reply::failure(StatusCode::REQUEST_TIMEOUT, "The body did not arrive in time."))?;
    body.map_err(|_| Reply::failure(StatusCode::PAYLOAD_TOO_LARGE, "The body is over 64 KiB, or was cut off."))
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

fn workload(given: &str) -> Result<Workload, String> {
    let named = |workload: &Workload| {
        let plural = pipelines::kind(*workload);
        [plural, plural.trim_end_matches('s'), workload.resource()].iter().any(|name| name.eq_ignore_ascii_case(given))
    };
    let found = Workload::ALL.into_iter().find(named);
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
    use axum::response::IntoResponse;
    use tokio::time::Instant;

    use super::*;

    const BODY: &str = r#"{"cluster":"prod","kind":"daemonsets","namespace":"shop","name":"web","images":{"a":"a:2"}}"#;

    fn update(query: &str, body: &str) -> Result<(PipelineRequest, Option<Duration>), String> {
        read(PipelineAction::UpdateImageTag, query, body.as_bytes())
    }

    #[tokio::test(start_paused = true)]
    async fn a_body_that_does_not_end_is_given_up() {
        let (endless, began) = (futures::stream::pending::<std::io::Result<Bytes>>(), Instant::now());
        let reply = body(Body::from_stream(endless)).await.into_response();
        assert_eq!((reply.status(), began.elapsed()), (StatusCode::REQUEST_TIMEOUT, BODY_TIMEOUT));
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
