//! One connection to a port, and one HTTP request on it.

use std::time::{Duration, Instant};

use bytes::Bytes;
use http::header::{ACCEPT, CONNECTION, HOST, USER_AGENT};
use http::{Request, Response};
use http_body_util::{BodyExt, Empty};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::network::ports::{HttpReply, PortOutcome, PortRef, PortTest};
use kubridge_model::text;
use tokio::io::DuplexStream;
use tokio::time::timeout;

use super::resolve::{audit_entry, require_rights, resolve};
use crate::Connection;
use crate::cluster::Intent;
use crate::cluster::port_forward::Tunnel;

/// The node tells of a refusal, and says nothing of a success. It connects within the pod, which takes no time.
const REFUSAL_WAIT: Duration = Duration::from_secs(2);
const ANSWER_SECONDS: u64 = 10;
const BODY_WAIT: Duration = Duration::from_secs(2);
const BODY_BYTES: usize = 4096;
const HEAD_BYTES: usize = 64 << 10;

/// With a `path` it sends a GET, and without one nothing. The audit log is not told the path, which can hold a token.
pub async fn test_port(connection: &Connection, to: &PortRef, path: Option<&str>) -> Result<PortTest, Error> {
    let request = path.map(|path| request(path, to)).transpose()?;
    let opening = connection.gate(Intent::Write(audit_entry("test-port", to)), async |permit| {
        require_rights(connection, to).await?;
        let reached = resolve(connection, to, None).await?;
        Ok((permit.port_forward(&reached.pod, reached.port).await?, reached))
    });
    let (tunnel, reached) = opening.await?;
    let outcome = match talk(tunnel, request).await {
        Err(error) if error.kind == ErrorKind::Refused => PortOutcome::Refused(error.detail.unwrap_or_default()),
        other => other?,
    };
    Ok(PortTest { reached, outcome })
}

fn request(typed: &str, to: &PortRef) -> Result<Request<Empty<Bytes>>, Error> {
    let host = format!("localhost:{}", to.port);
    let path = typed.trim();
    let url = url::Url::parse(&format!("http://{host}/{}", path.strip_prefix('/').unwrap_or(path)));
    let url = url.ok().filter(|_| !path.split('?').next().unwrap_or_default().contains("://"));
    let request = url.and_then(|url| {
        let request = Request::get(&url[url::Position::BeforePath..url::Position::AfterQuery]).header(HOST, host);
        request.header(USER_AGENT, "kubridge").header(ACCEPT, "*/*").header(CONNECTION, "close").body(Empty::new()).ok()
    });
    request.ok_or_else(|| Error::invalid(text!("Give only a path, such as /healthz.", "请只填写路径，例如 /healthz。")))
}

async fn talk(tunnel: Tunnel, request: Option<Request<Empty<Bytes>>>) -> Result<PortOutcome, Error> {
    let (near, far) = tokio::io::duplex(HEAD_BYTES);
    let mut relay = std::pin::pin!(tunnel.relay(far));
    let mut asking = std::pin::pin!(async {
        let Some(request) = request else {
            let _open = near;
            tokio::time::sleep(REFUSAL_WAIT).await;
            return PortOutcome::Open(None);
        };
        ask(near, request).await
    });
    tokio::select! {
        biased;
        ended = &mut relay => match ended {
            Ok(()) => Ok(asking.await),
            Err(error) if error.kind == ErrorKind::Refused => Err(error),
            // A server may reset the connection once it has answered.
            Err(error) => Some(asking.await).filter(|outcome| matches!(outcome, PortOutcome::Http(_))).ok_or(error),
        },
        outcome = &mut asking => Ok(outcome),
    }
}

async fn ask(stream: DuplexStream, request: Request<Empty<Bytes>>) -> PortOutcome {
    let began = Instant::now();
    let exchange = async {
        let mut client = hyper::client::conn::http1::Builder::new();
        let (mut sender, driver) = client.max_buf_size(HEAD_BYTES).handshake(TokioIo::new(stream)).await?;
        tokio::spawn(driver);
        sender.send_request(request).await
    };
    PortOutcome::Open(Some(match timeout(Duration::from_secs(ANSWER_SECONDS), exchange).await {
        Ok(Ok(response)) => return PortOutcome::Http(read(response, began.elapsed()).await),
        Ok(Err(error)) if error.is_incomplete_message() => text!(
            "It closed the connection without an answer. It may expect TLS, or another protocol.",
            "对方未作应答就关闭了连接。它可能需要 TLS 或其他协议。"
        ),
        Ok(Err(_)) => text!(
            "Its answer is not HTTP/1. It may expect TLS, or another protocol.",
            "对方的应答不是 HTTP/1。它可能需要 TLS 或其他协议。"
        ),
        Err(_) => text!("It did not answer within {ANSWER_SECONDS} s.", "对方在 {ANSWER_SECONDS} 秒内没有应答。"),
    }))
}

async fn read(response: Response<Incoming>, taken: Duration) -> HttpReply {
    let ((head, mut body), mut start) = (response.into_parts(), Vec::new());
    let to_the_end = async {
        while start.len() <= BODY_BYTES {
            match body.frame().await {
                Some(Ok(frame)) => start.extend(frame.into_data().unwrap_or_default()),
                end => return end.is_none(),
            }
        }
        false
    };
    let is_cut = timeout(BODY_WAIT, to_the_end).await != Ok(true);
    start.truncate(BODY_BYTES);
    let lines =
        head.headers.iter().map(|(name, value)| format!("{name}: {}", String::from_utf8_lossy(value.as_bytes())));
    HttpReply {
        status: head.status.as_u16(),
        reason: head.status.canonical_reason().unwrap_or_default().to_owned(),
        milliseconds: taken.as_millis() as u64,
        headers: lines.collect::<Vec<_>>().join("\n"),
        body: String::from_utf8_lossy(&start).into_owned(),
        is_cut,
    }
}

#[test]
fn a_typed_path_stays_one_path() {
    let to = PortRef { object: Default::default(), port: 80 };
    let sent = |typed| request(typed, &to).map(|request| request.uri().to_string()).ok();
    for (typed, path) in [
        ("", "/"),
        (" healthz ", "/healthz"),
        ("/a b?q=中#end", "/a%20b?q=%E4%B8%AD"),
        ("/x HTTP/1.1\r\nHost: y", "/x%20HTTP/1.1Host:%20y"),
        ("/go?to=http://a", "/go?to=http://a"),
    ] {
        assert_eq!(sent(typed).as_deref(), Some(path));
    }
    assert_eq!(sent("http://other/"), None);
}
