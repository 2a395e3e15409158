//! Reading and writing an editor's YAML, off the async threads.

use crate::base::pool::{is_cancelled, run_blocking};
use kubridge_model::base::error::Error;
use kubridge_model::base::finding::Finding;
use kubridge_model::review::ParsedYaml;
use kubridge_model::yaml;
use serde_json::Value;

pub async fn write_yaml(value: Value) -> Result<String, Error> {
    run_blocking(move || yaml::write(&value, is_cancelled)).await?
}

/// Reads the only value of a text, and places `findings` in it.
pub async fn read_yaml(text: String, findings: Vec<Finding>) -> Result<ParsedYaml, Error> {
    run_blocking(move || ParsedYaml::of(&text, findings, is_cancelled)).await
}

/// The reader's objections to a text of manifests.
pub async fn check_yaml(text: String) -> Result<Vec<Finding>, Error> {
    run_blocking(move || yaml::check(&text, is_cancelled)).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_reading_places_the_findings_that_it_is_given() {
        let finding = Finding::error("b", kubridge_model::text!("no", "no"));
        let reading = read_yaml("a: 1\nb: 2".into(), vec![finding]).await.unwrap();
        assert_eq!(reading.findings[0].place.map(|place| place.line), Some(2));
    }
}
