use serde_json::{Value, json};

use super::*;
use crate::base::resource::Target;
use crate::features::problems::Code;
use crate::features::problems::facts::EventFacts;
use crate::features::rollouts::WorkloadKind;
use crate::features::rollouts::samples::{controller_revision, crash, event, place, pod, problem, unready, workload};
use crate::kube::views::RollingWorkload;

/// A DaemonSet at revision 2, whose nodes a, b and c run revision 1 and are all picked.
struct Run {
    run: CanaryRun,
    now: i64,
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
        let picks = pods.iter().map(CanaryNode::of);
        let daemon_set = Target { object: place(), uid: "web-uid".into() };
        Self {
            run: CanaryRun::new(Canary {
                daemon_set,
                revision: "web-2".into(),
                picks: picks.collect(),
                at_once,
                soak_seconds: 0,
            }),
            now: 0,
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
        let batch = self.run.advance(&snapshot, &excluded, now);
        self.now = now;
        self.run.nodes[batch.clone()].fill(NodeProgress::Waiting(now));
        let old = batch.filter(|index| self.run.has_old_pod(&snapshot, *index));
        old.map(|index| self.run.canary.picks[index].node.as_str()).collect()
    }

    fn renew(&mut self, index: usize) -> &mut RolloutPod {
        self.pods[index] = pod(&self.pods[index].name.clone(), "web-uid", 2);
        &mut self.pods[index]
    }

    fn is_running(&self) -> bool {
        self.run.outcome(self.now).is_none()
    }

    /// Why it has stopped, and then why each broken node is so.
    fn failure(&self) -> String {
        let broken = self
            .run
            .nodes
            .iter()
            .filter_map(|node| if let NodeProgress::Broken(why) = node { Some(why.clone()) } else { None });
        broken.fold(self.run.outcome(self.now).unwrap().unwrap_err(), Text::then).en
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
    assert_eq!((run.step(32), run.run.outcome(32)), (String::new(), Some(Ok(()))));
}

#[test]
fn it_stops_for_good_at_the_first_failure() {
    let mut run = Run::new(1);
    run.step(0);
    run.pods[0] = unready(pod("a", "web-uid", 2), crash());
    assert_eq!(run.step(1), "");
    assert_eq!(run.failure(), "These nodes broke: a. Its new pod has failed. Container app keeps exiting with code 3.");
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
    assert!(run.is_running());
    run.step(601);
    assert_eq!(run.failure(), "These nodes broke: a. It has no available new pod after 600 s.");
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
    assert_eq!((run.step(0), run.failure()), (String::new(), "Node b would get no new pod. Tainted.".into()));

    let mut run = Run::new(3);
    run.renew(0);
    run.pods[1].owner = "another".into();
    assert_eq!(run.step(0), "c");
}

#[test]
fn a_run_past_its_limits_is_refused() {
    let refusal = |canary: Canary| canary.check().unwrap_err().message.en;
    let sound = || Run::new(1).run.canary;
    assert!(sound().check().is_ok());
    assert!(refusal(Canary { at_once: 0, ..sound() }).contains("from 1 to 50"));
    assert!(refusal(Canary { soak_seconds: -1, ..sound() }).contains("soak time"));
    assert!(refusal(Canary { picks: Vec::new(), ..sound() }).contains("1 to 5000"));
}

#[test]
fn a_node_counts_as_updated_only_while_its_pod_is_available_and_the_soak_then_starts_again() {
    let mut run = Run::new(1);
    run.run.canary.soak_seconds = 60;
    run.step(0);
    run.renew(0);
    assert_eq!((run.step(5), &run.run.nodes[0]), (String::new(), &NodeProgress::Updated(5)));
    run.renew(0).state.ready_since = None;
    assert_eq!((run.step(50), &run.run.nodes[0]), (String::new(), &NodeProgress::Waiting(50)));
    run.renew(0);
    assert_eq!([55, 115, 116].map(|now| run.step(now)), ["", "", "b"]);
}

#[test]
fn the_last_batch_soaks_too() {
    let mut run = Run::new(3);
    run.run.canary.soak_seconds = 60;
    run.step(0);
    (0..3).for_each(|index| _ = run.renew(index));
    run.step(1);
    assert_eq!([run.run.outcome(61), run.run.outcome(62)], [None, Some(Ok(()))]);
}

#[test]
fn every_node_of_a_batch_that_breaks_is_named() {
    let mut run = Run::new(2);
    run.step(0);
    run.pods[0] = unready(pod("a", "web-uid", 2), crash());
    run.step(1);
    assert!(run.is_running());
    run.pods[1] = unready(pod("b", "web-uid", 2), crash());
    assert_eq!(run.step(9), "");
    assert!(run.failure().starts_with("These nodes broke: a, b."));
}

#[test]
fn a_node_that_holds_another_old_pod_is_not_waited_for() {
    let mut run = Run::new(1);
    run.pods[0].uid = "successor".into();
    assert_eq!((run.step(0), run.step(1)), (String::new(), String::new()));
    assert!(run.failure().contains("It has another old pod"));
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
    assert!(run.is_running());
    run.step(140);
    assert_eq!(run.failure(), "These nodes broke: a. It gets no new pod. The quota small does not admit the new pods.");
}
