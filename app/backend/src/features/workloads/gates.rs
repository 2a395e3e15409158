//! Reading and releasing a pod's scheduling gates.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::kube::gates;

use crate::actions::explained;
use crate::{Call, Connection, PatchType, actions};

pub async fn scheduling_gates(connection: &Connection, pod: &Target) -> Result<Vec<String>, Error> {
    Ok(gates::of(&actions::get_target(connection, pod).await?).into_iter().map(str::to_owned).collect())
}

/// A gate that is already gone is no error.
pub async fn release_gates(connection: &Connection, pod: &Target, names: &[String]) -> Result<(), Error> {
    let call = Call::patch(&pod.object, PatchType::Strategic, &gates::release(&pod.uid, names));
    connection.send(call.audited_as("release-gates")).await.map(drop).map_err(|error| explained(error, pod))
}
