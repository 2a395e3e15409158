//! Kubernetes judges a log or an exec only as it starts. These notice when the right to one is taken away later,
//! or can no longer be confirmed.

use std::time::Duration;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::{Permission, Verb};

use crate::Connection;
use crate::cluster::access::{Confirmation, RECHECK};
use crate::cluster::failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Log,
    Download,
    Upload,
}

impl Connection {
    /// Resolves once a transfer from or to a pod could no longer start: the right is lost or unconfirmed, the
    /// cluster is removed, or for an upload, it is marked read-only.
    pub async fn transfer_withdrawn(&self, transfer: Transfer, pod: &ObjectRef) -> Error {
        let refused = async {
            match transfer {
                Transfer::Log => self.log_withdrawn(pod).await,
                Transfer::Download => self.for_reading_files().exec_withdrawn(pod).await,
                Transfer::Upload => self.exec_withdrawn(pod).await,
            }
        };
        tokio::select! {
            why = refused => why,
            why = self.cluster.closed(), if transfer == Transfer::Upload => why,
            () = self.cluster.retired.cancelled() => failure::retired(self.cluster_id()),
        }
    }

    /// Resolves once the user is refused the logs of a pod, or of a workload's pods, which ends a log page. While the
    /// right is only unconfirmed the page stays, and each container's reader waits.
    pub async fn logs_refused(&self, object: &ObjectRef) -> Error {
        let permission = log_permission(object);
        // A right that was never held as a whole is told container by container.
        self.log_confirmed(object).await;
        loop {
            tokio::time::sleep(RECHECK).await;
            if let Some(refusal) = self.confirm(&permission).await.err().filter(is_refusal) {
                return refusal;
            }
        }
    }

    /// Resolves once the right to read a pod's log is lost or unconfirmed.
    pub(crate) async fn log_withdrawn(&self, pod: &ObjectRef) -> Error {
        let permission = log_permission(pod);
        withdrawn(self.cluster_id(), Confirmation::now(), RECHECK, || self.confirm(&permission)).await
    }

    pub(crate) async fn log_confirmed(&self, object: &ObjectRef) {
        let permission = log_permission(object);
        while self.require(&permission).await.is_err() {
            tokio::time::sleep(RECHECK).await;
        }
    }

    /// Resolves once the right to run commands in a pod is lost or unconfirmed.
    pub async fn exec_withdrawn(&self, pod: &ObjectRef) -> Error {
        withdrawn(self.cluster_id(), Confirmation::now(), RECHECK, || self.may_exec(pod)).await
    }
}

fn log_permission(object: &ObjectRef) -> Permission {
    let pods = object.sibling("pods", if object.resource == "pods" { &object.name } else { "" });
    Permission::new(Verb::Get, pods).on_subresource("log")
}

fn is_refusal(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Forbidden | ErrorKind::ReadOnly)
}

/// Asks again after each `pause`. A review that hangs does not put off the end.
async fn withdrawn<Review: Future<Output = Result<Confirmation, Error>>>(
    cluster: &str,
    mut latest: Confirmation,
    pause: Duration,
    review: impl Fn() -> Review,
) -> Error {
    loop {
        let answer = async {
            tokio::time::sleep(pause).await;
            review().await
        };
        tokio::select! {
            biased;
            () = tokio::time::sleep_until(latest.expires.into()) => return latest.error(cluster),
            answer = answer => match answer {
                Ok(new) => latest = Confirmation { expires: new.expires.max(latest.expires), ..new },
                Err(refusal) if is_refusal(&refusal) => return refusal,
                Err(failure) => latest.failure = Some(failure),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};
    use std::time::Instant;

    use kubridge_model::base::text::Text;

    use super::*;

    fn error(kind: ErrorKind) -> Error {
        Error::new(kind, Text::verbatim("The cause."))
    }

    #[tokio::test]
    async fn a_failed_review_is_borne_and_a_refusal_is_not() {
        let kinds = std::cell::RefCell::new(vec![ErrorKind::Forbidden, ErrorKind::Unreachable]);
        let review = || ready(Err(error(kinds.borrow_mut().pop().unwrap())));
        let why = withdrawn("prod", Confirmation::now(), Duration::ZERO, review).await;
        assert_eq!(why, error(ErrorKind::Forbidden));
    }

    #[tokio::test]
    async fn a_right_ends_with_its_confirmation_though_the_review_hangs() {
        let last = Confirmation { expires: Instant::now(), failure: Some(error(ErrorKind::Unreachable)) };
        assert_eq!(
            withdrawn("prod", last, Duration::ZERO, pending).await.message.en,
            "Cluster prod has not confirmed your rights for 30 s, so you get nothing new from it. The cause."
        );
    }
}
