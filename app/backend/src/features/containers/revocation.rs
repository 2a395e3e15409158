//! Ending a log, a terminal or a transfer when the right to it is gone.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::pods_of;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::failure;

use crate::Connection;
use crate::cluster::access::{AccessLease, RECHECK};
use crate::cluster::revocation::{is_refusal, revoked};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferKind {
    Log,
    Download,
    Upload,
}

/// Resolves once a transfer from or to a pod could no longer start: the right is lost or unconfirmed, the
/// cluster is removed, or for an upload, it is marked read-only.
pub async fn transfer_revoked(connection: &Connection, transfer: TransferKind, pod: &ObjectRef) -> Error {
    let refused = async {
        match transfer {
            TransferKind::Log => log_revoked(connection, pod).await,
            TransferKind::Download => {
                revoked(connection.cluster_id(), AccessLease::now(), || connection.may_exec_to_read(pod)).await
            }
            TransferKind::Upload => exec_revoked(connection, pod).await,
        }
    };
    tokio::select! {
        why = refused => why,
        why = connection.closed(), if transfer == TransferKind::Upload => why,
        () = connection.retired().cancelled_owned() => failure::retired(connection.cluster_id()),
    }
}

/// Resolves once the user is refused the logs of a pod, or of a workload's pods, which ends a log page. While the
/// right is only unconfirmed the page stays, and each container's reader waits.
pub async fn logs_refused(connection: &Connection, object: &ObjectRef) -> Error {
    let permission = log_permission(object);
    // A right that was never held as a whole is told container by container.
    log_confirmed(connection, object).await;
    loop {
        tokio::time::sleep(RECHECK).await;
        if let Some(refusal) = connection.confirm(&permission).await.err().filter(is_refusal) {
            return refusal;
        }
    }
}

/// Resolves once the right to read a pod's log is lost or unconfirmed.
pub(crate) async fn log_revoked(connection: &Connection, pod: &ObjectRef) -> Error {
    let permission = log_permission(pod);
    revoked(connection.cluster_id(), AccessLease::now(), || connection.confirm(&permission)).await
}

pub(crate) async fn log_confirmed(connection: &Connection, object: &ObjectRef) {
    let permission = log_permission(object);
    while connection.require(&permission).await.is_err() {
        tokio::time::sleep(RECHECK).await;
    }
}

/// Resolves once the right to run commands in a pod is lost or unconfirmed.
pub async fn exec_revoked(connection: &Connection, pod: &ObjectRef) -> Error {
    revoked(connection.cluster_id(), AccessLease::now(), || connection.may_exec(pod)).await
}

fn log_permission(object: &ObjectRef) -> Permission {
    Permission::new(Verb::Get, pods_of(object)).on_subresource("log")
}
