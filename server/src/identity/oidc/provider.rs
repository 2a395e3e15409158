//! Talking to an OpenID Connect provider: the authorization code flow, with PKCE.

use std::error::Error as StdError;
use std::time::{Duration, Instant};

use anyhow::Context;
use futures::FutureExt;
use futures::future::BoxFuture;
use kubridge_model::base::encoding::decode;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::identity::claims::{Claim, Claims};
use kubridge_model::text;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AdditionalClaims, AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse, UserInfoError,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::settings::sign_in::Oidc;

const SECRET_VARIABLE: &str = "KUBRIDGE_OIDC_CLIENT_SECRET";
const TIMEOUT: Duration = Duration::from_secs(15);
/// Anyone can start a sign-in, which must not become a way to load the provider.
const METADATA_LIFETIME: Duration = Duration::from_secs(60);

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;
type WholeIdToken = IdToken<ExtraClaims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;

/// Every claim that the standard does not define.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ExtraClaims {
    #[serde(flatten)]
    all: Map<String, Value>,
}

impl AdditionalClaims for ExtraClaims {}

pub struct Provider {
    pub config: Oidc,
    secret: Option<ClientSecret>,
    http: Http,
    metadata: Mutex<Option<(Instant, CoreProviderMetadata)>>,
}

/// What the browser keeps, sealed, while it is at the provider. Any replica can finish what another began.
#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    redirect: RedirectUrl,
}

impl Provider {
    /// Does not contact the provider, whose outage must not keep the console from starting.
    pub fn new(config: Oidc) -> anyhow::Result<Self> {
        let read = |file: &std::path::Path| {
            let unreadable = || format!("sign-in.oidc: cannot read {}", file.display());
            let bytes = std::fs::read(file).with_context(unreadable)?;
            decode(&bytes).map_err(|why| anyhow::anyhow!(why.en)).with_context(unreadable)
        };
        let secret = config.client_secret_file.as_deref().map(read).transpose()?;
        let secret = secret.or_else(|| std::env::var(SECRET_VARIABLE).ok());
        let secret = secret.map(|secret| secret.trim().to_owned());
        let mut http = http_client();
        if let Some(bundle) = config.ca_file.as_deref().map(read).transpose()? {
            let authorities = reqwest::Certificate::from_pem_bundle(bundle.as_bytes());
            let authorities = authorities.ok().filter(|all| !all.is_empty());
            http = http.tls_certs_only(authorities.context("sign-in.oidc.ca-file holds no PEM certificate")?);
        }
        let http = http.build().context("sign-in.oidc: cannot set up TLS; name the provider's authority in ca-file")?;
        let secret = secret.filter(|secret| !secret.is_empty()).map(ClientSecret::new);
        Ok(Self { config, secret, http: Http(http), metadata: Mutex::default() })
    }

    /// Where to send the browser.
    pub async fn begin(&self, redirect: String) -> Result<(String, Flow), Error> {
        let redirect = RedirectUrl::new(redirect).map_err(Error::internal)?;
        let metadata = self.metadata(METADATA_LIFETIME).await?;
        // Some providers send groups only for this scope, and others refuse a scope that they do not know.
        let groups = metadata.scopes_supported().is_some_and(|all| all.iter().any(|scope| scope.as_str() == "groups"));
        let usual = || ["email", "profile"].into_iter().chain(groups.then_some("groups")).map(str::to_owned).collect();
        let scopes: Vec<String> = self.config.scopes.clone().unwrap_or_else(usual);
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state, nonce) = self
            .client(metadata, redirect.clone())
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes.into_iter().filter(|scope| scope != "openid").map(Scope::new))
            .set_pkce_challenge(challenge)
            .url();
        Ok((url.into(), Flow { state: state.into_secret(), nonce, verifier, redirect }))
    }

    pub async fn finish(&self, flow: Flow, code: &str) -> Result<Claim, Error> {
        // Nearly fresh, for a provider that has just changed its keys.
        let client = self.client(self.metadata(Duration::from_secs(1)).await?, flow.redirect);
        let exchange = client.exchange_code(AuthorizationCode::new(code.to_owned())).map_err(failed)?;
        let tokens = exchange.set_pkce_verifier(flow.verifier).request_async(&self.http).await.map_err(failed)?;
        let token = tokens.id_token().ok_or_else(|| failed(std::io::Error::other("it sent no ID token")))?;
        let token: WholeIdToken = token.to_string().parse().map_err(failed)?;
        // A token may name other audiences too, provided that it was issued to this client.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let verified = token.claims(&verifier, &flow.nonce).map_err(failed)?;
        if verified.audiences().len() > 1 && verified.authorized_party() != Some(client.client_id()) {
            let cause = "the ID token has several audiences, and its azp claim is not this client's id";
            return Err(failed(std::io::Error::other(cause)));
        }
        let mut claims =
            Claims::new(self.config.username_claim.as_deref(), self.config.groups_claim.as_deref(), verified);
        if !claims.complete()
            && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(verified.subject().clone()))
        {
            match request.request_async::<ExtraClaims, _, CoreGenderClaim>(&self.http).await {
                Ok(more) => claims.add(&more),
                // Some providers keep UserInfo from some clients for good. A group only ever adds rights.
                Err(UserInfoError::Response(status, ..)) if matches!(status.as_u16(), 401 | 403 | 404) => {
                    tracing::warn!("the OIDC provider refuses UserInfo; using the ID token's claims alone");
                }
                // Going on would take the groups from the user's other sign-ins and access keys.
                Err(error) => return Err(failed(error)),
            }
        }
        claims.person()
    }

    async fn metadata(&self, lifetime: Duration) -> Result<CoreProviderMetadata, Error> {
        let kept = self.metadata.lock().clone().filter(|(at, _)| at.elapsed() < lifetime);
        if let Some((_, metadata)) = kept {
            return Ok(metadata);
        }
        let issuer = IssuerUrl::new(self.config.issuer.clone()).map_err(failed)?;
        let metadata = CoreProviderMetadata::discover_async(issuer, &self.http).await.map_err(failed)?;
        *self.metadata.lock() = Some((Instant::now(), metadata.clone()));
        Ok(metadata)
    }

    fn client(&self, metadata: CoreProviderMetadata, redirect: RedirectUrl) -> Client {
        let methods = metadata.token_endpoint_auth_methods_supported();
        let basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        CoreClient::from_provider_metadata(metadata, ClientId::new(self.config.client_id.clone()), self.secret.clone())
            .set_auth_type(if basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(redirect)
    }
}

fn failed(error: impl StdError + Send + Sync + 'static) -> Error {
    let message = text!(
        "The identity provider did not answer as expected. Try again; if that fails, show the details to an administrator.",
        "身份提供方未按预期响应。请重试；如仍失败，请将详细信息提供给管理员。"
    );
    Error::new(ErrorKind::Credentials, message).with_detail(format!("{:#}", anyhow::Error::new(error)))
}

/// It follows no redirect, which could take the client's secret elsewhere.
pub fn http_client() -> reqwest::ClientBuilder {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but it is what the other clients use too")]
    let cryptography = rustls::crypto::ring::default_provider();
    // It fails only if one is installed already.
    let _ = cryptography.install_default();
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(TIMEOUT)
}

struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = reqwest::Error;
    type Future = BoxFuture<'c, Result<HttpResponse, reqwest::Error>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        async move {
            let reply = self.0.execute(request.try_into()?).await?;
            let mut response = HttpResponse::default();
            (*response.status_mut(), *response.headers_mut()) = (reply.status(), reply.headers().clone());
            *response.body_mut() = reply.bytes().await?.into();
            Ok(response)
        }
        .boxed()
    }
}
