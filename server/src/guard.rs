//! Keeping other sites out: the Host and Origin checks, and the headers that bind the browser.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::bail;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;

use crate::refusal::Refusal;
use crate::settings::Settings;

/// WebAssembly needs `wasm-unsafe-eval`; Monaco and xterm write inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; font-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'";

pub struct Guard {
    /// `None` takes any name: beyond loopback, the console cannot know what it is called.
    hosts: Option<Vec<String>>,
    policy: HeaderValue,
    framed: bool,
    /// The origins that may frame the console, with spaces between.
    pub portals: String,
}

impl Guard {
    pub fn new(settings: &Settings, address: SocketAddr) -> anyhow::Result<Self> {
        let ancestors =
            settings.frame_ancestors.iter().map(|given| origin(given)).collect::<anyhow::Result<Vec<_>>>()?;
        let framed = !ancestors.is_empty();
        let portals = ancestors.join(" ");
        let ancestors = if framed { &portals } else { "'none'" };
        let hosts = settings.allowed_hosts.iter().map(|given| host_name(given.trim()).unwrap_or_default()).collect();
        Ok(Self {
            hosts: (address.ip().is_loopback() || !settings.allowed_hosts.is_empty()).then_some(hosts),
            policy: format!("{POLICY}; frame-ancestors {ancestors}").try_into()?,
            framed,
            portals,
        })
    }

    /// A name that someone else's DNS could point at this machine is refused; an address cannot be re-pointed.
    fn knows(&self, host: &str) -> bool {
        let Some(hosts) = &self.hosts else { return true };
        host_name(host).is_some_and(|name| {
            let address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
            address || name == "localhost" || name.ends_with(".localhost") || hosts.contains(&name)
        })
    }
}

fn host_name(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().to_ascii_lowercase())
}

fn origin(given: &str) -> anyhow::Result<String> {
    let parts = given.trim().parse::<Uri>().ok().filter(|uri| uri.path() == "/").map(Uri::into_parts);
    let plain = |authority: &Authority| !authority.as_str().contains([';', '\'', ',', '@']);
    match parts.map(|parts| (parts.scheme, parts.authority)) {
        Some((Some(scheme), Some(authority))) if plain(&authority) => Ok(format!("{scheme}://{authority}")),
        _ => {
            bail!("the frame ancestor {given:?} is not an origin; write it as https://portal.example.com, with no path")
        }
    }
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// For every request.
pub async fn protect(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let host = header_text(request.headers(), "host").or(request.uri().host()).unwrap_or_default();
    let mut response = if guard.knows(host) {
        next.run(request).await
    } else {
        let advice = "Kubridge does not answer to this host name. If it is yours, name it with --allowed-hosts.\n";
        (StatusCode::FORBIDDEN, advice).into_response()
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, guard.policy.clone());
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if !guard.framed {
        headers.insert(header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY"));
    }
    response
}

/// For data routes, WebSockets included. Another port of this host is another origin, though it is sent our cookie.
pub async fn same_origin(request: Request, next: Next) -> Result<Response, Refusal> {
    let headers = request.headers();
    let header = |name| header_text(headers, name);
    let own = match (header("sec-fetch-site"), header("origin")) {
        // The browser's own verdict holds even behind a proxy that rewrites Host.
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").is_some_and(|(_, authority)| Some(authority) == header("host"))
        }
        (None, None) => true,
    };
    if own {
        return Ok(next.run(request).await);
    }
    let message = text!(
        "This request came from another site, and was refused. A proxy before Kubridge must pass the Host header on.",
        "该请求来自其他站点，已被拒绝。Kubridge 前面的代理必须原样转发 Host 请求头。"
    );
    Err(Error::new(ErrorKind::Forbidden, message).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_loopback_only_local_and_listed_names_are_answered() {
        let mut settings = Settings::default();
        settings.allowed_hosts.push("Ops.example.test:443".into());
        let guard = Guard::new(&settings, ([127, 0, 0, 1], 1).into()).unwrap();
        for host in ["localhost:8642", "127.0.0.1", "[::1]:8642", "ops.example.test"] {
            assert!(guard.knows(host), "{host}");
        }
        for host in ["other.example.test", "localhost.example.test", "127.0.0.1.example.test", ""] {
            assert!(!guard.knows(host), "{host}");
        }
    }

    #[test]
    fn a_frame_ancestor_is_an_origin_and_nothing_more() {
        assert_eq!(origin(" https://portal.example.test:8443/ ").unwrap(), "https://portal.example.test:8443");
        for given in ["portal.example.test", "https://portal.example.test/page", "https://a;script-src", "*"] {
            assert!(origin(given).is_err(), "{given}");
        }
    }
}
