//! The kubectl command that does what an action does, for a POSIX shell. kubectl goes by name, so no uid guards it.

use serde_json::{Value, json};

use crate::actions::Propagation;
use crate::actions::operation::Operation;
use crate::base::resource::{ObjectRef, Target, path_segment};
use crate::base::shell_words::quoted;
use crate::kube::gates;
use crate::kube::image::ImageChange;

/// A Job's name has at most 63 characters, and the seconds since 1970 take ten.
const JOB_PREFIX_LENGTH: usize = 53;

/// An action, with all that the user chose for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    Operate(Operation),
    Delete(Propagation),
    Restart,
    SetImages(Vec<ImageChange>),
    /// The names of the gates.
    Release(Vec<String>),
    /// The revision's number.
    RollBack(i64),
    /// Pauses a Deployment, or with `false` resumes it.
    Pause(bool),
}

impl Deed {
    /// A line for each target.
    pub fn commands(&self, targets: &[Target]) -> String {
        targets.iter().map(|target| self.command(target)).collect::<Vec<_>>().join("\n")
    }

    /// It always names the context, so that it cannot reach whichever cluster is the current one.
    pub fn command(&self, target: &Target) -> String {
        let ObjectRef { cluster, resource, namespace, name } = &target.object;
        let within = namespace.as_ref().map(|namespace| format!(" -n {}", word(namespace))).unwrap_or_default();
        let kubectl = format!("kubectl --context={}{within}", word(cluster));
        // In this form, a name that begins with a dash is no flag.
        let object = word(&format!("{resource}/{name}"));
        let patch = |spec: &Value| word(&json!({"spec": spec}).to_string());
        match self {
            Self::Operate(Operation::Scale(count)) => format!("{kubectl} scale {object} --replicas={count}"),
            Self::Operate(Operation::Suspend(suspend)) => {
                format!("{kubectl} patch {object} -p {}", patch(&json!({"suspend": suspend})))
            }
            Self::Operate(Operation::RunNow) => {
                let prefix: String = format!("{name}-manual-").chars().take(JOB_PREFIX_LENGTH).collect();
                format!("{kubectl} create job {}$(date +%s) --from={object}", word(&prefix))
            }
            // kubectl evicts only as a part of draining a node.
            Self::Operate(Operation::Evict) => {
                let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}});
                let (namespace, name) = (path_segment(namespace.as_deref().unwrap_or_default()), path_segment(name));
                let path = format!("/api/v1/namespaces/{namespace}/pods/{name}/eviction");
                format!("echo {} | {kubectl} create --raw {} -f -", word(&eviction.to_string()), word(&path))
            }
            Self::Operate(Operation::Cordon(true)) => format!("{kubectl} cordon {object}"),
            Self::Operate(Operation::Cordon(false)) => format!("{kubectl} uncordon {object}"),
            Self::Delete(Propagation::Background) => format!("{kubectl} delete {object}"),
            Self::Delete(Propagation::Foreground) => format!("{kubectl} delete {object} --cascade=foreground"),
            Self::Delete(Propagation::Orphan) => format!("{kubectl} delete {object} --cascade=orphan"),
            Self::Restart => format!("{kubectl} rollout restart {object}"),
            Self::SetImages(changes) => {
                let pairs: Vec<_> = changes.iter().map(|one| word(&format!("{}={}", one.name, one.to))).collect();
                format!("{kubectl} set image {object} {}", pairs.join(" "))
            }
            Self::Release(names) => {
                format!("{kubectl} patch {object} -p {}", patch(&gates::release(&target.uid, names)["spec"]))
            }
            Self::RollBack(number) => format!("{kubectl} rollout undo {object} --to-revision={number}"),
            Self::Pause(true) => format!("{kubectl} rollout pause {object}"),
            Self::Pause(false) => format!("{kubectl} rollout resume {object}"),
        }
    }
}

/// Text as one word of a command, in quotes only where it needs them.
fn word(text: &str) -> String {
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
    use super::*;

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
            let command = Deed::Delete(Propagation::Background).command(&target(odd, "roles", None, odd));
            assert_eq!(arguments(&command), [format!("--context={odd}"), "delete".into(), format!("roles/{odd}")]);
        }
    }

    #[test]
    fn a_batch_has_a_line_for_each_cluster_and_namespace_with_no_needless_quotes() {
        let targets = [("arn:aws:eks/a", "shop"), ("me@b", "pay")];
        let targets = targets.map(|(cluster, namespace)| target(cluster, "deployments.apps", Some(namespace), "web"));
        assert_eq!(
            Deed::Restart.commands(&targets),
            "kubectl --context=arn:aws:eks/a -n shop rollout restart deployments.apps/web\n\
             kubectl --context=me@b -n pay rollout restart deployments.apps/web"
        );
    }
}
