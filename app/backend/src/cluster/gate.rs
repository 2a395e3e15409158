//! The one way to send a [`Call`](super::Call) or to open a stream into a pod.
//!
//! The gate enforces read-only and writes the audit record. It leaves rights to the API server: a [`Permit`] sends
//! only under the name of its connection's user.

use std::time::Duration;

use http::Response;
use kube::client::Body;
use kubridge_model::base::error::Error;

use super::{Call, Connection, Intent};
use crate::store::audit::{self, AuditEntry};

/// A little over the API server's own limit for a request, so that its explanation arrives first.
pub(super) const TIMEOUT: Duration = Duration::from_secs(65);

/// The means to do one thing, which may take several requests. Only [`Connection::gate`] makes one.
pub(crate) struct Permit {
    connection: Connection,
    /// A refusal is returned by the first request, so that invalid input is reported as invalid in every mode.
    allowed: Result<(), Error>,
}

impl Connection {
    pub(crate) async fn gate<T, Work: Future<Output = Result<T, Error>>>(
        &self,
        intent: Intent,
        work: impl FnOnce(Permit) -> Work,
    ) -> Result<T, Error> {
        let allowed = if matches!(intent, Intent::Read) { Ok(()) } else { self.require_writable() };
        let work = work(Permit { connection: self.clone(), allowed });
        let Intent::Write(entry) = intent else { return work.await };
        let entry = self.origin.as_deref().into_iter().fold(entry, AuditEntry::origin);
        audit::record_around(&self.store, self.user(), entry, work).await
    }

    /// Records what has no request of its own: a refusal before the gate, or the end of a terminal.
    pub(crate) async fn audit(&self, entry: AuditEntry) {
        audit::record(&self.store, self.user(), entry).await;
    }
}

impl Permit {
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    pub(super) async fn send(self, call: &Call) -> Result<Response<Body>, Error> {
        self.allowed?;
        let Connection { cluster, principal, .. } = &self.connection;
        let request = call.request(&self.connection.served(&call.permission.object.resource).await?)?;
        cluster.exchange(principal, request, Some(call), TIMEOUT).await
    }

    /// kube's client, for the protocols that a [`Call`] cannot carry.
    pub(super) async fn client(&self) -> Result<kube::Client, Error> {
        self.allowed.clone()?;
        self.connection.cluster.client(&self.connection.principal).await
    }
}
