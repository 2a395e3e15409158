//! The way to an OpenID Connect provider and back. Both ends are page loads, so a failure travels in a cookie to
//! the sign-in page, which shows it.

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

use crate::guard::header_text;
use crate::identity::cookies::Jar;
use crate::identity::oidc::{Flow, Provider};
use crate::identity::sign_in::{SignIn, own_page, set_cookie};
use crate::settings::sign_in::CALLBACK;

pub const FAILURE_NOTE: &str = "failure";
/// With these, a note stays below the 4096 bytes that browsers keep of a cookie.
const MAX_PAGE_BYTES: usize = 2000;
const MAX_DETAIL_CHARACTERS: usize = 300;

/// Several tabs may be at the provider at once, so each flow has a cookie of its own.
fn flow_note(state: &str) -> String {
    format!("oidc_{}", &digest(state)[..12])
}

fn provider(sign_in: &SignIn) -> Result<&Provider, Error> {
    let missing = || Error::invalid(text!("This console has no OIDC provider.", "此控制台未配置 OIDC。"));
    sign_in.provider.as_ref().ok_or_else(missing)
}

/// `return` is the page to come back to, below the base path.
pub async fn start(State(sign_in): State<Arc<SignIn>>, uri: Uri, headers: HeaderMap) -> Response {
    let query = Query::parse(uri.query().unwrap_or_default());
    let wanted = query.get("return").unwrap_or_default();
    let (path, parameters) = wanted.split_once('?').unwrap_or((wanted, ""));
    let page = Some(own_page(sign_in.base_path(), path, Query::parse(parameters)));
    let page = page.filter(|page| page.len() < MAX_PAGE_BYTES).unwrap_or_else(|| format!("{}/", sign_in.base_path()));
    let mut jar = sign_in.cookies.of(&headers);
    let host = header_text(&headers, "host").or(uri.authority().map(|authority| authority.as_str()));
    let scheme = if jar.https() { "https" } else { "http" };
    let redirect = format!("{scheme}://{}{}{CALLBACK}", host.unwrap_or_default(), sign_in.base_path());
    let target = async {
        // A window opened for a frame may be signed in already, and then has only to hand that over.
        if sign_in.by_cookie(&jar).await?.is_some() {
            return Ok(page.clone());
        }
        let provider = provider(&sign_in)?;
        let (url, flow) = provider.begin(provider.config.redirect_url.clone().unwrap_or(redirect)).await?;
        jar.set_note(&flow_note(&flow.state), &(flow, &page));
        Ok(url)
    };
    let target = target.await;
    redirect_or_report(jar, target, &page)
}

pub async fn callback(
    State(sign_in): State<Arc<SignIn>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let query = Query::parse(uri.query().unwrap_or_default());
    let (mut jar, state) = (sign_in.cookies.of(&headers), query.get("state").unwrap_or_default());
    let note = jar.take_note::<(Flow, String)>(&flow_note(state)).filter(|(flow, _)| flow.state == state);
    let Some((flow, page)) = note else {
        let message = text!(
            "This sign-in took too long, or began in another browser or at another address. Try again.",
            "此次登录已超时，或是在其他浏览器、其他地址发起的。请重试。"
        );
        return redirect_or_report(jar, Err(Error::invalid(message)), &format!("{}/", sign_in.base_path()));
    };
    let visitor = sign_in.config.visitor(peer.ip(), &headers);
    let signed_in = async {
        let code = query.get("code").ok_or_else(|| {
            let words = ["error", "error_description"].map(|key| query.get(key).unwrap_or_default());
            let message = text!("The identity provider did not sign you in.", "身份提供方未允许此次登录。");
            Error::invalid(message).with_detail(words.join(" "))
        })?;
        let claim = provider(&sign_in)?.finish(flow, code).await?;
        identity::sign_in_by_provider(&sign_in.console, claim, &visitor).await
    };
    let signed_in = signed_in.await;
    let target = signed_in.map(|signed_in| set_cookie(&mut jar, &signed_in)).map(|()| page.clone());
    redirect_or_report(jar, target, &page)
}

fn redirect_or_report(mut jar: Jar, target: Result<String, Error>, page: &str) -> Response {
    let target = target.unwrap_or_else(|mut error| {
        error.detail = error.detail.map(|detail| detail.chars().take(MAX_DETAIL_CHARACTERS).collect());
        jar.set_note(FAILURE_NOTE, &error);
        page.to_owned()
    });
    (jar.reply, Redirect::to(&target)).into_response()
}
