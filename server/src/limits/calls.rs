//! The checks in front of every server function: its size, and that it arrives for the first time.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use axum::body::{Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use kubridge_api::client::CALL_HEADER;
use kubridge_api::operations::REPEATABLE;
use kubridge_backend::base::pool;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;
use kubridge_model::yaml::json;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::refusal::Refusal;

/// Leaves room for the largest manifest, escaped as JSON.
const MAX_BYTES: usize = 40 << 20;
/// Several times what the largest object takes, of which a review carries three versions.
const MAX_PARSED_BYTES: usize = 128 << 20;
/// A shorter request cannot be heavy, so it is not measured.
const LIGHT_BYTES: usize = 32 << 10;
/// A request that takes more than this once it is parsed is heavy, and waits until fewer than four others are.
const HEAVY_BYTES: usize = 4 << 20;
static HEAVY: Semaphore = Semaphore::const_new(4);
const REMEMBERED: usize = 20_000;

/// The numbers that the latest calls had in their [`CALL_HEADER`].
#[derive(Default)]
pub struct RecentCalls(Mutex<(HashSet<u64>, VecDeque<u64>)>);

impl RecentCalls {
    fn is_new(&self, number: u64) -> bool {
        let (all, order) = &mut *self.0.lock();
        if !all.insert(number) {
            return false;
        }
        order.push_back(number);
        if order.len() > REMEMBERED {
            order.pop_front().map(|oldest| all.remove(&oldest));
        }
        true
    }
}

pub async fn check(
    State(recent): State<Arc<RecentCalls>>,
    request: Request,
    next: Next,
) -> Result<Response, (StatusCode, Refusal)> {
    let (head, body) = request.into_parts();
    if body.size_hint().lower() > MAX_BYTES as u64 {
        return Err(too_large());
    }
    // The one other failure is a broken connection, and then nobody reads the reply.
    let body = to_bytes(body, MAX_BYTES).await.map_err(|_| too_large())?;
    let number = head.headers.get(CALL_HEADER).and_then(|number| number.to_str().ok()?.parse().ok());
    let is_repeatable = REPEATABLE.iter().any(|endpoint| head.uri.path().ends_with(endpoint));
    if !is_repeatable && number.is_some_and(|number| !recent.is_new(number)) {
        let message = text!(
            "The connection broke after Kubridge got this request, so a change may or may not have been made. Check before you repeat it.",
            "Kubridge 收到请求后连接中断，无法确定修改是否已生效。请先确认再重试。"
        );
        return Err((StatusCode::CONFLICT, Refusal(Error::new(ErrorKind::Offline, message))));
    }
    let _permit = wait_if_heavy(body.clone()).await?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

async fn wait_if_heavy(body: Bytes) -> Result<Option<SemaphorePermit<'static>>, (StatusCode, Refusal)> {
    if body.len() <= LIGHT_BYTES {
        return Ok(None);
    }
    let parsed = pool::run_blocking(move || json::parsed_bytes(&body)).await;
    match parsed.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, Refusal(error)))? {
        ..=HEAVY_BYTES => Ok(None),
        parsed if parsed <= MAX_PARSED_BYTES => Ok(HEAVY.acquire().await.ok()),
        _ => {
            let most = MAX_PARSED_BYTES >> 20;
            let message = text!(
                "This request holds too many values: reading it would take more than {most} MiB.",
                "此请求包含的值过多，读取它需要超过 {most} MiB 的内存。"
            );
            Err((StatusCode::PAYLOAD_TOO_LARGE, Refusal(Error::invalid(message))))
        }
    }
}

fn too_large() -> (StatusCode, Refusal) {
    let most = MAX_BYTES >> 20;
    let message = text!("A request takes at most {most} MiB.", "一个请求最大为 {most} MiB。");
    (StatusCode::PAYLOAD_TOO_LARGE, Refusal(Error::invalid(message)))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[tokio::test]
    async fn heavy_requests_take_turns_and_one_that_expands_too_far_is_refused() {
        let maps = |count| wait_if_heavy(format!("[{}0]", r#"{"a":0},"#.repeat(count)).into());
        let mut held = Vec::new();
        for _ in 0..4 {
            held.push(maps(10_000).await.ok().flatten().unwrap());
        }
        assert_eq!(HEAVY.available_permits(), 0);
        assert!(matches!(maps(5000).await, Ok(None)));
        assert!(matches!(maps(200_000).await, Err((StatusCode::PAYLOAD_TOO_LARGE, _))));
        held.pop();
        assert!(matches!(maps(10_000).await, Ok(Some(_))));
    }

    fn sources(path: &Path) -> String {
        match path.read_dir() {
            Ok(folder) => folder.map(|entry| sources(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap(),
        }
    }

    /// A call without a number is let through, so nothing else would notice.
    #[test]
    fn every_server_function_names_the_client_that_numbers_its_calls() {
        let sources = sources(&Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../app/api/src"));
        let attributes: Vec<_> =
            sources.split("#[server").skip(1).map(|rest| rest.split_once(']').unwrap().0).collect();
        assert_eq!(attributes.len(), leptos::server_fn::axum::server_fn_paths().count());
        for attribute in attributes {
            assert!(attribute.contains("client = ApiClient"), "#[server{attribute}]");
        }
    }

    #[test]
    fn only_the_latest_calls_are_remembered() {
        let recent = RecentCalls::default();
        assert!((0..=REMEMBERED as u64).all(|number| recent.is_new(number)));
        assert!(!recent.is_new(1));
        assert!(recent.is_new(0));
    }
}
