//! The certificate in a TLS Secret.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::features::configuration::certificate::describe;
use kubridge_model::kube::views::Secret;

use crate::Connection;

/// Of a value in base64, or else of the Secret's own.
pub async fn certificate(connection: &Connection, secret: &ObjectRef, typed: Option<String>) -> Result<Section, Error> {
    let encoded = match typed {
        Some(typed) => typed,
        None => Secret::of(&connection.get(secret).await?).data().get("tls.crt").unwrap_or_default().to_owned(),
    };
    describe(&BASE64_STANDARD.decode(encoded).unwrap_or_default(), Timestamp::now())
}
