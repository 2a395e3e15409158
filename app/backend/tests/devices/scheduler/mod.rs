//! The console says whether random claims fit, and then the real scheduler is let at their pods.

mod cases;

use std::collections::BTreeMap;
use std::ops::Range;

use futures::StreamExt;
use kubridge_backend::features::{devices, problems};
use kubridge_backend::{Call, PatchType, live};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::devices::report::{DeviceState, InventoryQuery};
use kubridge_model::features::problems::ObjectProblems;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::dra::CLAIMS;
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use self::cases::Case;
use crate::control_plane::ControlPlane;
use crate::fixture::{OWN_CLUSTER, until};
use crate::sandbox::Sandbox;

const ROUNDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Fits,
    DoesNotFit,
    Undecided,
}

/// `KUBRIDGE_TEST_SEEDS=100..200` tries others, up to 100 at a time.
fn seeds() -> Range<u64> {
    let given = std::env::var("KUBRIDGE_TEST_SEEDS").unwrap_or("0..80".into());
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

async fn create(sandbox: &Sandbox, object: &Value) -> Value {
    let resource = sandbox
        .admin
        .discovery()
        .await
        .unwrap()
        .by_kind(object.string("apiVersion"), object.string("kind"))
        .unwrap()
        .clone();
    let place = sandbox.admin.collection(&resource.resource, Some(&*sandbox.namespace).filter(|_| resource.namespaced));
    let call = Call::new(Verb::Create, &place).parameter("fieldValidation", "Strict").body(object);
    sandbox.admin.send(call).await.unwrap_or_else(|error| panic!("{error:?} {object}")).body
}

fn sentences(page: &ObjectProblems) -> String {
    let all = page
        .items
        .iter()
        .flat_map(|one| [&one.sentence].into_iter().chain(one.details.iter().map(|detail| &detail.sentence)));
    all.map(|sentence| sentence.en.as_str()).collect::<Vec<_>>().join("\n")
}

async fn verdict(sandbox: &Sandbox, claim: &Value) -> (Verdict, String) {
    let target = Target {
        object: sandbox.object(CLAIMS, claim.string("metadata.name")),
        uid: claim.string("metadata.uid").into(),
    };
    let pages = problems::follow_object(sandbox.admin.clone(), target);
    let said = sentences(
        &until(pages, |page| page.unchecked.is_empty() && sentences(page).contains("scheduling gates")).await,
    );
    let verdict = match () {
        () if said.contains("Enough matching devices are free") => Verdict::Fits,
        () if said.contains("Whether it fits cannot be told") => Verdict::Undecided,
        () => Verdict::DoesNotFit,
    };
    (verdict, said)
}

/// Why the scheduler refuses a pod, unless it binds it.
async fn refusal(sandbox: &Sandbox, pod: &str) -> Option<String> {
    let is_refused =
        |pod: &Value| matches!(pod.condition("PodScheduled").string("reason"), "Unschedulable" | "SchedulerError");
    let states = live::follow_object(sandbox.admin.clone(), sandbox.object("pods", pod));
    let pod = until(states, |state| is_refused(&state.object) || !state.object.string("spec.nodeName").is_empty())
        .await
        .object;
    is_refused(&pod).then(|| pod.condition("PodScheduled").string("message").to_owned())
}

async fn state(sandbox: &Sandbox, case: &Case, device: &str) -> Option<DeviceState> {
    let query = InventoryQuery { class: case.driver.clone(), ..InventoryQuery::default() };
    let inventory = until(devices::follow_inventory(sandbox.admin.clone(), query), |_| true).await;
    let pools = inventory.hosts.iter().flat_map(|host| &host.pools);
    let mut tiles = pools.flat_map(|pool| {
        pool.partitioned.iter().flat_map(|one| one.whole.iter().chain(&one.partitions)).chain(&pool.devices)
    });
    tiles.find(|tile| tile.name == device).map(|tile| tile.state)
}

#[tokio::test]
async fn the_scheduler_allocates_what_is_said_to_fit_and_nothing_that_is_said_not_to() {
    let (_turn, plane) = (OWN_CLUSTER.lock().await, ControlPlane::with_all_of_dra());
    let sandbox = Sandbox::in_cluster(plane.0.join("admin.kubeconfig")).await;
    sandbox.run(&format!("label namespace {} resource.kubernetes.io/admin-access=true", sandbox.namespace));
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    let mut cases: Vec<_> = seeds().map(Case::new).collect();
    let mut nodes = Vec::new();
    for object in cases.iter().flat_map(|case| &case.objects) {
        let made = create(&sandbox, object).await;
        nodes.extend((made["kind"] == "Node").then_some(made));
    }
    for node in nodes {
        let place = ObjectRef { namespace: None, ..sandbox.object("nodes", node.string("metadata.name")) };
        let is_settled = |node: &Value| {
            node.items("spec.taints").iter().map(|taint| taint.string("key")).all(|key| key.ends_with("unschedulable"))
        };
        until(live::follow_object(sandbox.admin.clone(), place), |state| is_settled(&state.object)).await;
    }

    let (mut counts, mut faults) = (BTreeMap::<_, usize>::new(), Vec::new());
    for round in 0..=ROUNDS {
        let mut asked = Vec::new();
        for case in &mut cases {
            // The last round holds the inventory against the scheduler too.
            let (pod, device) = (format!("{}-p{round}", case.name), (round == ROUNDS).then(|| case.some_device()));
            let objects = if let Some(device) = &device { case.ask_for(&pod, device) } else { case.ask(&pod) };
            let mut claims: Vec<_> =
                futures::stream::iter(&objects).then(|object| create(&sandbox, object)).collect().await;
            claims.pop();
            asked.push((case, pod, claims, device, Vec::new()));
        }
        // Once the console has the last claim and the last pod, it has all that came before.
        for (case, _, claims, device, said) in asked.iter_mut().rev() {
            for claim in claims.iter().rev() {
                said.push(verdict(&sandbox, claim).await);
            }
            if let Some(device) = device.as_ref().filter(|_| said[0].0 != Verdict::Undecided) {
                let verdict = match state(&sandbox, case, device).await {
                    Some(DeviceState::Free) => Verdict::Fits,
                    Some(DeviceState::Shared | DeviceState::Unknown) => continue,
                    _ => Verdict::DoesNotFit,
                };
                said.push((verdict, format!("the inventory, about {device}")));
            }
        }
        for (_, pod, ..) in &asked {
            let release = Call::patch(
                &sandbox.object("pods", pod),
                PatchType::Merge,
                &json!({"spec": {"schedulingGates": null}}),
            );
            sandbox.admin.send(release).await.unwrap();
        }
        let mut ended = Vec::new();
        for (case, pod, claims, _, said) in asked {
            let refusal = refusal(&sandbox, &pod).await;
            *counts.entry((said[0].0, refusal.is_none())).or_default() += 1;
            let wrong = if refusal.is_some() { Verdict::Fits } else { Verdict::DoesNotFit };
            if let Some(said) = said.iter().find(|(verdict, _)| *verdict == wrong) {
                faults.push(format!(
                    "{pod}: {said:?}, and the scheduler: {refusal:?}\n{}",
                    Value::from(case.objects.clone())
                ));
            }
            if refusal.is_none() {
                case.allocated.extend(claims.iter().map(|claim| claim.string("metadata.name").to_owned()));
                continue;
            }
            sandbox.admin.send(Call::new(Verb::Delete, &sandbox.object("pods", &pod))).await.unwrap();
            // Another try, with the slices in another order, may be under way.
            ended.extend((said[0].0 != Verdict::DoesNotFit).then(|| case.name.clone()));
        }
        cases.retain(|case| !ended.contains(&case.name));
    }
    println!("pods by the console's verdict, and by whether they were scheduled: {counts:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    let (all, count) = (counts.values().sum::<usize>(), |key| counts.get(&key).copied().unwrap_or_default());
    let decided = [count((Verdict::Fits, true)), count((Verdict::DoesNotFit, false))];
    assert!(
        decided.iter().all(|count| 4 * count > all) && 100 * decided.iter().sum::<usize>() > 80 * all,
        "{counts:?}"
    );
}
