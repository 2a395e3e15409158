//! Small objects for the tests of rollouts: the workload `web`, whose uid is `web-uid`, and what belongs to it.

use serde_json::{Value, json};

use super::pod::RolloutPod;
use super::snapshot::RolloutProblem;
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::cache::verdicts::Verdict;
use crate::features::problems::Code;
use crate::features::problems::facts::{EventFacts, Exit, FailureCause, PodFacts, PodFailure, PodTrouble};
use crate::kube::health::Health;

pub fn place() -> ObjectRef {
    ObjectRef { cluster: "c".into(), resource: "any".into(), namespace: Some("shop".into()), name: "web".into() }
}

pub fn time(second: i64) -> String {
    jiff::Timestamp::from_second(second).unwrap().to_string()
}

pub fn template(image: &str) -> Value {
    json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": image}]}})
}

/// It has the fields of all three kinds, and one of its two pods is updated.
pub fn workload(image: &str) -> Value {
    json!({
        "metadata": {"name": "web", "uid": "web-uid", "generation": 2},
        "spec": {
            "replicas": 2, "selector": {"matchLabels": {"app": "web"}}, "template": template(image),
            "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}},
            "updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}},
        },
        "status": {
            "observedGeneration": 2, "replicas": 2, "updatedReplicas": 1,
            "desiredNumberScheduled": 2, "currentNumberScheduled": 2, "updatedNumberScheduled": 1,
        },
    })
}

/// Revision 1 is named `web-1`, has the uid `set-1` and was created at second 100.
fn revision_metadata(number: i64) -> Value {
    let name = format!("web-{number}");
    json!({
        "name": name, "uid": format!("set-{number}"), "creationTimestamp": time(number * 100),
        "labels": {"pod-template-hash": name, "controller-revision-hash": name},
        "annotations": {"deployment.kubernetes.io/revision": number.to_string()},
        "ownerReferences": [{"controller": true, "uid": "web-uid"}],
    })
}

pub fn replica_set(number: i64, image: &str) -> Value {
    let mut template = template(image);
    template["metadata"]["labels"]["pod-template-hash"] = json!(format!("web-{number}"));
    json!({"metadata": revision_metadata(number), "spec": {"template": template}})
}

pub fn controller_revision(number: i64, image: &str) -> Value {
    let mut template = template(image);
    template["$patch"] = json!("replace");
    template["metadata"]["creationTimestamp"] = Value::Null;
    json!({"metadata": revision_metadata(number), "revision": number, "data": {"spec": {"template": template}}})
}

/// Ready since second 0, on the node of its own name.
pub fn pod(name: &str, owner: &str, revision: i64) -> RolloutPod {
    let state = PodFacts { status: "Running".into(), ready_since: Some(0), ..PodFacts::default() };
    let (uid, hash) = (format!("{name}@{revision}"), format!("web-{revision}"));
    RolloutPod {
        name: name.into(),
        uid,
        owner: owner.into(),
        node: name.into(),
        hash,
        deleting: false,
        state,
        verdict: None,
    }
}

pub fn unready(mut pod: RolloutPod, cause: Option<FailureCause>) -> RolloutPod {
    pod.state.ready_since = None;
    let problem = Some(Text::verbatim("Container app keeps exiting with code 3.").into());
    pod.verdict = cause.is_some().then_some(Verdict { health: Health::Failing, problem });
    let failure = cause.map(|cause| PodFailure { cause, container: "app".into(), quote: String::new() });
    pod.state.trouble = Some(PodTrouble { failure, ..PodTrouble::default() }.into());
    pod
}

pub fn crash() -> Option<FailureCause> {
    Some(FailureCause::Exit(Exit { code: 3, ..Exit::default() }))
}

pub fn problem(code: Code, sentence: &str) -> RolloutProblem {
    let (sentence, evidence, pods) = (Text::verbatim(sentence), String::new(), Default::default());
    RolloutProblem { code, health: Health::Failing, sentence, evidence, blocker: None, pods }
}

/// A crash for each pod that has a verdict.
pub fn problems(pods: &[RolloutPod]) -> Vec<RolloutProblem> {
    let of_pod = |pod: &RolloutPod| {
        Some(RolloutProblem { pods: [pod.uid.clone()].into(), ..problem(Code::Crash, &pod.problem()?.en) })
    };
    pods.iter().filter_map(of_pod).collect()
}

/// `order` tells events of one second apart.
pub fn event(reason: &str, message: &str, second: i64, order: u64) -> EventFacts {
    let (first, last, warning) = (time(second), time(second), reason.starts_with("Failed"));
    EventFacts {
        reason: reason.into(),
        message: message.into(),
        warning,
        first: first.into(),
        last: last.into(),
        born: order,
        written: order,
        ..EventFacts::default()
    }
}
