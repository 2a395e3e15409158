//! The `extensions` of the configuration file: links for the More menu, checked when the file is read.

use axum::http::Uri;
use kubridge_model::base::text::Text;
use kubridge_model::shell::extension;
use kubridge_model::shell::extension::Extension;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "RawExtension")]
pub struct CheckedExtension(pub Extension);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawExtension {
    label: Label,
    kinds: Vec<String>,
    url: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a label is one text, or has the keys `en` and `zh`")]
enum Label {
    Same(String),
    Translated(Text),
}

impl TryFrom<RawExtension> for CheckedExtension {
    type Error = String;

    fn try_from(RawExtension { label, kinds, url }: RawExtension) -> Result<Self, String> {
        let label = match label {
            Label::Same(words) => Text::verbatim(&words),
            Label::Translated(text) => text,
        };
        if label.en.trim().is_empty() || label.zh.trim().is_empty() {
            return Err("an extension needs a label".to_owned());
        }
        let (name, url) = (&label.en, url.trim().to_owned());
        if kinds.is_empty() {
            return Err(format!("the extension {name:?} needs kinds, such as [daemonsets.apps, pods]"));
        }
        check(&url).map_err(|fault| format!("the url of the extension {name:?} {fault}"))?;
        Ok(Self(Extension { label, kinds: kinds.iter().map(|kind| kind.trim().to_owned()).collect(), url }))
    }
}

fn check(template: &str) -> Result<(), String> {
    let host = extension::checked_host(template)?;
    format!("http://{host}/").parse::<Uri>().map(drop).map_err(|_| "has no valid host".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str) -> Result<CheckedExtension, String> {
        serde_yaml::from_str(&format!("{{label: Go, kinds: [pods], url: '{url}'}}")).map_err(|error| error.to_string())
    }

    #[test]
    fn a_url_is_http_and_has_known_placeholders() {
        assert!(read(" https://{cluster}.example.test:3000/d/监控?p={name}&t={label:a.test/b}#{uid} ").is_ok());
        for (url, cause) in [
            ("javascript:alert(1)", "must begin with https://"),
            ("{name}", "must begin with https://"),
            ("/relative", "must begin with https://"),
            ("https:///path", "no valid host"),
            ("https://{label:site}/", "no placeholder but {cluster}"),
            ("https://x.test/{nmae}", "holds {nmae"),
            ("https://x.test/{name", "holds {name"),
        ] {
            let error = read(url).unwrap_err();
            assert!(error.contains(cause) && error.contains("\"Go\""), "{url}: {error}");
        }
    }
}
