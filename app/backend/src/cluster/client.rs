//! One cluster: its client, made on first use, and what is remembered about it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::{Extensions, HeaderMap, Request, Response, StatusCode};
use jiff::Timestamp;
use kube::client::Body;
use kubridge_model::base::cluster::{ClusterInfo, ClusterMarks, ManagedCluster};
use kubridge_model::base::error::Error;
use kubridge_model::kube::failure;
use kubridge_model::text;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

use super::clock::ClockOffset;
use super::credential::Credential;
use super::kubeconfig::CredentialSource;
use super::kubeconfig_files::blocking;
use super::throttle::Throttle;
use super::transport::SHORT_TIMEOUT;
use super::{Call, Principal, login, transport};
use crate::base::memo::Memo;
use crate::cluster::kube_error;

/// Logins that the cluster refuses are repeated no faster than this.
const LOGIN_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) struct Cluster {
    pub(super) id: String,
    info: tokio::sync::watch::Sender<ClusterInfo>,
    /// Cancelled once the cluster is removed, or another with a new credential has taken its place.
    pub(super) retired: CancellationToken,
    pub(super) source: CredentialSource,
    login: Memo<Login>,
    shared: Mutex<Extensions>,
    throttle: Throttle,
    pub(super) clock: ClockOffset,
}

#[derive(Clone)]
pub(super) struct Login {
    client: kube::Client,
    expires: Option<Timestamp>,
    /// The cluster refused the credential, or left a request unanswered.
    spent: Arc<AtomicBool>,
    /// Whether the kubeconfig itself names someone to act as.
    impersonates: bool,
    pub verifies_server: bool,
    pub proxy: Option<String>,
}

impl Cluster {
    pub(super) fn new(info: ClusterInfo, source: CredentialSource) -> Self {
        let (retired, login, shared, throttle, clock) = Default::default();
        Self {
            id: info.id.clone(),
            info: tokio::sync::watch::Sender::new(info),
            retired,
            source,
            login,
            shared,
            throttle,
            clock,
        }
    }

    /// The one `T` that all users of this cluster share, made on first use.
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.shared.lock().get_or_insert_default::<Arc<T>>().clone()
    }

    /// Contacts no cluster.
    pub async fn describe(&self) -> ManagedCluster {
        let settings = self.source.settings().await.ok();
        let plugin = settings.as_ref().is_some_and(|settings| settings.needs_login());
        let server = settings.map(|settings| without_user(&settings.config.cluster_url)).unwrap_or_default();
        ManagedCluster { info: self.info(), server, needs_login: plugin && self.login.age().is_none() }
    }

    pub fn imported_credential(&self) -> Option<&Credential> {
        self.source.credential()
    }

    pub(super) fn info(&self) -> ClusterInfo {
        self.info.borrow().clone()
    }

    pub(super) fn is_read_only(&self) -> bool {
        self.info.borrow().marks.read_only
    }

    pub(super) fn mark(&self, marks: ClusterMarks) {
        self.info.send_modify(|info| info.marks = marks);
    }

    /// Waits until the cluster may no longer be changed through this console, and says why.
    pub(super) async fn closed(&self) -> Error {
        let mut info = self.info.subscribe();
        let marked = async { info.wait_for(|info| info.marks.read_only).await.is_ok() };
        tokio::select! {
            () = self.retired.cancelled() => failure::retired(&self.id),
            true = marked => failure::marked_read_only(&self.id),
        }
    }

    pub(super) async fn client(&self, principal: &Principal) -> Result<kube::Client, Error> {
        let login = self.login().await?;
        let (identity, client) = (self.identity(&login, principal)?, login.client);
        if identity.is_empty() {
            return Ok(client);
        }
        let namespace = client.default_namespace().to_owned();
        let impersonating = tower::service_fn(move |mut request: Request<Body>| {
            request.headers_mut().extend(identity.clone());
            let client = client.clone();
            async move { client.send(request).await }
        });
        Ok(kube::Client::new(impersonating, namespace))
    }

    /// kube would add a kubeconfig's own `as-groups` to the user's.
    fn identity(&self, login: &Login, principal: &Principal) -> Result<HeaderMap, Error> {
        if login.impersonates && principal.user().is_some() {
            let cause = text!(
                "Its user has “as” settings, and a shared console must choose whom to impersonate.",
                "其用户带有 “as” 设置，而共享控制台必须自行决定模拟哪个用户。"
            );
            return Err(failure::unusable_context(&self.id, cause));
        }
        principal.headers()
    }

    /// An expired or refused credential is read anew, so that logging in again elsewhere needs no restart.
    pub(super) async fn login(&self) -> Result<Login, Error> {
        let fresh = |login: &Login, age| {
            let expired = login.expires.is_some_and(|expires| expires <= Timestamp::now() + SHORT_TIMEOUT);
            age < LOGIN_INTERVAL || !(expired || login.spent.load(Ordering::Relaxed))
        };
        let (id, source) = (self.id.clone(), self.source.clone());
        let fetch = async move {
            let unusable = |cause| failure::unusable_context(&id, cause);
            let mut settings = source.settings().await.map_err(unusable)?;
            let expires = login::log_in(&id, &source, &mut settings).await?;
            let impersonates = settings.config.auth_info.impersonate.is_some();
            let verifies_server = !settings.config.accept_invalid_certs;
            let proxy = settings.proxy.as_ref().map(ToString::to_string);
            let client = blocking(|| transport::client(settings)).await.map_err(unusable)?;
            Ok(Login { client, expires, spent: Arc::default(), impersonates, verifies_server, proxy })
        };
        self.login.get(fresh, Box::pin(fetch)).await.result
    }

    /// Sends a request once. `timeout` covers the reply's head; a reply that is no success becomes an error.
    pub(super) async fn exchange(
        &self,
        principal: &Principal,
        mut request: Request<Vec<u8>>,
        call: Option<&Call>,
        timeout: Duration,
    ) -> Result<Response<Body>, Error> {
        if self.retired.is_cancelled() {
            return Err(failure::retired(&self.id));
        }
        let (about, attempted) = (call.map(|call| &call.permission), call.and_then(Call::attempted));
        // A write is something that the user has just asked for, and never a retry.
        let reads = about.is_none_or(|about| !about.verb.writes());
        let flow = reads.then(|| (principal.clone(), request.uri().path().to_owned()));
        flow.iter().try_for_each(|flow| self.throttle.check(flow))?;
        let (id, login) = (&self.id, self.login().await?);
        request.headers_mut().extend(self.identity(&login, principal)?);
        let sent = async {
            let began = Timestamp::now();
            let response = login.client.send(request.map(Body::from)).await?;
            let status = response.status();
            if status.is_success() {
                self.clock.note(response.headers(), began, Timestamp::now());
                return Ok(Ok(response));
            }
            login.spent.fetch_or(status == StatusCode::UNAUTHORIZED, Ordering::Relaxed);
            let (head, body) = response.into_parts();
            let mut error = failure::from_reply(id, status.as_u16(), &body.collect_bytes().await?, about);
            flow.into_iter().for_each(|flow| self.throttle.note(flow, &head.headers, &error));
            if status == StatusCode::UNAUTHORIZED && self.source.credential().is_some() {
                error.message = failure::import_refused(id);
            }
            Ok(Err(error))
        };
        match tokio::time::timeout(timeout, sent).await {
            Ok(reply) => reply.unwrap_or_else(|error| Err(kube_error::from_kube(id, &error, attempted))),
            Err(_) => {
                // The client's other idle connections are probably dead too, and each would cost one more timeout.
                login.spent.store(true, Ordering::Relaxed);
                Err(failure::through(login.proxy.as_deref(), failure::silent(id, timeout, attempted)))
            }
        }
    }

    /// The whole body of a reply, as JSON.
    pub(super) async fn read<T: DeserializeOwned>(
        &self,
        body: Body,
        call: Option<&Call>,
        timeout: Duration,
    ) -> Result<T, Error> {
        let (id, attempted) = (&self.id, call.and_then(Call::attempted));
        let bytes = tokio::time::timeout(timeout, body.collect_bytes()).await;
        let bytes = bytes.map_err(|_| failure::silent(id, timeout, attempted))?;
        let bytes = bytes.map_err(|error| kube_error::from_kube(id, &error, attempted))?;
        serde_json::from_slice(&bytes).map_err(|error| failure::garbled(id, &error))
    }

    /// A small question that needs no right of its own, and has the same answer for everyone.
    pub(super) async fn ask<T: DeserializeOwned>(&self, request: http::Result<Request<Vec<u8>>>) -> Result<T, Error> {
        self.ask_as(&Principal::Console, request).await
    }

    pub(super) async fn ask_as<T: DeserializeOwned>(
        &self,
        principal: &Principal,
        request: http::Result<Request<Vec<u8>>>,
    ) -> Result<T, Error> {
        let response = self.exchange(principal, request.map_err(Error::internal)?, None, SHORT_TIMEOUT).await?;
        self.read(response.into_body(), None, SHORT_TIMEOUT).await
    }
}

fn without_user(address: &http::Uri) -> String {
    let host = address.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default();
    format!("{}://{host}{}", address.scheme_str().unwrap_or("https"), address.path().trim_end_matches('/'))
}
