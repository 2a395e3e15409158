//! Turns the API server's refusals and warnings, in their several shapes, into findings about fields.

use serde_json::Value;

use super::{decoding_error, pod_claims};
use crate::base::error::{Error, ErrorKind};
use crate::base::finding::Finding;
use crate::base::text::Text;
use crate::text;

/// Some messages print a whole pod template between the field and the reason.
const MAX_MESSAGE_CHARACTERS: usize = 600;

/// From `Warning` headers: `299 - "spec.nodeSelector[old]: deprecated"`.
pub fn of_warnings(headers: &[String]) -> Vec<Finding> {
    let finding = |header: &String| {
        let quoted = header.find('"').map_or(header.as_str(), |start| &header[start..]);
        let words = serde_json::from_str::<String>(quoted).unwrap_or_else(|_| quoted.to_owned());
        let is_path = |field: &str| field.contains('.') && !field.contains(' ');
        let (field, message) = words.split_once(": ").filter(|(field, _)| is_path(field)).unwrap_or(("", &words));
        Finding::warning(field, Text::verbatim(message))
    };
    headers.iter().map(finding).collect()
}

/// A refused patch is quoted as the whole patched object, a Secret's values included.
pub fn without_dump(error: Error) -> Error {
    let dumped = error.causes.iter().find(|cause| cause.field == "patch");
    match dumped.and_then(|cause| cause.message.rsplit_once("}\": ")) {
        Some((_, reason)) => Error::invalid(Text::verbatim(reason)).with_detail(reason),
        None => error,
    }
}

/// Gives the error back if it says nothing about `manifest`, as when the cluster is out of reach.
pub fn of_refusal(error: Error, manifest: &Value) -> Result<Vec<Finding>, Error> {
    let error = without_dump(error);
    let said = error.detail.as_deref().unwrap_or_default();
    let mut findings = match error.kind {
        ErrorKind::AlreadyExists => {
            vec![Finding::error("metadata.name", text!("This name is already taken.", "此名称已被占用。"))]
        }
        ErrorKind::Invalid | ErrorKind::Forbidden | ErrorKind::NotFound => {
            if let Some((_, list)) = said.split_once("strict decoding error: ") {
                let fields = list.split("unknown field \"").skip(1).filter_map(|rest| rest.split('"').next());
                fields.map(unknown).collect()
            } else if let Some(finding) = decoding_error::find(said, manifest) {
                vec![finding]
            } else {
                let causes = error.causes.iter().filter(|cause| !cause.message.is_empty());
                causes.map(|cause| Finding::error(&field(&cause.field), shortened(&cause.message))).collect()
            }
        }
        _ => return Err(error),
    };
    if findings.is_empty() {
        findings.push(Finding::error("", error.message));
    }
    pod_claims::explain(&mut findings, manifest);
    Ok(findings)
}

fn unknown(field: &str) -> Finding {
    let message = text!(
        "This is an unknown field for this kind. Check its spelling and its indentation.",
        "此类型没有这个字段（unknown field）。请检查它的拼写和缩进。"
    );
    Finding::error(field, message)
}

/// Validation leaves `metadata` out of a template's paths, and has a word for "no field".
fn field(spelt: &str) -> String {
    let whole = spelt.replace("template.labels", "template.metadata.labels");
    whole.replace("template.annotations", "template.metadata.annotations").replace("<nil>", "")
}

fn shortened(message: &str) -> Text {
    let characters: Vec<_> = message.chars().collect();
    if characters.len() <= MAX_MESSAGE_CHARACTERS {
        return Text::verbatim(message);
    }
    let half = MAX_MESSAGE_CHARACTERS / 2;
    let ends = [&characters[..half], &characters[characters.len() - half..]];
    Text::verbatim(&ends.map(String::from_iter).join(" … "))
}
