//! Reading and writing an editor's YAML, off the async threads.

use kubridge_model::base::error::Error;
use kubridge_model::base::finding::Finding;
use kubridge_model::review::ParsedYaml;
use kubridge_model::yaml;
use serde_json::Value;

use crate::base::pool::{is_cancelled, run_blocking};

pub async fn write_yaml(value: Value) -> Result<String, Error> {
    run_blocking(move || write(&value)).await?
}

/// Reads the only value of a text, and places `findings` in it.
pub async fn read_yaml(text: String, findings: Vec<Finding>) -> Result<ParsedYaml, Error> {
    run_blocking(move || read(&text, findings)).await
}

/// The reader's objections to a text of manifests.
pub async fn check_yaml(text: String) -> Result<Vec<Finding>, Error> {
    run_blocking(move || check(&text)).await
}

fn write(value: &Value) -> Result<String, Error> {
    yaml::write(value, is_cancelled)
}

fn read(text: &str, findings: Vec<Finding>) -> ParsedYaml {
    ParsedYaml::of(text, findings, is_cancelled)
}

fn check(text: &str) -> Vec<Finding> {
    yaml::check(text, is_cancelled)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::pool::tests::abandoned;

    #[tokio::test]
    async fn reading_and_writing_stop_when_their_caller_goes() {
        const POD: &str = "{apiVersion: v1, kind: Pod}";
        let work = || {
            [read(POD, Vec::new()).value.is_some(), check(POD).is_empty(), write(&serde_json::json!({"a": 1})).is_ok()]
        };
        assert_eq!(run_blocking(work).await, Ok([true; 3]));
        assert_eq!(abandoned(work).await, [false; 3]);
    }

    #[tokio::test]
    async fn a_reading_places_the_findings_that_it_is_given() {
        let finding = Finding::error("b", kubridge_model::text!("no", "no"));
        let reading = read_yaml("a: 1\nb: 2".into(), vec![finding]).await.unwrap();
        assert_eq!(reading.findings[0].place.map(|place| place.line), Some(2));
    }
}
