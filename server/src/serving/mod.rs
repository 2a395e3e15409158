//! Taking connections, plain or encrypted, until the process is told to stop.

mod normalize;
mod shutdown;
mod tls;

use std::net::{Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum_server::Handle;
use axum_server::tls_rustls::RustlsAcceptor;
use tokio::net::TcpListener;

use self::shutdown::Shutdown;
use self::tls::Certificate;
use crate::limits::stall;
use crate::monitoring::requests;
use crate::settings::Settings;
use crate::state::AppState;

/// A connection that has asked for nothing by then is closed.
const FIRST_REQUEST: Duration = Duration::from_secs(60);
const PING: Duration = Duration::from_secs(30);
/// Far wider than one request's, so that an upload to a slow container does not hold up the browser's other requests.
const CONNECTION_WINDOW_BYTES: u32 = 16 << 20;

pub struct Listener {
    socket: std::net::TcpListener,
    metrics: Option<std::net::TcpListener>,
    certificate: Option<Certificate>,
    shutdown: Shutdown,
    pub address: SocketAddr,
}

impl Listener {
    /// From here on, connections and signals wait for [`Self::serve`].
    pub async fn bind(settings: &Settings) -> anyhow::Result<Self> {
        let certificate = Certificate::read(settings).await?;
        let socket = bind(&settings.listen(), "--listen").await?;
        let metrics = match settings.metrics_listen() {
            Some(listen) => Some(bind(&listen, "--metrics-listen").await?),
            None => None,
        };
        Ok(Self { address: socket.local_addr()?, socket, metrics, certificate, shutdown: Shutdown::new(settings)? })
    }

    /// Every request has a `ConnectInfo<SocketAddr>`, and the headers that [`normalize`] describes.
    pub async fn serve(self, console: Router, metrics: Router, state: &Arc<AppState>) -> anyhow::Result<()> {
        if let Some(socket) = self.metrics {
            tracing::info!("serving metrics at http://{}/metrics", socket.local_addr()?);
            let server = axum_server::from_tcp(socket)?.first_request_timeout(FIRST_REQUEST);
            tokio::spawn(server.serve(metrics.into_make_service()));
        }
        let service = console
            .layer(from_fn_with_state(state.clone(), requests::observe))
            .layer(map_request_with_state(self.certificate.is_some(), normalize::request))
            .into_make_service_with_connect_info::<SocketAddr>();
        let handle = Handle::new();
        let mut plain = axum_server::from_tcp(self.socket)?.handle(handle.clone()).first_request_timeout(FIRST_REQUEST);
        plain
            .http_builder()
            .http2()
            .enable_connect_protocol()
            .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
            .keep_alive_interval(PING)
            .keep_alive_timeout(PING);

        let serving = async {
            match self.certificate {
                None => plain.acceptor(stall::Acceptor).serve(service).await?,
                Some(certificate) => {
                    let acceptor = RustlsAcceptor::new(certificate.config()).acceptor(stall::Acceptor);
                    tokio::spawn(certificate.follow_renewals());
                    plain.acceptor(acceptor).serve(service).await?;
                }
            }
            drop(state.terminals.write().await);
            anyhow::Ok(())
        };
        tokio::select! {
            result = serving => result?,
            () = self.shutdown.run(state, handle) => tracing::warn!("gave up on the requests still under way"),
        }
        Ok(())
    }
}

async fn bind(listen: &str, flag: &str) -> anyhow::Result<std::net::TcpListener> {
    let socket = match listen.strip_prefix("*:").and_then(|port| port.parse().ok()) {
        // The first takes IPv4 too, and the second is for a machine without IPv6.
        Some(port) => {
            TcpListener::bind(&[(Ipv6Addr::UNSPECIFIED, port).into(), SocketAddr::from(([0; 4], port))][..]).await
        }
        None => TcpListener::bind(listen).await,
    };
    Ok(socket.with_context(|| format!("cannot listen on {listen}; choose another address with {flag}"))?.into_std()?)
}
