//! Kubernetes judges a log or an exec only as it starts. These notice when the right to one is taken away later,
//! or can no longer be confirmed.

use kubridge_model::access::{Permission, Verb};
use kubridge_model::problem::Problem;
use kubridge_model::resource::ObjectRef;

use crate::access::RECHECK;
use crate::{Connection, failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Log,
    Download,
    Upload,
}

impl Connection {
    /// Resolves once a transfer from or to a pod could no longer start: the user has lost the right, the cluster is
    /// removed, or for an upload, it is marked read-only.
    pub async fn transfer_withdrawn(&self, transfer: Transfer, pod: &ObjectRef) -> Problem {
        let refused = async {
            match transfer {
                Transfer::Log => self.logs_withdrawn(pod).await,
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

    /// Resolves once the user has lost the right to read the logs of a pod, or of a workload's pods.
    pub async fn logs_withdrawn(&self, object: &ObjectRef) -> Problem {
        let pods = object.sibling("pods", if object.resource == "pods" { &object.name } else { "" });
        let permission = Permission::new(Verb::Get, pods).on_subresource("log");
        // A right that was never held as a whole is told container by container.
        while self.require(&permission).await.is_err() {
            tokio::time::sleep(RECHECK).await;
        }
        loop {
            tokio::time::sleep(RECHECK).await;
            if let Err(refusal) = self.require(&permission).await {
                return refusal;
            }
        }
    }

    /// Resolves once the user has lost the right to run commands in a pod.
    pub async fn exec_withdrawn(&self, pod: &ObjectRef) -> Problem {
        loop {
            tokio::time::sleep(RECHECK).await;
            if let Err(refusal) = self.may_exec(pod).await {
                return refusal;
            }
        }
    }
}
