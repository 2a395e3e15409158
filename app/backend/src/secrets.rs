//! Reading one value of a Secret, on request and with the user's own credential.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::resource::Target;

use crate::{Connection, failure};

impl Connection {
    /// The value as text and `false`; or, if it is not text, in base64 and `true`.
    pub async fn reveal(&self, secret: &Target, key: &str) -> Result<(String, bool), Problem> {
        let object = self.get_target(secret).await?;
        let Some(encoded) = object["data"][key].as_str() else {
            return Err(Problem::new(
                ProblemKind::Conflict,
                failure::changed_meanwhile(&secret.object.qualified_name()),
            ));
        };
        let readable = |text: &String| !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
        let text = STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok()).filter(readable);
        Ok(text.map_or_else(|| (encoded.to_owned(), true), |text| (text, false)))
    }
}
