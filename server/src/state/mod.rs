//! What the handlers share. The sign-in and the guard have state of their own.

mod readiness;

use kubridge_backend::Console;
use tokio_util::sync::CancellationToken;

use self::readiness::Readiness;
use crate::limits::browsers::BrowserStreams;
use crate::limits::quotas::Quotas;

pub struct AppState {
    pub console: Console,
    pub base_path: String,
    pub browser_streams: BrowserStreams,
    pub quotas: Quotas,
    pub readiness: Readiness,
    /// Each terminal holds it for reading, so that shutdown can wait until their shells are hung up.
    pub terminals: tokio::sync::RwLock<()>,
    /// Cancelled at shutdown, which ends the streams.
    pub stopping: CancellationToken,
}

impl AppState {
    pub fn new(console: Console, base_path: &str) -> Self {
        Self {
            console,
            base_path: base_path.to_owned(),
            browser_streams: Default::default(),
            quotas: Default::default(),
            readiness: Default::default(),
            terminals: Default::default(),
            stopping: Default::default(),
        }
    }
}
