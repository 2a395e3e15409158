//! Finding a request's session, and refusing a request that has none.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::Key;
use jiff::Timestamp;
use kubridge_api::Caller;
use kubridge_api::client::ORIGIN_KEY;
use kubridge_backend::identity::{Accounts, SignedIn};
use kubridge_backend::{Console, identity};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::route::{Query, Route};
use kubridge_model::text;
use subtle::ConstantTimeEq;

use super::cookies::{Cookies, Jar};
use super::launch::{Client, Launch};
use super::oidc::Provider;
use super::session::Session;
use crate::guard::header_text;
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::settings::sign_in::Config;

pub struct SignIn {
    mode: Mode,
    pub(super) console: Console,
    pub(super) cookies: Cookies,
    pub(super) config: Config,
    pub(super) provider: Option<Provider>,
}

enum Mode {
    Personal(Launch),
    Shared(Accounts),
}

impl SignIn {
    pub async fn new(settings: &Settings, address: SocketAddr, console: &Console) -> anyhow::Result<Self> {
        let secret = console.store().secret();
        let (mode, name) = match identity::accounts(console) {
            // Replicas differ in their ports, and agree in their key.
            Ok(accounts) => (Mode::Shared(accounts.clone()), hex::encode(&secret.derive("cookie name")[..4])),
            Err(_) => (Mode::Personal(Launch::new(settings, address, console).await?), address.port().to_string()),
        };
        let cookies = Cookies {
            key: Key::from(&secret.derive("cookies")),
            name: format!("kubridge_{name}"),
            base_path: settings.base_path().to_owned(),
            tls: settings.tls_cert.is_some(),
        };
        let config = settings.sign_in.clone().unwrap_or_default();
        let provider = config.oidc.clone().map(Provider::new).transpose()?;
        Ok(Self { mode, console: console.clone(), cookies, config, provider })
    }

    pub(super) fn base_path(&self) -> &str {
        &self.cookies.base_path
    }

    pub fn launch_url(&self, mut address: SocketAddr) -> String {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let base_path = self.base_path();
        let scheme = if self.cookies.tls { "https" } else { "http" };
        match &self.mode {
            Mode::Personal(launch) => format!("{scheme}://{address}{base_path}/?token={}", launch.token),
            Mode::Shared(_) => format!("{scheme}://{address}{base_path}/"),
        }
    }

    /// For a page's URL that holds a token: a redirect to the page without it, with the cookie if it was the right one. A
    /// window that is signed in gets the `page` with its origin key instead, and takes the token out of the URL itself.
    pub fn exchange(&self, uri: &Uri, headers: &HeaderMap, page: impl Fn(&str) -> Response) -> Option<Response> {
        let Mode::Personal(launch) = &self.mode else { return None };
        let (query, mut jar) = (Query::parse(uri.query()?), self.cookies.of(headers));
        let client = match (header_text(headers, "sec-fetch-dest"), header_text(headers, "accept")) {
            (Some("iframe"), _) => Client::Frame,
            (_, Some(accept)) if accept.contains("application/xhtml+xml") => Client::Window,
            _ => Client::Program,
        };
        let reply = match launch.exchange(query.get("token")?, &mut jar, client) {
            Some(origin_key) => page(&origin_key),
            None => Redirect::to(&own_page(self.base_path(), uri.path(), query)).into_response(),
        };
        Some((jar.reply, reply).into_response())
    }

    async fn session(&self, peer: IpAddr, headers: &HeaderMap) -> Result<Option<Session>, Error> {
        let (Mode::Shared(accounts), Some(claim)) = (&self.mode, self.config.claim(peer, headers)?) else {
            return self.by_cookie(&self.cookies.of(headers)).await;
        };
        let visitor = self.config.visitor(peer, headers);
        let signed_in = identity::sign_in_by_proxy(&self.console, claim, &visitor).await?;
        let browser = format!("{} {} {}", signed_in.id, visitor.address, visitor.agent);
        Ok(Some(Session { browser, ticket: None, ..Session::of_user(accounts, signed_in) }))
    }

    pub(super) async fn by_cookie(&self, jar: &Jar<'_>) -> Result<Option<Session>, Error> {
        for ticket in jar.tickets() {
            if let Some(session) = self.by_ticket(&ticket).await? {
                return Ok(Some(session));
            }
        }
        Ok(None)
    }

    pub(super) async fn by_ticket(&self, ticket: &str) -> Result<Option<Session>, Error> {
        Ok(match &self.mode {
            Mode::Personal(launch) => launch.session(ticket),
            Mode::Shared(accounts) => accounts.resume(ticket).await?.map(|found| Session::of_user(accounts, found)),
        })
    }

    fn signed_out_error(&self) -> Error {
        let message = match self.mode {
            Mode::Personal(_) => text!(
                "This browser is not signed in. Open the link that kubridge printed when it started.",
                "此浏览器尚未登录。请打开 kubridge 启动时打印的链接。"
            ),
            Mode::Shared(_) => text!("You are not signed in. Sign in and try again.", "您尚未登录。请登录后重试。"),
        };
        Error::new(ErrorKind::SignedOut, message)
    }
}

/// For data routes.
pub async fn require(
    State(sign_in): State<Arc<SignIn>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let session = sign_in.session(peer.ip(), request.headers()).await?;
    let is_whole = |session: &Session| session.origin_key.as_ref().is_none_or(|key| has_origin_key(&request, key));
    let session = session.filter(is_whole).ok_or_else(|| sign_in.signed_out_error())?;
    request.extensions_mut().insert(Caller { console: sign_in.console.clone(), principal: session.principal() });
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

/// A stream, a socket or a download can bring it only in its URL.
fn has_origin_key(request: &Request, key: &str) -> bool {
    let query = Query::parse(request.uri().query().unwrap_or_default());
    let given = header_text(request.headers(), ORIGIN_KEY).or(query.get(ORIGIN_KEY)).unwrap_or_default();
    given.as_bytes().ct_eq(key.as_bytes()).into()
}

pub(super) fn set_cookie(jar: &mut Jar, signed_in: &SignedIn) {
    jar.set_ticket(&signed_in.id, signed_in.expires - Timestamp::now().as_second(), false);
}

/// The path is rebuilt from its route, so that it can only lead to a page of ours.
pub(super) fn own_page(base_path: &str, path: &str, query: Query) -> String {
    format!("{base_path}{}{}", Route::parse(path).path(), query.with("token", ""))
}
