//! A signed-in browser, and the end of its sign-in.

use std::time::{Duration, Instant};

use futures::FutureExt;
use jiff::Timestamp;
use kubridge_backend::Principal;
use kubridge_backend::identity::{Accounts, SignedIn};

/// How often an open stream looks whether its sign-in was revoked, on this replica or another.
const RECHECK: Duration = Duration::from_secs(3);
/// How long a stream goes on while the database cannot say.
const OUTAGE_GRACE: Duration = Duration::from_secs(30);

/// Data routes find it, and the `Caller`, among the request's extensions.
#[derive(Clone)]
pub struct Session {
    pub browser: String,
    /// What a frame's cookie would hold. A proxy's user has none, and so nothing that would work without the proxy.
    pub(super) ticket: Option<String>,
    /// What each request must bring beside the cookie.
    pub(super) origin_key: Option<String>,
    pub(super) expires: i64,
    pub(super) shared: Option<(Accounts, SignedIn)>,
}

impl Session {
    pub(super) fn of_user(accounts: &Accounts, signed_in: SignedIn) -> Self {
        let (browser, ticket, expires) = (signed_in.id.clone(), Some(signed_in.id.clone()), signed_in.expires);
        Self { browser, ticket, origin_key: None, expires, shared: Some((accounts.clone(), signed_in)) }
    }

    pub(super) fn principal(&self) -> Principal {
        self.shared.as_ref().map_or(Principal::Console, |(_, signed_in)| Principal::User(signed_in.user.clone()))
    }

    pub(super) fn seconds_left(&self) -> i64 {
        (self.expires - Timestamp::now().as_second()).max(0)
    }

    /// Resolves once the sign-in expires or is revoked, or its user's groups change. A task of its own watches, so a
    /// stream that stalls holds no connection to the database.
    pub fn ended(&self) -> impl Future<Output = ()> + Send + use<> {
        let (session, (mut alive, ended)) = (self.clone(), tokio::sync::oneshot::channel::<()>());
        tokio::spawn(async move {
            tokio::select! {
                () = alive.closed() => {}
                () = tokio::time::sleep(Duration::from_secs(session.seconds_left().unsigned_abs())) => {}
                () = session.revoked() => {}
            }
        });
        ended.map(drop)
    }

    async fn revoked(&self) {
        let Some((accounts, own)) = &self.shared else { return std::future::pending().await };
        let mut confirmed = Instant::now();
        while confirmed.elapsed() < OUTAGE_GRACE {
            tokio::time::sleep(RECHECK).await;
            match tokio::time::timeout(RECHECK, accounts.resume(&own.id)).await {
                Ok(Ok(present)) if present.as_ref() == Some(own) => confirmed = Instant::now(),
                Ok(Ok(_)) => return,
                Ok(Err(_)) | Err(_) => {}
            }
        }
    }
}
