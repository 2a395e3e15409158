//! The way to an OpenID Connect provider and back. Both ends are page loads, so a failure travels in a cookie to
//! the sign-in page, which shows it.

mod claims;
mod provider;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use kubridge_backend::identity;
use kubridge_backend::store::digest;
use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::text;

use self::provider::Flow;
pub use self::provider::Provider;
#[cfg(test)]
pub use self::provider::http_client;
use super::cookies::Jar;
use super::{CALLBACK, own_page};
use crate::guard::header_text;
use crate::routes::Server;

pub const FAILURE_NOTE: &str = "failure";
/// With these, a note stays below the 4096 bytes that browsers keep of a cookie.
const MAX_PAGE_BYTES: usize = 2000;
const MAX_DETAIL_LETTERS: usize = 300;

/// Several tabs may be at the provider at once, so each flow has a cookie of its own.
fn flow_note(state: &str) -> String {
    format!("oidc_{}", &digest(state)[..12])
}

fn provider(server: &Server) -> Result<&Provider, Error> {
    let missing = || Error::invalid(text!("This console has no OIDC provider.", "此控制台未配置 OIDC。"));
    server.sign_in.provider.as_ref().ok_or_else(missing)
}

/// `return` is the page to come back to, below the base path.
pub async fn start(State(server): State<Arc<Server>>, uri: Uri, headers: HeaderMap) -> Response {
    let query = Query::parse(uri.query().unwrap_or_default());
    let wanted = query.get("return").unwrap_or_default();
    let (path, parameters) = wanted.split_once('?').unwrap_or((wanted, ""));
    let page = Some(own_page(&server.base_path, path, Query::parse(parameters)));
    let page = page.filter(|page| page.len() < MAX_PAGE_BYTES).unwrap_or_else(|| format!("{}/", server.base_path));
    let mut jar = server.sign_in.cookies.of(&headers);
    let host = header_text(&headers, "host").or(uri.authority().map(|authority| authority.as_str()));
    let scheme = if jar.https() { "https" } else { "http" };
    let redirect = format!("{scheme}://{}{}{CALLBACK}", host.unwrap_or_default(), server.base_path);
    let target = async {
        // A window opened for a frame may be signed in already, and then has only to hand that over.
        if server.sign_in.by_cookie(&jar).await?.is_some() {
            return Ok(page.clone());
        }
        let provider = provider(&server)?;
        let (url, flow) = provider.begin(provider.config.redirect_url.clone().unwrap_or(redirect)).await?;
        jar.set_note(&flow_note(&flow.state), &(flow, &page));
        Ok(url)
    };
    let target = target.await;
    leave(jar, target, &page)
}

pub async fn callback(
    State(server): State<Arc<Server>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let query = Query::parse(uri.query().unwrap_or_default());
    let (mut jar, state) = (server.sign_in.cookies.of(&headers), query.get("state").unwrap_or_default());
    let note = jar.take_note::<(Flow, String)>(&flow_note(state)).filter(|(flow, _)| flow.state == state);
    let Some((flow, page)) = note else {
        let message = text!(
            "This sign-in took too long, or began in another browser or at another address. Try again.",
            "此次登录已超时，或是在其他浏览器、其他地址发起的。请重试。"
        );
        return leave(jar, Err(Error::invalid(message)), &format!("{}/", server.base_path));
    };
    let visitor = server.sign_in.config.visitor(peer.ip(), &headers);
    let signed_in = async {
        let code = query.get("code").ok_or_else(|| {
            let words = ["error", "error_description"].map(|key| query.get(key).unwrap_or_default());
            let message = text!("The identity provider did not sign you in.", "身份提供方未允许此次登录。");
            Error::invalid(message).with_detail(words.join(" "))
        })?;
        let claim = provider(&server)?.finish(flow, code).await?;
        identity::sign_in_by_provider(&server.console, claim, &visitor).await
    };
    let signed_in = signed_in.await;
    let target = signed_in.map(|signed_in| super::admit(&mut jar, &signed_in)).map(|()| page.clone());
    leave(jar, target, &page)
}

fn leave(mut jar: Jar, target: Result<String, Error>, page: &str) -> Response {
    let target = target.unwrap_or_else(|mut error| {
        error.detail = error.detail.map(|detail| detail.chars().take(MAX_DETAIL_LETTERS).collect());
        jar.set_note(FAILURE_NOTE, &error);
        page.to_owned()
    });
    (jar.reply, Redirect::to(&target)).into_response()
}
