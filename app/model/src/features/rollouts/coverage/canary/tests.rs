use serde_json::{Value, json};

use super::*;
use crate::features::problems::Code;
use crate::features::problems::facts::EventFacts;
use crate::features::rollouts::WorkloadKind;
use crate::features::rollouts::samples::{controller_revision, crash, event, place, pod, problem, unready, workload};
use crate::kube::views::RollingWorkload;

/// A DaemonSet at revision 2, whose nodes a, b and c run revision 1 and are all picked.
struct Run {
    canary: Canary,
    object: Value,
    pods: Vec<RolloutPod>,
    events: Vec<EventFacts>,
    excluded: Option<&'static str>,
}

impl Run {
    fn new(at_once: usize) -> Self {
        let mut object = workload("box:2");
        object["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
        let pods = ["a", "b", "c"].map(|name| pod(name, "web-uid", 1)).to_vec();
        let picks =
            pods.iter().map(|pod| CanaryNode { node: pod.node.clone(), pod: pod.name.clone(), uid: pod.uid.clone() });
        let target = Target { object: place(), uid: "web-uid".into() };
        Self {
            canary: Canary::new(target, "web-2".into(), picks.collect(), at_once),
            object,
            pods,
            events: Vec::new(),
            excluded: None,
        }
    }

    /// The nodes whose pods are to be deleted.
    fn step(&mut self, now: i64) -> String {
        let (place, revisions) = (place(), [controller_revision(1, "box:1"), controller_revision(2, "box:2")]);
        let refusals: Vec<_> =
            self.events.iter().map(|_| problem(Code::Quota, "The quota small does not admit the new pods.")).collect();
        let snapshot = RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&self.object));
        let mut snapshot = snapshot.with_revisions(Some(&revisions)).with_pods(Some(&self.pods));
        (snapshot.events, snapshot.problems) = (Some(self.events.iter().collect()), &refusals);
        let excluded = |node: &str| (self.excluded == Some(node)).then(|| Text::verbatim("Tainted"));
        self.canary.advance(&snapshot, &excluded, now).into_iter().map(|pick| pick.node).collect()
    }

    fn renew(&mut self, index: usize) -> &mut RolloutPod {
        self.pods[index] = pod(&self.pods[index].name.clone(), "web-uid", 2);
        &mut self.pods[index]
    }

    fn failure(&self) -> &str {
        &self.canary.failure.as_ref().unwrap().en
    }
}

#[test]
fn the_next_batch_waits_until_the_whole_last_one_is_available() {
    let mut run = Run::new(2);
    run.object["spec"]["minReadySeconds"] = json!(10);
    assert_eq!(run.step(0), "ab");
    run.renew(0);
    assert_eq!(run.step(20), "");
    run.renew(1).state.ready_since = Some(20);
    assert_eq!((run.step(30), run.step(31)), (String::new(), "c".to_owned()));
    run.renew(2);
    assert_eq!((run.step(32), run.canary.done, run.canary.running()), (String::new(), 3, false));
    assert_eq!(run.canary.failure, None);
}

#[test]
fn it_stops_for_good_at_the_first_failure() {
    let mut run = Run::new(1);
    run.step(0);
    run.pods[0] = unready(pod("a", "web-uid", 2), crash());
    assert_eq!(run.step(1), "");
    assert_eq!(run.failure(), "The new pod on a has failed. Container app keeps exiting with code 3.");
    run.renew(0);
    assert_eq!(run.step(2), "");
}

#[test]
fn a_pod_of_an_earlier_batch_that_restarts_stops_it_too() {
    let mut run = Run::new(1);
    run.step(0);
    run.renew(0);
    assert_eq!(run.step(1), "b");
    run.renew(1);
    run.renew(0).state.restarted = true;
    assert_eq!(run.step(2), "");
    assert!(run.failure().ends_with("has restarted."));
}

#[test]
fn a_pod_that_never_becomes_ready_ends_its_patience() {
    let mut run = Run::new(1);
    run.step(0);
    run.renew(0).state.ready_since = None;
    run.step(600);
    assert!(run.canary.running());
    run.step(601);
    assert_eq!(run.failure(), "Node a has no available new pod after 600 s.");
}

#[test]
fn nothing_is_deleted_once_the_daemon_set_is_not_what_the_user_saw() {
    let changes = [
        ("/metadata/uid", "another", "replaced"),
        ("/spec/updateStrategy/type", "RollingUpdate", "no longer OnDelete"),
        ("/spec/template/spec/containers/0/image", "box:3", "template has changed"),
    ];
    for (pointer, value, words) in changes {
        let mut run = Run::new(1);
        *run.object.pointer_mut(pointer).unwrap() = json!(value);
        assert_eq!(run.step(0), "");
        assert!(run.failure().contains(words), "{}", run.failure());
    }
}

#[test]
fn a_pod_that_would_not_come_back_or_is_not_the_picked_one_is_left_alone() {
    let mut run = Run::new(3);
    run.excluded = Some("b");
    assert_eq!((run.step(0).as_str(), run.failure()), ("", "Node b would get no new pod. Tainted."));

    let mut run = Run::new(3);
    run.renew(0);
    run.pods[1].owner = "another".into();
    assert_eq!(run.step(0), "c");
}

#[test]
fn a_run_past_its_limits_is_refused() {
    assert!(Run::new(1).canary.check().is_ok());
    assert!(Run::new(0).canary.check().unwrap_err().message.en.contains("from 1 to 50"));
    assert!(Canary { begun: 4, ..Run::new(1).canary }.check().is_err());
    assert!(Canary { picks: Vec::new(), ..Run::new(1).canary }.check().unwrap_err().message.en.contains("1 to 500"));
}

#[test]
fn a_failed_deletion_keeps_count_of_those_before_it() {
    let mut run = Run::new(3);
    run.step(0);
    let second = run.canary.picks[1].clone();
    run.canary.stop_at(&second, Text::verbatim("Refused"));
    assert_eq!((run.step(1).as_str(), run.canary.begun, run.failure()), ("", 1, "Refused"));
}

#[test]
fn a_node_that_holds_another_old_pod_is_not_waited_for() {
    let mut run = Run::new(1);
    run.pods[0].uid = "successor".into();
    assert_eq!((run.step(0), run.step(1)), (String::new(), String::new()));
    assert!(run.failure().starts_with("Node a has another old pod"));
}

#[test]
fn a_lasting_refusal_of_the_new_pod_stops_it_and_an_earlier_one_does_not() {
    let mut run = Run::new(1);
    let refused = |second| event("FailedCreate", "exceeded quota: small, requested: cpu=1", second, 1);
    run.events.push(refused(5));
    run.step(100);
    run.pods.remove(0);
    run.object["status"]["currentNumberScheduled"] = json!(1);
    run.events.push(refused(110));
    run.step(139);
    assert!(run.canary.running());
    run.step(140);
    assert_eq!(run.failure(), "Node a gets no new pod. The quota small does not admit the new pods.");
}
