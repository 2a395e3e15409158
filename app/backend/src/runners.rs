//! Which feature runs each kind of operation.

use kubridge_model::base::error::Error;
use kubridge_model::kinds::operations::OperationRequest;

use crate::actions;
use crate::features::{manifests, nodes, rollouts};
use crate::operations::Starter;

/// Returns once it is recorded, and gives whether it is new.
pub async fn start(starter: Starter, request: OperationRequest) -> Result<bool, Error> {
    match request {
        OperationRequest::Action(plan) => actions::start(starter, plan).await,
        OperationRequest::Import(writes) => manifests::start_import(starter, writes).await,
        OperationRequest::Drain(drain) => nodes::start_drain(starter, drain).await,
        OperationRequest::UpdateNodes(canary) => rollouts::start_update(starter, canary).await,
        OperationRequest::RollBackNodes(rollback) => rollouts::start_rollback(starter, rollback).await,
    }
}
