//! Reading one value of a Secret, on request and with the user's own credential.

use kubridge_model::base::error::{Error, ErrorKind, changed_meanwhile};
use kubridge_model::base::resource::Target;
use kubridge_model::kube::views::Secret;
use kubridge_model::review::secret::as_text;

use crate::{Connection, actions};

/// The value as text and `false`; or, if it is not text, in base64 and `true`.
pub async fn reveal_secret(connection: &Connection, secret: &Target, key: &str) -> Result<(String, bool), Error> {
    let object = actions::get_target(connection, secret).await?;
    let Some(encoded) = Secret::of(&object).data().get(key) else {
        return Err(Error::new(ErrorKind::Conflict, changed_meanwhile(&secret.object.qualified_name())));
    };
    Ok(as_text(encoded).map_or_else(|| (encoded.to_owned(), true), |text| (text, false)))
}
