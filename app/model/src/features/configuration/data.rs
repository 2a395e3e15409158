//! Keys that come from a file or from pasted text.

use crate::base::text::{Text, some_of};
use crate::form::{Draft, Format};
use crate::text;

/// Adds or replaces keys, as `kubectl create --from-file` stores them. If one cannot be, none is.
/// Gives what was done, in words.
pub fn put_all(draft: &mut Draft, pairs: &[(String, Vec<u8>)]) -> Result<Text, Text> {
    let (mut changed, mut replaced) = (draft.clone(), Vec::new());
    for (name, bytes) in pairs {
        let named = |Text { en, zh }| text!("“{name}” cannot be a key. {en}", "“{name}” 不能作为键。{zh}");
        let key = Format::DataKey.parse(name).map_err(named)?;
        let key = key.as_str().unwrap_or_default();
        let is_there = ["data", "binaryData"].iter().any(|map| changed.object()[map].get(key).is_some());
        replaced.extend(is_there.then(|| key.to_owned()));
        if draft.form.kind == "Secret" {
            changed.put("data", key, Some(bytes))?;
        } else {
            let [to, other] =
                if str::from_utf8(bytes).is_ok() { ["data", "binaryData"] } else { ["binaryData", "data"] };
            changed.put(to, key, Some(bytes))?;
            changed.put(other, key, None)?;
        }
    }
    *draft = changed;
    let (added, names) = (pairs.len() - replaced.len(), some_of(&replaced));
    let also = (!replaced.is_empty()).then(|| text!("Replaced: {names}.", "已替换：{names}。"));
    Ok(text!("Keys added: {added}.", "已添加 {added} 个键。").then(also))
}
