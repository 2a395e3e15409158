//! Reading a pod's scheduling gates.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::kube::gates;
use kubridge_model::kube::views::Pod;

use crate::{Connection, actions};

pub async fn scheduling_gates(connection: &Connection, pod: &Target) -> Result<Vec<String>, Error> {
    Ok(gates::of(Pod::of(&actions::get_target(connection, pod).await?)).into_iter().map(str::to_owned).collect())
}
