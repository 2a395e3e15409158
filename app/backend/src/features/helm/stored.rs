//! One revision as Helm stores it: JSON, usually gzipped, and then in base64 twice. Helm 3 and Helm 4 agree on that.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::text::Text;
use kubridge_model::features::helm::records::secret_name;
use kubridge_model::features::helm::{Chart, RevisionRef};
use kubridge_model::kube::resources::SECRETS;
use kubridge_model::kube::views::Secret;
use kubridge_model::review::differences::{Step, owners};
use kubridge_model::text;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Connection;
use crate::base::pool::Pool;

/// A Secret holds 1 MiB, which can unpack to a thousand times that. Real charts come to about ten.
const MAX_MEBIBYTES: u64 = 32;
const GZIP: [u8; 2] = [0x1f, 0x8b];

static POOL: Pool = Pool::new(2);

/// It has no `Debug`, since most of it is secret.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Stored {
    pub info: Info,
    pub chart: StoredChart,
    /// The values that the user gave.
    pub config: Option<Box<RawValue>>,
    pub manifest: String,
    /// The field manager that wrote it.
    #[serde(skip)]
    pub tool: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Info {
    pub last_deployed: String,
    pub description: String,
    pub notes: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredChart {
    pub metadata: Chart,
}

/// `take` runs off the async threads.
pub async fn read<T: Send + 'static>(
    connection: &Connection,
    RevisionRef { release, number }: &RevisionRef,
    take: impl FnOnce(Stored) -> T + Send + 'static,
) -> Result<T, Error> {
    let (name, number) = (release.name.clone(), *number);
    let secret =
        connection.find(&release.sibling(SECRETS, &secret_name(&name, number)), None).await?.ok_or_else(|| {
            let message =
                text!("Helm release {name} has no revision {number}.", "Helm 发布 {name} 没有版本 {number}。");
            Error::new(ErrorKind::NotFound, message)
        })?;
    let taken = POOL.run_blocking(move || {
        let secret = Secret::of(&secret);
        let tool = owners(*secret, &[Step::Field("data"), Step::Field("release")]).pop_first().map(str::to_owned);
        decode(secret.data().get("release").unwrap_or_default()).map(|stored| take(Stored { tool, ..stored }))
    });
    taken.await?.map_err(|cause| {
        let lead = text!(
            "Revision {number} of Helm release {name} cannot be read.",
            "无法读取 Helm 发布 {name} 的版本 {number}。"
        );
        Error::invalid(lead.then(cause))
    })
}

/// The decoders' own words are left out, as they can quote the content.
fn decode(encoded: &str) -> Result<Stored, Text> {
    let damaged = || text!("Its Secret is not in Helm's format.", "它的密文不是 Helm 的格式。");
    let mut bytes = BASE64_STANDARD
        .decode(encoded)
        .and_then(|inner| BASE64_STANDARD.decode(inner.trim_ascii()))
        .map_err(|_| damaged())?;
    if bytes.starts_with(&GZIP) {
        let (packed, limit) = (std::mem::take(&mut bytes), MAX_MEBIBYTES << 20);
        GzDecoder::new(&packed[..]).take(limit + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        if bytes.len() as u64 > limit {
            return Err(text!("It unpacks to more than {MAX_MEBIBYTES} MiB.", "它解压后超过了 {MAX_MEBIBYTES} MiB。"));
        }
    }
    serde_json::from_slice(&bytes).map_err(|_| damaged())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn twice(bytes: &[u8]) -> String {
        BASE64_STANDARD.encode(BASE64_STANDARD.encode(bytes))
    }

    fn packed(json: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(json).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn a_release_is_read_packed_or_not_and_a_bad_one_is_refused_without_its_content() {
        let json = br#"{"manifest": "m", "config": {"password": "hunter2"}}"#;
        assert!(
            [twice(json), twice(&packed(json))].iter().all(|one| decode(one).is_ok_and(|read| read.manifest == "m"))
        );
        let cut = &packed(json)[..20];
        for bad in [String::new(), "hunter2".to_owned(), twice(cut), twice(br#"{"info": "hunter2"}"#)] {
            assert_eq!(decode(&bad).err().unwrap().en, "Its Secret is not in Helm's format.");
        }
        let bomb = twice(&packed(&vec![b' '; (MAX_MEBIBYTES as usize + 1) << 20]));
        assert_eq!(decode(&bomb).err().unwrap().en, "It unpacks to more than 32 MiB.");
    }
}
