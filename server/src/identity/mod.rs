//! Who is asking. A personal console has a launch token; a shared one has local accounts, OIDC and proxy headers.

mod cookies;
mod handlers;
mod launch;
mod oidc;
mod proxy;
mod session;
mod sign_in;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn;
use axum::routing::{get, post};
use kubridge_backend::{Console, Principal, identity};
use kubridge_model::identity::accounts::AccountChange;

pub use self::session::Session;
pub use self::sign_in::{SignIn, require};
use crate::guard;
use crate::settings::Settings;
use crate::settings::sign_in::CALLBACK;

const MAX_BODY_BYTES: usize = 16 << 10;

/// Makes the console a shared one if sign-in is configured. Generated passwords go to the standard output, once,
/// and are good only for choosing another.
pub async fn share_if_configured(console: Console, settings: &Settings) -> anyhow::Result<Console> {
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
pub fn public_routes() -> Router<Arc<SignIn>> {
    Router::new()
        .route("/sign-in/methods", post(handlers::methods))
        .route("/sign-in/password", post(handlers::password))
        .route("/sign-in/code", post(handlers::redeem_code))
        .route_layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .route_layer(from_fn(guard::same_origin))
        .route("/sign-in/oidc", get(handlers::oidc::start))
        .route(CALLBACK, get(handlers::oidc::callback))
}

/// The data routes about the caller's own sign-in.
pub fn routes() -> Router<Arc<SignIn>> {
    Router::new()
        .route("/api/account", post(handlers::account))
        .route("/api/password", post(handlers::change_password))
        .route("/api/sign-in-code", post(handlers::issue_code))
        .route("/api/sign-out", post(handlers::sign_out))
        .route_layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
}
