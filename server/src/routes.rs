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

use crate::features::{containers, pipelines};
use crate::guard::{self, Guard};
use crate::identity::SignIn;
use crate::limits::calls::{self, RecentCalls};
use crate::monitoring::{metrics, probes};
use crate::settings::Settings;
use crate::state::AppState;
use crate::{assets, identity, refusal, stream};

/// All that the routes are built from. Each handler is given only the part that it needs.
#[derive(Clone)]
pub struct Server {
    pub state: Arc<AppState>,
    pub sign_in: Arc<SignIn>,
    guard: Arc<Guard>,
    /// Whether `/metrics` has a port of its own, and so is not on the console's.
    separate_metrics: bool,
}

impl Server {
    pub async fn new(settings: &Settings, address: SocketAddr, console: Console) -> anyhow::Result<Self> {
        Ok(Self {
            sign_in: SignIn::new(settings, address, &console).await?.into(),
            guard: Guard::new(settings, address)?.into(),
            state: AppState::new(console, settings.base_path()).into(),
            separate_metrics: settings.metrics_listen().is_some(),
        })
    }

    pub fn router(&self) -> Router {
        let console = Router::new()
            .merge(self.probes())
            .merge(self.data())
            .merge(identity::public_routes().with_state(self.sign_in.clone()))
            .route("/api/cd.kuboard.cn/v4/{*action}", any(pipelines::call))
            .route("/api/cd.kuboard.cn/v4/openapi.json", get(pipelines::description))
            .route("/assets/{build}/{*name}", get(assets::asset))
            .fallback(get(page).with_state(self.clone()))
            .with_state(self.state.clone());
        let whole = match self.state.base_path.as_str() {
            "" => console,
            base => {
                let home = Redirect::temporary(&format!("{base}/"));
                self.probes().route("/", get(home)).nest_service(base, console).with_state(self.state.clone())
            }
        };
        whole.layer(from_fn_with_state(self.guard.clone(), guard::protect))
    }

    /// Served with and without the base path, which the kubelet and Prometheus need not know.
    fn probes(&self) -> Router<Arc<AppState>> {
        let probes = Router::new().route("/healthz", get("ok\n")).route("/readyz", get(probes::ready));
        if self.separate_metrics { probes } else { probes.route("/metrics", get(metrics::metrics)) }
    }

    /// All that the port of `--metrics-listen` answers.
    pub fn metrics_router(&self) -> Router {
        let metrics = Router::new().route("/metrics", get(metrics::metrics)).with_state(self.state.clone());
        metrics.layer(from_fn_with_state(self.guard.clone(), guard::protect))
    }

    /// Whatever tells of a cluster goes here, behind the origin check and the sign-in.
    fn data(&self) -> Router<Arc<AppState>> {
        let checks = (from_fn_with_state(Arc::<RecentCalls>::default(), calls::check), DefaultBodyLimit::disable());
        Router::new()
            .route("/api/stream", get(stream::stream))
            .merge(containers::routes())
            .merge(identity::routes().with_state(self.sign_in.clone()))
            .route("/api/{*function}", post(server_function).layer(checks))
            .layer(from_fn_with_state(self.sign_in.clone(), identity::require))
            .layer(from_fn(guard::same_origin))
    }
}

async fn server_function(Extension(caller): Extension<Caller>, request: Request) -> impl IntoResponse {
    let reply = leptos_axum::handle_server_fns_with_context(move || provide_context(caller.clone()), request).await;
    refusal::with_error_status(reply.into_response()).await
}

/// Every page is the same empty shell, which holds no data and so needs no sign-in.
async fn page(State(server): State<Server>, uri: Uri, headers: HeaderMap) -> Response {
    let status = if Route::parse(uri.path()) == Route::NotFound { StatusCode::NOT_FOUND } else { StatusCode::OK };
    let page = |origin_key: &str| {
        (status, assets::page(&server.state.base_path, &server.guard.portals, origin_key)).into_response()
    };
    server.sign_in.exchange(&uri, &headers, page).unwrap_or_else(|| page(""))
}
