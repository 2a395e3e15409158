//! The requests that begin, pass on and end a sign-in.

pub mod oidc;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use kubridge_backend::identity;
use kubridge_backend::identity::{Denial, SignedIn};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::route::Query;
use kubridge_model::identity::accounts::{Credentials, Methods, OwnAccount, SignInResult};
use kubridge_model::text;

use super::session::Session;
use super::sign_in::{SignIn, set_cookie};
use crate::refusal::Refusal;

pub async fn methods(State(sign_in): State<Arc<SignIn>>, headers: HeaderMap) -> Response {
    let (config, mut jar) = (&sign_in.config, sign_in.cookies.of(&headers));
    let methods = Methods {
        local: identity::accounts(&sign_in.console).ok().and_then(|accounts| accounts.local_prefix()),
        oidc: config.oidc.as_ref().map(|oidc| oidc.label.clone().unwrap_or_else(|| "SSO".to_owned())),
        proxy: config.proxy.is_some(),
        failure: jar.take_note(oidc::FAILURE_NOTE),
    };
    (jar.reply, Json(methods)).into_response()
}

pub async fn password(
    State(sign_in): State<Arc<SignIn>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Json(credentials): Json<Credentials>,
) -> Result<Response, Refusal> {
    let visitor = sign_in.config.visitor(peer.ip(), &headers);
    Ok(match identity::sign_in_by_password(&sign_in.console, &credentials, &visitor).await {
        Ok(Some(signed_in)) => {
            let mut jar = sign_in.cookies.of(&headers);
            set_cookie(&mut jar, &signed_in);
            (jar.reply, Json(SignInResult::SignedIn)).into_response()
        }
        Ok(None) => Json(SignInResult::NeedsNewPassword).into_response(),
        Err(denial) => denied(denial),
    })
}

pub async fn change_password(
    State(sign_in): State<Arc<SignIn>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Extension(session): Extension<Session>,
    headers: HeaderMap,
    Json(Credentials { password, new_password, .. }): Json<Credentials>,
) -> Result<Response, Refusal> {
    let (visitor, new) = (sign_in.config.visitor(peer.ip(), &headers), new_password.unwrap_or_default());
    let changed = identity::change_password(&sign_in.console, signed_in(&session)?, &password, &new, &visitor).await;
    Ok(changed.map_or_else(denied, |()| Json(()).into_response()))
}

fn denied(denial: Denial) -> Response {
    let error = Json(denial.error());
    match denial {
        Denial::Throttled(seconds) => {
            (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, seconds.to_string())], error).into_response()
        }
        Denial::Refused(error) => Refusal(error).into_response(),
    }
}

fn signed_in(session: &Session) -> Result<&SignedIn, Error> {
    let personal = || Error::invalid(text!("A personal console has no accounts.", "个人模式的控制台没有账号。"));
    session.shared.as_ref().map(|(_, signed_in)| signed_in).ok_or_else(personal)
}

pub async fn account(
    State(sign_in): State<Arc<SignIn>>,
    Extension(session): Extension<Session>,
) -> Result<Json<OwnAccount>, Refusal> {
    Ok(Json(identity::accounts(&sign_in.console)?.own_account(signed_in(&session)?).await?))
}

/// Answers with where to go next, if that is not the sign-in page.
pub async fn sign_out(
    State(sign_in): State<Arc<SignIn>>,
    Extension(session): Extension<Session>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let mut jar = sign_in.cookies.of(&headers);
    let at_proxy = sign_in.config.proxy.as_ref().filter(|_| session.ticket.is_none());
    let next = at_proxy.map(|proxy| {
        proxy.sign_out_url.clone().ok_or_else(|| {
            Error::invalid(text!(
                "A proxy before Kubridge signs you in. Sign out there.",
                "您是通过 Kubridge 前面的代理登录的，请在代理处退出登录。"
            ))
        })
    });
    let next = next.transpose()?;
    identity::sign_out(&sign_in.console, signed_in(&session)?, &jar.tickets()).await?;
    jar.set_ticket("", 0, true);
    Ok((jar.reply, Json(next)).into_response())
}

/// A code that lets a frame of this browser share the sign-in.
pub async fn issue_code(
    State(sign_in): State<Arc<SignIn>>,
    Extension(session): Extension<Session>,
) -> Result<Json<String>, Refusal> {
    // Through a proxy the frame needs nothing from us, only that the window has been to the proxy.
    let Some(ticket) = &session.ticket else { return Ok(Json(String::new())) };
    Ok(Json(sign_in.console.store().issue_code(ticket).await?))
}

pub async fn redeem_code(
    State(sign_in): State<Arc<SignIn>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    Json(code): Json<String>,
) -> Result<Response, Refusal> {
    let spent = || {
        let message = text!(
            "That sign-in was used already, or took too long. Try again.",
            "该登录凭据已被使用或已超时。请重试。"
        );
        Error::new(ErrorKind::SignedOut, message)
    };
    let ticket = sign_in.console.store().redeem_code(&code).await?.ok_or_else(spent)?;
    let session = sign_in.by_ticket(&ticket).await?.ok_or_else(spent)?;
    let mut jar = sign_in.cookies.of(&headers);
    jar.set_ticket(&ticket, session.seconds_left(), Query::parse(&query.unwrap_or_default()).get("framed").is_some());
    Ok((jar.reply, Json(())).into_response())
}
