//! The parts of kubectl commands, for a POSIX shell. kubectl goes by name, so no uid guards a command.

use serde_json::{Value, json};

use crate::base::resource::{ObjectRef, Target};
use crate::base::shell_words::quoted;

/// `kubectl … SUBCOMMAND resource/name`.
pub fn command(target: &Target, subcommand: &str) -> String {
    format!("{} {subcommand} {}", program(target), object(target))
}

pub fn patch_spec(target: &Target, spec: &Value) -> String {
    format!("{} -p {}", command(target, "patch"), word(&json!({"spec": spec}).to_string()))
}

/// It always names the context, so that it cannot reach whichever cluster is the current one.
pub fn program(target: &Target) -> String {
    let ObjectRef { cluster, namespace, .. } = &target.object;
    let within = namespace.as_ref().map(|namespace| format!(" -n {}", word(namespace))).unwrap_or_default();
    format!("kubectl --context={}{within}", word(cluster))
}

/// In this form, a name that begins with a dash is no flag.
pub fn object(target: &Target) -> String {
    word(&format!("{}/{}", target.object.resource, target.object.name))
}

/// Text as one word of a command, in quotes only where it needs them.
pub fn word(text: &str) -> String {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:@=".contains(letter);
    // zsh expands a word that begins with `=`.
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(plain) {
        return text.to_owned();
    }
    quoted(text)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use crate::actions::WriteAction;
    use crate::actions::delete::{Delete, Propagation};
    use crate::base::resource::{ObjectRef, Target};
    use crate::features::workloads::actions::restart::Restart;
    use crate::kinds::ActionRequest;

    fn target(cluster: &str, resource: &str, namespace: Option<&str>, name: &str) -> Target {
        let (cluster, resource, name) = (cluster.to_owned(), resource.to_owned(), name.to_owned());
        Target { object: ObjectRef { cluster, resource, namespace: namespace.map(Into::into), name }, uid: "1".into() }
    }

    /// What kubectl is handed when a shell runs the command.
    fn arguments(command: &str) -> Vec<String> {
        let script = format!("kubectl() {{ printf '%s\\0' \"$@\"; }}\n{command}");
        let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
        String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(str::to_owned).collect()
    }

    #[test]
    fn a_shell_hands_every_name_to_kubectl_unchanged() {
        for odd in ["it's \"$(echo a)\" `echo b` \\ 生产\n!", "*", "~", "a b", "a;echo", "--all", "{a,b}", "#", ""] {
            let command = Delete(Propagation::Background).kubectl(&target(odd, "roles", None, odd));
            assert_eq!(arguments(&command), [format!("--context={odd}"), "delete".into(), format!("roles/{odd}")]);
        }
    }

    #[test]
    fn a_batch_has_a_line_for_each_cluster_and_namespace_with_no_needless_quotes() {
        let targets = [("arn:aws:eks/a", "shop"), ("me@b", "pay")];
        let targets = targets.map(|(cluster, namespace)| target(cluster, "deployments.apps", Some(namespace), "web"));
        assert_eq!(
            ActionRequest::from(Restart).kubectl_for_each(&targets),
            "kubectl --context=arn:aws:eks/a -n shop rollout restart deployments.apps/web\n\
             kubectl --context=me@b -n pay rollout restart deployments.apps/web"
        );
    }
}
