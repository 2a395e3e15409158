//! Prometheus metrics. They need no sign-in, so they are counts and never names.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use kubridge_model::base::error::Error;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Registry, Unit};

use crate::limits::quotas::Quota;
use crate::refusal::Refusal;
use crate::state::AppState;

const SECONDS: [f64; 10] = [0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct DurationLabels {
    class: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct RequestLabels {
    class: &'static str,
    code: u16,
}

static REQUESTS: LazyLock<Family<RequestLabels, Counter>> = LazyLock::new(Family::default);
static DURATIONS: LazyLock<Family<DurationLabels, Histogram>> =
    LazyLock::new(|| Family::new_with_constructor(|| Histogram::new(SECONDS)));

pub(super) fn count_request(class: &'static str, status: StatusCode, elapsed: Duration) {
    REQUESTS.get_or_create(&RequestLabels { class, code: status.as_u16() }).inc();
    DURATIONS.get_or_create(&DurationLabels { class }).observe(elapsed.as_secs_f64());
}

pub async fn metrics(State(state): State<Arc<AppState>>) -> Result<impl IntoResponse, Refusal> {
    let database_up = state.readiness.database_answers(state.console.store()).await;
    let cache = state.console.cache_size();
    let mut registry = Registry::with_prefix("kubridge");
    registry.register("build", "The running version", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
    for (name, help, value) in [
        ("cache_watches", "Shared watches that feed the row cache", cache.watches),
        ("cache_rows", "Rows in the cache", cache.rows),
        ("live_streams", "Open live streams", state.quotas.in_use(Quota::Stream)),
        ("log_sockets", "Open log pages", state.quotas.in_use(Quota::Log)),
        ("terminals", "Open terminals", state.quotas.in_use(Quota::Terminal)),
        ("tasks", "Live tasks of the runtime", tokio::runtime::Handle::current().metrics().num_alive_tasks()),
        ("database_up", "Whether the database answers", database_up.into()),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    registry.register("http_requests", "Requests that were answered", REQUESTS.clone());
    registry.register_with_unit("http_request_duration", "Time until a reply begins", Unit::Seconds, DURATIONS.clone());
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
