//! Taking the key and the body from a pipeline's HTTP request.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode};

use super::reply::Reply;
use crate::guard::header_text;

const MAX_BODY_BYTES: usize = 64 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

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

#[cfg(test)]
mod tests {
    use axum::response::IntoResponse;
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_body_that_does_not_end_is_given_up() {
        let (endless, began) = (futures::stream::pending::<std::io::Result<Bytes>>(), Instant::now());
        let reply = body(Body::from_stream(endless)).await.into_response();
        assert_eq!((reply.status(), began.elapsed()), (StatusCode::REQUEST_TIMEOUT, BODY_TIMEOUT));
    }
}
