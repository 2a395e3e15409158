//! Every URL that the server answers, and the checks in front of each.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Router};
use kubridge_api::Caller;
use kubridge_backend::Console;
use kubridge_model::base::route::Route;
use leptos::context::provide_context;
use tokio_util::sync::CancellationToken;

use crate::features::{containers, pipelines};
use crate::guard::{self, Guard};
use crate::identity::SignIn;
use crate::limits::calls;
use crate::limits::seats::Seats;
use crate::monitoring::metrics;
use crate::monitoring::probes::{self, Readiness};
use crate::settings::Settings;
use crate::stream::{self, Streams};
use crate::{assets, identity, refusal};

pub struct Server {
    pub console: Console,
    pub base_path: String,
    pub guard: Guard,
    pub sign_in: SignIn,
    pub streams: Streams,
    pub seats: Seats,
    pub readiness: Readiness,
    /// Whether `/metrics` has a port of its own, and so is not on the console's.
    separate_metrics: bool,
    /// Each terminal holds it for reading, so that shutdown can wait until their shells are hung up.
    pub terminals: tokio::sync::RwLock<()>,
    /// Cancelled at shutdown, which ends the streams.
    pub stopping: CancellationToken,
}

impl Server {
    pub async fn new(settings: &Settings, address: SocketAddr, console: Console) -> anyhow::Result<Self> {
        Ok(Self {
            sign_in: SignIn::new(settings, address, &console).await?,
            guard: Guard::new(settings, address)?,
            base_path: settings.base_path().to_owned(),
            streams: Default::default(),
            seats: Default::default(),
            terminals: Default::default(),
            readiness: Default::default(),
            separate_metrics: settings.metrics_listen().is_some(),
            stopping: Default::default(),
            console,
        })
    }
}

pub fn router(server: Arc<Server>) -> Router {
    let console = Router::new()
        .merge(probes(&server))
        .merge(data(&server))
        .merge(identity::entrances())
        .route("/api/cd.kuboard.cn/v4/{*action}", any(pipelines::call))
        .route("/api/cd.kuboard.cn/v4/openapi.json", get(pipelines::description))
        .route("/assets/{build}/{*name}", get(assets::asset))
        .fallback(get(page))
        .with_state(server.clone());
    let whole = match server.base_path.as_str() {
        "" => console,
        base => {
            let home = Redirect::temporary(&format!("{base}/"));
            probes(&server).route("/", get(home)).nest_service(base, console).with_state(server.clone())
        }
    };
    whole.layer(from_fn_with_state(server, guard::protect))
}

/// Served with and without the base path, which the kubelet and Prometheus need not know.
fn probes(server: &Server) -> Router<Arc<Server>> {
    let probes = Router::new().route("/healthz", get("ok\n")).route("/readyz", get(probes::ready));
    if server.separate_metrics { probes } else { probes.route("/metrics", get(metrics::metrics)) }
}

/// All that the port of `--metrics-listen` answers.
pub fn metrics_router(server: Arc<Server>) -> Router {
    let metrics = Router::new().route("/metrics", get(metrics::metrics)).with_state(server.clone());
    metrics.layer(from_fn_with_state(server, guard::protect))
}

/// Whatever tells of a cluster goes here, behind the origin check and the sign-in.
fn data(server: &Arc<Server>) -> Router<Arc<Server>> {
    let checks = (from_fn_with_state(Arc::<calls::Seen>::default(), calls::admit), DefaultBodyLimit::disable());
    Router::new()
        .route("/api/stream", get(stream::stream))
        .merge(containers::routes())
        .merge(identity::routes())
        .route("/api/{*function}", post(server_function).layer(checks))
        .layer(from_fn_with_state(server.clone(), identity::require))
        .layer(from_fn(guard::same_origin))
}

async fn server_function(Extension(caller): Extension<Caller>, request: Request) -> impl IntoResponse {
    let reply = leptos_axum::handle_server_fns_with_context(move || provide_context(caller.clone()), request).await;
    refusal::with_fitting_status(reply.into_response()).await
}

/// Every page is the same empty shell, which holds no data and so needs no sign-in.
async fn page(State(server): State<Arc<Server>>, uri: Uri, headers: HeaderMap) -> Response {
    server.sign_in.exchange(&server.base_path, &uri, &headers).unwrap_or_else(|| {
        let status = if Route::parse(uri.path()) == Route::NotFound { StatusCode::NOT_FOUND } else { StatusCode::OK };
        (status, assets::page(&server.base_path, &server.guard.portals)).into_response()
    })
}
