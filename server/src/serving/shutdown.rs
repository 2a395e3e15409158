//! Stopping in steps, so that a load balancer moves on first and requests under way finish.

use std::net::SocketAddr;
use std::time::Duration;

use axum_server::Handle;

use crate::settings::Settings;
use crate::state::AppState;

const DEFAULT_TIMEOUT_SECONDS: u32 = 5;

pub struct Shutdown {
    signals: Signals,
    delay: Duration,
    timeout: Duration,
}

impl Shutdown {
    pub fn new(settings: &Settings) -> std::io::Result<Self> {
        Ok(Self {
            signals: Signals::catch()?,
            delay: Duration::from_secs(settings.shutdown_delay.unwrap_or_default().into()),
            timeout: Duration::from_secs(settings.shutdown_timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into()),
        })
    }

    /// Returns when waiting is over, which a server with nothing left to do does not wait for.
    pub async fn run(mut self, state: &AppState, handle: Handle<SocketAddr>) {
        self.signals.next().await;
        state.readiness.withdraw();
        if !self.delay.is_zero() {
            tracing::info!(seconds = self.delay.as_secs(), "stopping after the shutdown delay");
            self.wait(self.delay).await;
        }
        state.stopping.cancel();
        handle.graceful_shutdown(None);
        self.wait(self.timeout).await;
    }

    /// A second signal ends the wait at once.
    async fn wait(&mut self, time: Duration) {
        let _ = tokio::time::timeout(time, self.signals.next()).await;
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn catch() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn catch() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
