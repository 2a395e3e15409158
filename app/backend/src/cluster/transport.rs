//! The HTTP client for some [`Settings`]. kube's own refuses X.509 v1 client certificates and a SOCKS proxy's
//! password, and does not trim a token file.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Request, Uri};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_timeout::TimeoutConnector;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use kube::client::{Body, ConfigExt};
use kubridge_model::base::text::Text;
use kubridge_model::text;
use parking_lot::Mutex;
use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use tower_http::decompression::DecompressionLayer;

use super::kubeconfig_files::unreadable;
use super::proxy::Proxy;
use super::settings::{AuthMethod, ClientCertificate, Settings};
use crate::cluster::kube_error::Proxied;

/// For connecting, and for the small questions that a page waits on.
pub const SHORT_TIMEOUT: Duration = Duration::from_secs(10);
/// As in kubectl. It also keeps a quiet log or terminal open through a proxy's or a NAT's idle limit.
const KEEP_ALIVE: Duration = Duration::from_secs(30);

/// Opens the way to a server, on which TLS then starts. The way is itself encrypted as far as an HTTPS proxy.
type Dialer = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;

/// It reads files, and contacts nothing. The client never repeats a request that a server may have seen.
pub fn client(settings: Settings) -> Result<kube::Client, Text> {
    let Settings { mut config, proxy, certificate, auth } = settings;
    let authorization = Arc::new(Authorization::new(auth)?);
    let tls = Tls::new(&mut config, certificate)?;
    let mut connector = TimeoutConnector::new(tls.over(dialer(proxy.as_ref(), &tls)?));
    connector.set_connect_timeout(Some(SHORT_TIMEOUT));
    connector.set_write_timeout(config.write_timeout);
    let http = Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build::<_, Body>(connector);

    let proxy = proxy.map(|proxy| proxy.to_string());
    let send = tower::service_fn(move |mut request: Request<Body>| {
        let (http, authorization, proxy) = (http.clone(), authorization.clone(), proxy.clone());
        let header = async move { authorization.header().await };
        let reply = header.then(move |header| {
            request.headers_mut().extend(header.map(|header| (AUTHORIZATION, header)));
            http.request(request)
        });
        reply.map(|reply| {
            reply.map_err(|cause| match proxy {
                Some(proxy) => BoxError::from(Proxied { proxy, cause: cause.into() }),
                None => cause.into(),
            })
        })
    });
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(config.extra_headers_layer().map_err(verbatim)?)
        .layer(DecompressionLayer::new().no_br().no_deflate().no_zstd().gzip(!config.disable_compression))
        .service(send);
    Ok(kube::Client::new(service, config.default_namespace))
}

fn dialer(proxy: Option<&Proxy>, tls: &Tls) -> Result<Dialer, Text> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEP_ALIVE));
    let Some(Proxy { address, account }) = proxy.cloned() else {
        return Ok(Dialer::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)));
    };
    if address.scheme_str() == Some("socks5") {
        let mut socks = SocksV5::new(address, tcp);
        if let Some((username, password)) = account {
            socks = socks.with_auth(username, password);
        }
        return Ok(Dialer::new(socks.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)));
    }
    // Go holds an HTTPS proxy to the cluster's own TLS settings.
    let mut tunnel = Tunnel::new(address, tls.over(tcp));
    if let Some((username, password)) = account {
        tunnel = tunnel.with_auth(basic(&username, &password)?);
    }
    Ok(Dialer::new(tunnel.map_err(BoxError::from)))
}

struct Tls {
    config: ClientConfig,
    server_name: Option<ServerName<'static>>,
}

impl Tls {
    fn new(settings: &mut kube::Config, certificate: Option<ClientCertificate>) -> Result<Self, Text> {
        if settings.accept_invalid_certs {
            // Then a host with no authorities of its own will do.
            settings.root_cert = Some(Vec::new());
        }
        let mut config = settings.rustls_client_config().map_err(verbatim)?;
        if let Some(certificate) = certificate {
            config.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(certified(&certificate, &config)?));
        }
        let server_name = settings.tls_server_name.clone().map(ServerName::try_from).transpose();
        let no_name = |_| text!("“tls-server-name” is not a host name.", "“tls-server-name” 不是有效的主机名。");
        Ok(Self { config, server_name: server_name.map_err(no_name)? })
    }

    fn over<Connector>(&self, connector: Connector) -> HttpsConnector<Connector> {
        let mut builder = HttpsConnectorBuilder::new().with_tls_config(self.config.clone()).https_or_http();
        if let Some(name) = self.server_name.clone() {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        builder.enable_http1().wrap_connector(connector)
    }
}

/// The certificate is the server's to judge. rustls would parse it to compare the keys, and reads only X.509 v3.
fn certified(certificate: &ClientCertificate, config: &ClientConfig) -> Result<CertifiedKey, Text> {
    let key = PrivateKeyDer::from_pem_slice(&certificate.key).ok();
    let key =
        key.and_then(|key| config.crypto_provider().key_provider.load_private_key(key).ok()).ok_or_else(|| {
            text!(
                "The client key must be an unencrypted key in PEM: RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519.",
                "客户端私钥必须是未加密的 PEM 格式私钥：2048 至 4096 位的 RSA、P-256、P-384 或 Ed25519。"
            )
        })?;
    let chain: Vec<_> = CertificateDer::pem_slice_iter(&certificate.chain).flatten().collect();
    let holds_key = |leaf: &CertificateDer<'_>| {
        key.public_key().is_none_or(|public| leaf.windows(public.len()).any(|part| part == public.as_ref()))
    };
    if !chain.first().is_some_and(holds_key) {
        return Err(text!(
            "The client certificate is damaged, or the key is not its own.",
            "客户端证书已损坏，或私钥与证书不匹配。"
        ));
    }
    Ok(CertifiedKey::new(chain, key))
}

struct Authorization {
    /// Read for each request, as it may be rotated at any time. While it gives no token, the last one holds.
    file: Option<PathBuf>,
    last: Mutex<Option<HeaderValue>>,
}

impl Authorization {
    fn new(auth: AuthMethod) -> Result<Self, Text> {
        let (file, header) = match auth {
            AuthMethod::Token(token) => (None, Some(bearer(&token)?)),
            AuthMethod::Password { username, password } => (None, Some(basic(&username, &password)?)),
            AuthMethod::TokenFile { file, fallback } => {
                let token = match std::fs::read_to_string(&file) {
                    Ok(token) if !token.trim().is_empty() => token,
                    _ if !fallback.is_empty() => fallback,
                    Ok(_) => {
                        return Err(text!("The file that “tokenFile” names is empty.", "“tokenFile” 指向的文件为空。"));
                    }
                    Err(cause) => return Err(unreadable(&file, cause)),
                };
                (Some(file), Some(bearer(&token)?))
            }
            AuthMethod::None | AuthMethod::Plugin(_) | AuthMethod::Oidc(_) => (None, None),
        };
        Ok(Self { file, last: Mutex::new(header) })
    }

    async fn header(&self) -> Option<HeaderValue> {
        if let Some(file) = &self.file
            && let Ok(token) = tokio::fs::read_to_string(file).await
            && let Ok(header) = bearer(&token)
        {
            *self.last.lock() = Some(header);
        }
        self.last.lock().clone()
    }
}

fn bearer(token: &str) -> Result<HeaderValue, Text> {
    header("Bearer", token.trim())
}

pub fn basic(username: &str, password: &str) -> Result<HeaderValue, Text> {
    header("Basic", &BASE64_STANDARD.encode(format!("{username}:{password}")))
}

fn header(scheme: &str, secret: &str) -> Result<HeaderValue, Text> {
    let value = HeaderValue::try_from(format!("{scheme} {secret}")).ok().filter(|_| !secret.is_empty());
    let mut value =
        value.ok_or_else(|| text!("The token is blank, or has several lines.", "令牌为空白，或包含多行内容。"))?;
    value.set_sensitive(true);
    Ok(value)
}

fn verbatim(cause: impl Display) -> Text {
    Text::verbatim(&cause.to_string())
}
