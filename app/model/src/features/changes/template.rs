//! The difference between two pod templates, in words.
//!
//! Variables, arguments and annotations often hold passwords, so a text is quoted only from the fields listed here.

use serde_json::Value;

use crate::base::text::{Label, Text};
use crate::kube::image::Image;
use crate::kube::json;
use crate::kube::pod::containers;
use crate::kube::views::PodTemplateSpec;
use crate::kube::well_known::RESTARTED_AT;
use crate::review::differences::Step::{Field, Item};
use crate::review::differences::{Difference, Step, spell};
use crate::text;

const SHOWN: usize = 8;
const QUOTED: [&str; 9] = [
    "dnsPolicy",
    "imagePullPolicy",
    "nodeName",
    "nodeSelector",
    "priorityClassName",
    "runtimeClassName",
    "schedulerName",
    "serviceAccountName",
    "workingDir",
];
/// The API server keeps this former name in step with `serviceAccountName`.
const ACCOUNT_ALIAS: &str = "serviceAccount";

/// Like “image 1.4 → 1.5; variable POOL_SIZE added”.
pub fn describe(after: &Value, found: &[Difference]) -> Text {
    let has_several = containers(PodTemplateSpec::of(after).spec()).len() > 1;
    let mut parts = Vec::new();
    for difference in found.iter().filter(|one| one.path.last() != Some(&Field(ACCOUNT_ALIAS))) {
        parts.push(words(difference, has_several));
    }
    parts.dedup();
    parts.sort_by_key(|(is_image, _)| !is_image);
    let more = parts.len().saturating_sub(SHOWN);
    let rest = (more > 0).then(|| text!("and {more} more", "另有 {more} 处"));
    let parts: Vec<_> = parts.into_iter().take(SHOWN).map(|(_, words)| words).chain(rest).collect();
    if parts.is_empty() {
        text!("only the order of a list changed", "仅列表顺序有变")
    } else {
        Text::clauses(parts)
    }
}

/// With whether it is about an image.
fn words(difference: &Difference, has_several: bool) -> (bool, Text) {
    let path = difference.path.strip_prefix(&[Field("spec")]).unwrap_or(&difference.path);
    let words = match path {
        [Field("metadata"), Field("annotations"), Field(RESTARTED_AT)] if !difference.after.is_null() => {
            text!("restarted", "重启")
        }
        [Field("metadata"), Field("annotations"), Field(key)] => {
            fate(named(Label("annotation", "注解"), key), difference, true)
        }
        [Field("metadata"), Field("labels"), Field(key)] => values(named(Label("label", "标签"), key), difference),
        [Field("volumes"), Item(id), rest @ ..] => {
            fate(named(Label("volume", "数据卷"), id), difference, rest.is_empty())
        }
        [Field("containers" | "initContainers"), Item(id)] => {
            fate(named(Label("container", "容器"), id), difference, true)
        }
        [Field("containers" | "initContainers"), Item(id), rest @ ..] => {
            let (Text { en, zh }, name) = (in_container(rest, difference), value_of(id));
            let words = if has_several { text!("{en} in {name}", "{name} 的{zh}") } else { Text { en, zh } };
            return (rest == [Field("image")], words);
        }
        _ => plain(path, difference),
    };
    (false, words)
}

fn in_container(path: &[Step], difference: &Difference) -> Text {
    match path {
        [Field("image")] => {
            let [old, new] = [difference.before, difference.after].map(|side| side.as_str().unwrap_or_default());
            let [old, new] = shortened([old, new]);
            text!("image {old} → {new}", "镜像 {old} → {new}")
        }
        [Field("env"), Item(id), rest @ ..] => fate(named(Label("variable", "变量"), id), difference, rest.is_empty()),
        [Field("ports"), Item(id), rest @ ..] => fate(named(Label("port", "端口"), id), difference, rest.is_empty()),
        [Field("volumeMounts"), Item(id), rest @ ..] => {
            fate(named(Label("mount", "挂载"), id), difference, rest.is_empty())
        }
        [Field("resources"), Field(bound @ ("limits" | "requests")), Field(resource)] => {
            let Label(en, zh) = if *bound == "limits" { Label("limit", "限制") } else { Label("request", "请求") };
            let (name, local) = match *resource {
                "cpu" => ("CPU", "CPU "),
                "memory" => ("memory", "内存"),
                other => (other, other),
            };
            values(text!("{name} {en}", "{local}{zh}"), difference)
        }
        _ => plain(path, difference),
    }
}

/// Only the tags or digests, if the repository is the same.
fn shortened(images: [&str; 2]) -> [String; 2] {
    let [old, new] = images.map(Image::parse);
    let version = |image: Image| {
        let digest =
            image.digest.map(|digest| format!("@{}", digest.chars().take("sha256:".len() + 12).collect::<String>()));
        let tag = image.tag.unwrap_or(if digest.is_some() { "" } else { "latest" });
        format!("{tag}{}", digest.unwrap_or_default())
    };
    let versions = [old, new].map(version);
    if old.repository == new.repository && versions[0] != versions[1] { versions } else { images.map(str::to_owned) }
}

/// Of an identity such as `port=80,protocol=TCP`.
fn value_of(identity: &str) -> &str {
    let value = identity.split_once('=').map_or(identity, |(_, value)| value);
    value.split(",protocol=").next().unwrap_or(value)
}

fn named(Label(en, zh): Label, identity: &str) -> Text {
    let name = value_of(identity);
    text!("{en} {name}", "{zh} {name}")
}

fn plain(path: &[Step], difference: &Difference) -> Text {
    let is_quoted = matches!(path.first(), Some(Field(field)) if QUOTED.contains(field));
    let is_shown = |side: &Value| !side.is_array() && !side.is_object() && (is_quoted || !side.is_string());
    let subject = Text::verbatim(&spell(path));
    if is_shown(difference.before) && is_shown(difference.after) {
        values(subject, difference)
    } else {
        fate(subject, difference, true)
    }
}

/// `is_whole` tells that the difference is the subject itself, and not something in it.
fn fate(Text { en, zh }: Text, difference: &Difference, is_whole: bool) -> Text {
    match (difference.before, difference.after) {
        (Value::Null, _) if is_whole => text!("{en} added", "{zh} 已添加"),
        (_, Value::Null) if is_whole => text!("{en} removed", "{zh} 已移除"),
        _ => text!("{en} changed", "{zh} 已修改"),
    }
}

fn values(Text { en, zh }: Text, Difference { before, after, .. }: &Difference) -> Text {
    let [old, new] = [before, after].map(|side| json::plain(side));
    match (before, after) {
        (Value::Null, _) => text!("{en} set to {new}", "{zh} 设为 {new}"),
        (_, Value::Null) => text!("{en} removed (was {old})", "{zh} 已移除（原为 {old}）"),
        _ => text!("{en} {old} → {new}", "{zh} {old} → {new}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::review::differences::differences;

    fn told(before: Value, after: Value) -> String {
        let [before, after] = [before, after].map(|containers| json!({"spec": {"containers": containers}}));
        describe(&after, &differences(&before, &after)).en
    }

    #[test]
    fn a_revision_is_told_in_words() {
        let web = |image, env, memory| json!([{"name": "web", "image": image, "env": env, "resources": {"limits": {"memory": memory}}}]);
        assert_eq!(
            told(
                web("r:5000/shop:1.4", json!(null), "512Mi"),
                web("r:5000/shop:1.5", json!([{"name": "POOL_SIZE", "value": "9"}]), "256Mi")
            ),
            "image 1.4 → 1.5; variable POOL_SIZE added; memory limit 512Mi → 256Mi"
        );
        assert_eq!(
            told(
                json!([{"name": "a", "image": "x:1"}, {"name": "b"}]),
                json!([{"name": "a", "image": "y:1"}, {"name": "c"}])
            ),
            "image x:1 → y:1 in a; container c added; container b removed"
        );
        let probe = |seconds| json!([{"name": "a", "livenessProbe": {"periodSeconds": seconds}}]);
        assert_eq!(told(probe(10), probe(5)), "livenessProbe.periodSeconds 10 → 5");
    }

    #[test]
    fn no_text_that_may_be_a_password_is_quoted() {
        let with = |word: &str| {
            let headers = json!([{"name": "Authorization", "value": word}]);
            let container = json!({
                "name": "a", "args": [word], "env": [{"name": "KEY", "value": word}],
                "readinessProbe": {"httpGet": {"path": word, "httpHeaders": headers}},
            });
            json!({"metadata": {"annotations": {"token": word}}, "spec": {"containers": [container]}})
        };
        let bare = json!({"spec": {"containers": [{"name": "a"}]}});
        for (before, after) in
            [(with("hunter1"), with("hunter2")), (bare.clone(), with("hunter2")), (with("hunter1"), bare)]
        {
            let Text { en, zh } = describe(&after, &differences(&before, &after));
            assert!(en.contains("variable KEY") && !en.contains("hunter") && !zh.contains("hunter"), "{en}");
        }
    }
}
