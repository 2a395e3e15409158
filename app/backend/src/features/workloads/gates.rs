//! Reading and releasing a pod's scheduling gates.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::kube::gates;

use crate::actions::operations::explained;
use crate::{Call, Connection, PatchType};

impl Connection {
    pub async fn gates(&self, pod: &Target) -> Result<Vec<String>, Error> {
        Ok(gates::of(&self.get_target(pod).await?).into_iter().map(str::to_owned).collect())
    }

    /// A gate that is already gone is no error.
    pub async fn release_gates(&self, pod: &Target, names: &[String]) -> Result<(), Error> {
        let call = Call::patch(&pod.object, PatchType::Strategic, &gates::release(&pod.uid, names));
        self.send(call.audited_as("release-gates")).await.map(drop).map_err(|error| explained(error, pod))
    }
}
