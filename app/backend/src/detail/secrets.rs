//! Reading one value of a Secret, on request and with the user's own credential.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::review::secret::as_text;

use crate::Connection;
use crate::cluster::failure;

impl Connection {
    /// The value as text and `false`; or, if it is not text, in base64 and `true`.
    pub async fn reveal(&self, secret: &Target, key: &str) -> Result<(String, bool), Error> {
        let object = self.get_target(secret).await?;
        let Some(encoded) = object["data"][key].as_str() else {
            return Err(Error::new(ErrorKind::Conflict, failure::changed_meanwhile(&secret.object.qualified_name())));
        };
        Ok(as_text(encoded).map_or_else(|| (encoded.to_owned(), true), |text| (text, false)))
    }
}
