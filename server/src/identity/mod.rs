//! Who is asking. A personal console has a launch token; a shared one has local accounts, OIDC and proxy headers.

pub mod config;
mod cookies;
mod handlers;
mod launch;
mod oidc;
mod proxy;
mod session;
#[cfg(test)]
mod walk;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, Uri};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use cookie::Key;
use jiff::Timestamp;
use kubridge_api::Caller;
use kubridge_backend::identity::{Accounts, SignedIn};
use kubridge_backend::{Console, Principal, identity};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::route::{Query, Route};
use kubridge_model::identity::accounts::AccountChange;
use kubridge_model::text;

use self::config::Config;
use self::cookies::{Cookies, Jar};
use self::launch::Launch;
use self::oidc::Provider;
pub use self::session::Session;
use crate::guard::{self, header_text};
use crate::refusal::Refusal;
use crate::routes::Server;
use crate::settings::Settings;

const CALLBACK: &str = "/sign-in/oidc/callback";
const MAX_BODY_BYTES: usize = 16 << 10;

pub struct SignIn {
    mode: Mode,
    cookies: Cookies,
    config: Config,
    provider: Option<Provider>,
}

enum Mode {
    Personal(Launch),
    Shared(Accounts),
}

/// Makes the console a shared one if sign-in is configured. Generated passwords go to the standard output, once,
/// and are good only for choosing another.
pub async fn share(console: Console, settings: &Settings) -> anyhow::Result<Console> {
    let Some(config) = &settings.sign_in else { return Ok(console) };
    let console = console.shared(config.policy()?);
    if let Some((name, password)) = identity::accounts(&console)?.first_administrator().await? {
        println!("The first administrator is {name}, with the one-time password {password}");
    }
    Ok(console)
}

/// For `--reset-password`, when no administrator can sign in.
pub async fn reset_password(console: &Console, typed: &str) -> anyhow::Result<()> {
    let name = identity::accounts(console)?.local_name(typed)?;
    let password = identity::change_account(console, &Principal::Console, &name, &AccountChange::ResetPassword).await?;
    identity::change_account(console, &Principal::Console, &name, &AccountChange::Enable).await?;
    println!("{typed} now has the one-time password {}", password.unwrap_or_default());
    Ok(())
}

/// The ways in, which need no sign-in.
pub fn entrances() -> Router<Arc<Server>> {
    Router::new()
        .route("/sign-in/methods", post(handlers::methods))
        .route("/sign-in/password", post(handlers::password))
        .route("/sign-in/code", post(handlers::redeem_code))
        .route_layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .route_layer(from_fn(guard::same_origin))
        .route("/sign-in/oidc", get(oidc::start))
        .route(CALLBACK, get(oidc::callback))
}

/// The data routes about the caller's own sign-in.
pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/account", post(handlers::account))
        .route("/api/password", post(handlers::change_password))
        .route("/api/sign-in-code", post(handlers::issue_code))
        .route("/api/sign-out", post(handlers::sign_out))
        .route_layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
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
        Ok(Self { mode, cookies, provider: config.oidc.clone().map(Provider::new).transpose()?, config })
    }

    pub fn launch_url(&self, mut address: SocketAddr, base_path: &str) -> String {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let scheme = if self.cookies.tls { "https" } else { "http" };
        match &self.mode {
            Mode::Personal(launch) => format!("{scheme}://{address}{base_path}/?token={}", launch.token),
            Mode::Shared(_) => format!("{scheme}://{address}{base_path}/"),
        }
    }

    /// For a page's URL that holds a token: a redirect to the page without it, with the cookie if it was the right one.
    pub fn exchange(&self, base_path: &str, uri: &Uri, headers: &HeaderMap) -> Option<Response> {
        let Mode::Personal(launch) = &self.mode else { return None };
        let (query, mut jar) = (Query::parse(uri.query()?), self.cookies.of(headers));
        launch.exchange(query.get("token")?, &mut jar, header_text(headers, "sec-fetch-dest") == Some("iframe"));
        Some((jar.reply, Redirect::to(&own_page(base_path, uri.path(), query))).into_response())
    }

    async fn session(&self, console: &Console, peer: IpAddr, headers: &HeaderMap) -> Result<Option<Session>, Error> {
        let (Mode::Shared(accounts), Some(claim)) = (&self.mode, self.config.claim(peer, headers)?) else {
            return self.by_cookie(&self.cookies.of(headers)).await;
        };
        let visitor = self.config.visitor(peer, headers);
        let signed_in = identity::sign_in_by_proxy(console, claim, &visitor).await?;
        let browser = format!("{} {} {}", signed_in.id, visitor.address, visitor.agent);
        Ok(Some(Session { browser, ticket: None, ..Session::of_user(accounts, signed_in) }))
    }

    async fn by_cookie(&self, jar: &Jar<'_>) -> Result<Option<Session>, Error> {
        for ticket in jar.tickets() {
            if let Some(session) = self.by_ticket(&ticket).await? {
                return Ok(Some(session));
            }
        }
        Ok(None)
    }

    async fn by_ticket(&self, ticket: &str) -> Result<Option<Session>, Error> {
        Ok(match &self.mode {
            Mode::Personal(launch) => launch.session(ticket),
            Mode::Shared(accounts) => accounts.resume(ticket).await?.map(|found| Session::of_user(accounts, found)),
        })
    }

    fn stranger(&self) -> Error {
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
    State(server): State<Arc<Server>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let session = server.sign_in.session(&server.console, peer.ip(), request.headers()).await?;
    let session = session.ok_or_else(|| server.sign_in.stranger())?;
    request.extensions_mut().insert(Caller { console: server.console.clone(), principal: session.principal() });
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

fn admit(jar: &mut Jar, signed_in: &SignedIn) {
    jar.set_ticket(&signed_in.id, signed_in.expires - Timestamp::now().as_second(), false);
}

/// The path is rebuilt from its route, so that it can only lead to a page of ours.
fn own_page(base_path: &str, path: &str, query: Query) -> String {
    format!("{base_path}{}{}", Route::parse(path).path(), query.with("token", ""))
}
