//! A revision's manifest, values and notes, for one who asks for them.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::helm::manifest::Manifest;
use kubridge_model::features::helm::{ReleaseText, RevisionRef};
use kubridge_model::{text, yaml};

use super::stored::{self, Stored};
use crate::Connection;
use crate::base::pool::{is_cancelled, run_blocking};

/// Of the values, once they are parsed.
const MAX_PARSED_BYTES: usize = 128 << 20;

/// The text of revision `number`, after that of the one that it is compared with. Without one, the first is empty.
pub async fn texts(
    connection: &Connection,
    release: &ObjectRef,
    before: Option<i64>,
    number: i64,
    wanted: ReleaseText,
) -> Result<[String; 2], Error> {
    let read = async |number| {
        stored::read(connection, &RevisionRef { release: release.clone(), number }, move |stored| pick(stored, wanted))
            .await?
    };
    let earlier = match before {
        Some(before) => read(before).await?,
        None => String::new(),
    };
    let later = read(number).await?;
    if wanted != ReleaseText::MaskedManifest {
        return Ok([earlier, later]);
    }
    run_blocking(move || {
        let [earlier, later] = [&earlier, &later].map(|text| Manifest::read(text, is_cancelled));
        Ok([earlier.masked(None, is_cancelled)?, later.masked(Some(&earlier), is_cancelled)?])
    })
    .await?
}

fn pick(stored: Stored, wanted: ReleaseText) -> Result<String, Error> {
    match wanted {
        ReleaseText::MaskedManifest | ReleaseText::Manifest => Ok(stored.manifest),
        ReleaseText::Notes => Ok(stored.info.notes),
        ReleaseText::Description => Ok(stored.info.description),
        ReleaseText::Values => {
            let Some(json) = stored.config.filter(|json| json.get() != "{}") else { return Ok(String::new()) };
            let small = Some(json.get()).filter(|json| yaml::json::parsed_bytes(json.as_bytes()) <= MAX_PARSED_BYTES);
            let values = small.and_then(|json| serde_json::from_str(json).ok()).ok_or_else(|| {
                Error::invalid(text!(
                    "The values are too large or too deep to show.",
                    "配置值过大或嵌套过深，无法显示。"
                ))
            })?;
            yaml::write(&values, is_cancelled)
        }
    }
}
