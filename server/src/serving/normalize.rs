//! Gives a request the same shape however it came, so that no check has to know about HTTP/2 or TLS.
//!
//! It has a `Host` header, a URI that is only a path and a query, and one `Cookie` header. Over our own TLS it has
//! `X-Forwarded-Proto: https`, as it would behind a TLS proxy. An IPv4 peer has an IPv4 address, on any socket.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{COOKIE, HOST};
use axum::http::{HeaderValue, Uri};

pub async fn request(State(encrypted): State<bool>, mut request: Request) -> Request {
    if let Some(ConnectInfo(peer)) = request.extensions_mut().get_mut::<ConnectInfo<SocketAddr>>() {
        peer.set_ip(peer.ip().to_canonical());
    }
    let uri = request.uri().clone();
    if let Some(host) = uri.authority().and_then(|authority| HeaderValue::from_str(authority.as_str()).ok()) {
        request.headers_mut().insert(HOST, host);
        *request.uri_mut() = uri.path_and_query().cloned().map(Uri::from).unwrap_or_default();
    }
    let headers = request.headers_mut();
    let crumbs: Vec<_> = headers.get_all(COOKIE).iter().map(HeaderValue::as_bytes).collect();
    if crumbs.len() > 1
        && let Ok(joined) = HeaderValue::from_bytes(&crumbs.join(&b"; "[..]))
    {
        headers.insert(COOKIE, joined);
    }
    if encrypted {
        headers.insert("x-forwarded-proto", HeaderValue::from_static("https"));
    }
    request
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_request_over_http2_looks_like_one_from_a_tls_proxy() {
        let sent = Request::get("https://ops.example.test:8443/a?b=c").header(COOKIE, "a=1").header(COOKIE, "b=2");
        let sent = sent.extension(ConnectInfo("[::ffff:192.0.2.1]:9".parse::<SocketAddr>().unwrap()));
        let seen = request(State(true), sent.header("x-forwarded-proto", "http").body(().into()).unwrap()).await;
        assert_eq!(seen.uri().to_string(), "/a?b=c");
        assert_eq!(seen.extensions().get::<ConnectInfo<SocketAddr>>().unwrap().to_string(), "192.0.2.1:9");
        let header = |name| seen.headers().get_all(name).iter().collect::<Vec<_>>();
        assert_eq!(header("host"), ["ops.example.test:8443"]);
        assert_eq!(header("cookie"), ["a=1; b=2"]);
        assert_eq!(header("x-forwarded-proto"), ["https"]);
    }
}
