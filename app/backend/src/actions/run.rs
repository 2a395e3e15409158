//! One action on one object. It fails if the object was replaced meanwhile.

use jiff::Timestamp;
use kubridge_model::actions::{Method, ReadFirst, Write, refusal};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::views::Object;
use serde_json::Value;

use crate::store::audit::AuditEntry;
use crate::{Call, Connection, PatchType};

/// Returns what the user should know about the success, if anything.
pub async fn run(connection: &Connection, target: &Target, request: &ActionRequest) -> Result<Option<Text>, Error> {
    send(connection, target, request, &prepare(connection, target, request).await?).await
}

/// All that comes before the write.
pub(super) async fn prepare(connection: &Connection, target: &Target, request: &ActionRequest) -> Result<Write, Error> {
    if let Some(permission) = request.action().shared_console_right(&target.object) {
        let allowed = require_on_shared_console(connection, &permission).await;
        if allowed.is_err() {
            connection.audit(AuditEntry::about(request.audit_code(), &target.object).outcome(&allowed)).await;
        }
        allowed?;
    }
    let current = match request.reading() {
        ReadFirst::Never => Value::Null,
        reading => match get_target(connection, target).await {
            Err(error) if reading == ReadFirst::IfAllowed && error.kind == ErrorKind::Forbidden => Value::Null,
            other => other?,
        },
    };
    request.write(target, &current, Timestamp::now())
}

pub(super) async fn send(
    connection: &Connection,
    target: &Target,
    request: &ActionRequest,
    write: &Write,
) -> Result<Option<Text>, Error> {
    let sent = connection.send(call(write).audited_as(request.audit_code())).await;
    Ok(request.notice(&sent.map_err(|error| request.explain(error, target))?.body))
}

pub(crate) fn call(Write { method, object, subresource, body }: &Write) -> Call {
    let call = match method {
        Method::Create => Call::new(Verb::Create, object).body(body),
        Method::Delete => Call::new(Verb::Delete, object).body(body),
        Method::JsonPatch => Call::patch(object, PatchType::Json, body),
        Method::MergePatch => Call::patch(object, PatchType::Merge, body),
        Method::StrategicMergePatch => Call::patch(object, PatchType::Strategic, body),
    };
    subresource.iter().copied().fold(call, Call::subresource)
}

pub(crate) async fn get_target(connection: &Connection, target: &Target) -> Result<Value, Error> {
    let object = connection.get(&target.object).await?;
    if Object::of(&object).metadata().uid() == target.uid { Ok(object) } else { Err(refusal::replaced(target)) }
}

/// In personal mode the kubeconfig's own rights are all that counts.
pub(crate) async fn require_on_shared_console(connection: &Connection, permission: &Permission) -> Result<(), Error> {
    if connection.user().is_none() { Ok(()) } else { connection.require(permission).await }
}
