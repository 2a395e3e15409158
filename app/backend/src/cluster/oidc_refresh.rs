//! A kubeconfig's `auth-provider: oidc`. Many providers honour a refresh token only once, so the next one is written
//! back to the file, where kubectl finds it.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::FutureExt;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::{Request, StatusCode, Uri};
use http_body_util::{BodyExt, Limited};
use jiff::Timestamp;
use kube::client::Body;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::kube::failure;
use kubridge_model::text;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::kubeconfig::CredentialSource;
use super::kubeconfig_files::blocking;
use super::proxy::Proxy;
use super::settings::{self, AuthMethod, Settings};
use super::transport::SHORT_TIMEOUT;
use super::{credential, kubeconfig_write, transport};
use crate::cluster::kube_error;

const ID_TOKEN: &str = "id-token";
const REFRESH_TOKEN: &str = "refresh-token";
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: usize = 1 << 20;

/// The tokens that a file could not take, by the refresh token that it still holds.
type Unsaved = BTreeMap<String, Tokens>;
/// Held through a refresh, since several contexts may share one user.
static UNSAVED: Mutex<Unsaved> = Mutex::const_new(BTreeMap::new());

#[derive(Clone)]
struct Tokens {
    id: String,
    refresh: String,
}

impl Tokens {
    fn of(config: &Value) -> Self {
        Self {
            id: filled(config, ID_TOKEN).unwrap_or_default().to_owned(),
            refresh: filled(config, REFRESH_TOKEN).unwrap_or_default().to_owned(),
        }
    }

    fn are_current(&self) -> bool {
        credential::expiry(&self.id).is_some_and(|expires| expires > Timestamp::now() + SHORT_TIMEOUT)
    }
}

/// An ID token that has not expired. `config` is the provider's, as `source` gave it a moment ago.
pub async fn id_token(
    cluster: &str,
    source: &CredentialSource,
    config: &BTreeMap<String, String>,
) -> Result<String, Error> {
    let stored = Tokens::of(&json!(config));
    if stored.are_current() {
        return Ok(stored.id);
    }
    let mut unsaved = UNSAVED.lock().await;
    // Whoever held the lock may have spent that refresh token.
    let config = match source.settings().await.map_err(|cause| failure::unusable_context(cluster, cause))?.auth {
        AuthMethod::Oidc(config) => json!(config),
        _ => Value::Null,
    };
    let stored = Tokens::of(&config);
    let latest = unsaved.get(&stored.refresh).unwrap_or(&stored).clone();
    if latest.are_current() {
        return Ok(latest.id);
    }
    let renewed = tokio::time::timeout(TIMEOUT, refresh(&config, &latest.refresh)).await;
    let renewed = renewed.unwrap_or_else(|_| Err(format!("no answer in {} s", TIMEOUT.as_secs())));
    let renewed = renewed.map_err(|cause| failed(cluster, &cause))?;
    match save(source, renewed.clone()).await {
        Ok(()) => drop(unsaved.remove(&stored.refresh)),
        Err(cause) => {
            tracing::warn!("the renewed login of cluster {cluster} is kept only in memory: {cause}");
            unsaved.insert(stored.refresh, renewed.clone());
        }
    }
    Some(renewed.id).filter(|id| !id.is_empty()).ok_or_else(|| failed(cluster, "the provider gave no id_token"))
}

fn failed(cluster: &str, cause: &str) -> Error {
    let message = text!(
        "The OIDC login of cluster {cluster} has expired and could not be renewed. Log in again; this page then recovers.",
        "集群 {cluster} 的 OIDC 登录已过期，且无法续期。请重新登录，本页面随后会自动恢复。"
    );
    Error::new(ErrorKind::Credentials, message).with_detail(cause)
}

async fn save(source: &CredentialSource, tokens: Tokens) -> Result<(), String> {
    let CredentialSource::Context { files, name } = source.clone() else { return Ok(()) };
    let changes = move || {
        kubeconfig_write::save_provider_config(
            &files,
            &name,
            &[(ID_TOKEN, &tokens.id), (REFRESH_TOKEN, &tokens.refresh)],
        )
    };
    tokio::task::spawn_blocking(changes).await.map_err(|error| error.to_string())?
}

async fn refresh(config: &Value, token: &str) -> Result<Tokens, String> {
    let needed = |key: &str| filled(config, key).ok_or_else(|| format!("the auth-provider has no {key}"));
    let (issuer, client) = (needed("idp-issuer-url")?.trim_end_matches('/'), needed("client-id")?);
    needed(REFRESH_TOKEN)?;
    let discovery = Request::get(format!("{issuer}/.well-known/openid-configuration"));
    let (status, metadata) = send(config, discovery, String::new()).await?;
    let endpoint = filled(&metadata, "token_endpoint");
    let endpoint = endpoint.ok_or_else(|| format!("the provider's discovery names no token_endpoint ({status})"))?;

    let grant = [("grant_type", "refresh_token"), ("refresh_token", token)];
    let post = || Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
    let secret = filled(config, "client-secret").unwrap_or_default();
    let escaped = |part: &str| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>();
    let account = transport::basic(&escaped(client), &escaped(secret)).map_err(|message| message.en)?;
    // Providers want the client's name in either of two places, and kubectl tries them in this order.
    let (mut status, mut reply) = send(config, post().header(AUTHORIZATION, account), form(&grant)).await?;
    if !status.is_success() {
        let fields = form(&[grant, [("client_id", client), ("client_secret", secret)]].concat());
        (status, reply) = send(config, post(), fields).await?;
    }
    if !status.is_success() {
        return Err(format!("the provider answered {status} {}", filled(&reply, "error").unwrap_or_default())
            .trim()
            .to_owned());
    }
    Ok(Tokens {
        id: filled(&reply, "id_token").unwrap_or_default().into(),
        refresh: filled(&reply, "refresh_token").unwrap_or(token).into(),
    })
}

/// A text in the provider's configuration or in one of its replies, unless it is empty.
fn filled<'a>(map: &'a Value, key: &str) -> Option<&'a str> {
    map[key].as_str().filter(|text| !text.is_empty())
}

fn form(fields: &[(&str, &str)]) -> String {
    let filled = fields.iter().filter(|(_, value)| !value.is_empty());
    form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish()
}

/// The provider has its own authority, and is reached through the variables' proxy, never the cluster's.
async fn send(config: &Value, request: http::request::Builder, body: String) -> Result<(StatusCode, Value), String> {
    let request = request.header(ACCEPT, "application/json").body(Body::from(body.into_bytes()));
    let request = request.map_err(|error| error.to_string())?;
    let mut origin = request.uri().clone().into_parts();
    origin.path_and_query = Some(http::uri::PathAndQuery::from_static("/"));
    let origin = Uri::from_parts(origin).ok().filter(|origin| origin.scheme().is_some());
    let origin = origin.ok_or("the provider's address is not a URL")?;
    let authority = ["idp-certificate-authority-data", "idp-certificate-authority"];
    let authority = authority.into_iter().find_map(|key| Some(json!({key: filled(config, key)?}))).unwrap_or_default();
    let client = blocking(move || {
        let (proxy, mut config) = (Proxy::from_environment(&origin), kube::Config::new(origin));
        let authority = settings::pem(&authority, "idp-certificate-authority")?;
        config.root_cert = authority.as_deref().map(settings::authorities).transpose()?;
        transport::client(Settings { config, proxy, certificate: None, auth: AuthMethod::None })
    });
    let client = client.await.map_err(|message| message.en)?;
    let (head, body) = client.send(request).await.map_err(|error| kube_error::root_cause(&error))?.into_parts();
    let body = Limited::new(body, MAX_REPLY_BYTES).collect().boxed().await.map_err(|error| error.to_string())?;
    Ok((head.status, serde_json::from_slice(&body.to_bytes()).unwrap_or_default()))
}
