//! The calls as commands for a POSIX shell.

use serde_json::{Map, Value, json};

use super::{PREFIX, PipelineAction};
use crate::base::resource;
use crate::base::resource::ObjectRef;
use crate::base::route::Query;
use crate::base::shell_words::quoted;

/// The commands read the key from here, so that they can be kept in a repository.
pub const KEY_VARIABLE: &str = "KUBRIDGE_ACCESS_KEY";

/// `console` is the URL of the console's base path. `images` are for an update alone.
pub fn command(
    console: &str,
    action: PipelineAction,
    workload: &ObjectRef,
    images: &[(String, String)],
    query: &Query,
) -> String {
    let ObjectRef { cluster, resource, namespace, name } = workload;
    let mut body =
        json!({"cluster": cluster, "kind": resource::split(resource).0, "namespace": namespace, "name": name});
    if action == PipelineAction::UpdateImageTag {
        body["images"] = Value::Object(images.iter().map(|(key, to)| (key.clone(), json!(to))).collect::<Map<_, _>>());
    }
    [
        format!("curl -sS --fail-with-body {}", quoted(&format!("{console}{PREFIX}/{}{query}", action.name()))),
        format!("-H \"Kb-Access-Key: ${KEY_VARIABLE}\""),
        "-H 'Content-Type: application/json'".to_owned(),
        format!("-d {}", quoted(&body.to_string())),
    ]
    .join(" \\\n  ")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_hands_every_name_to_curl_unchanged() {
        let odd = "it's \"$(echo a)\" `echo b` \\ 生产\n!";
        let (cluster, resource) = (odd.to_owned(), "daemonsets.apps".to_owned());
        let workload = ObjectRef { cluster, resource, namespace: Some("shop".into()), name: "web".into() };
        let query = Query::default().with("dryRun", "All").with("wait", "5m");
        let images = [(odd.to_owned(), "a:2".to_owned())];
        let command = command("http://k.test/ops", PipelineAction::UpdateImageTag, &workload, &images, &query);

        let script = format!("curl() {{ printf '%s\\0' \"$@\"; }}\n{command}");
        let output = std::process::Command::new("sh").args(["-c", &script]).env(KEY_VARIABLE, "a.b").output().unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        let words: Vec<_> = output.split_terminator('\0').collect();
        assert_eq!(words[2], "http://k.test/ops/api/cd.kuboard.cn/v4/update-image-tag?dryRun=All&wait=5m");
        assert_eq!(words[4], "Kb-Access-Key: a.b");
        assert_eq!(
            words[8].parse::<Value>().unwrap(),
            json!({"cluster": odd, "kind": "daemonsets", "namespace": "shop", "name": "web", "images": {odd: "a:2"}})
        );
    }
}
