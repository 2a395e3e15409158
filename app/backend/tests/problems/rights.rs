//! A reader learns only what they may read, although others share the work.

use futures::StreamExt;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::problems::Code;
use serde_json::json;

use crate::case::{all, follow, make, sandbox, with_kubelets};
use crate::changes;
use crate::manifests::*;
use crate::until::until;

#[tokio::test(flavor = "multi_thread")]
async fn a_user_of_one_namespace_learns_nothing_of_nodes_or_neighbours() {
    let (own, neighbour) = (sandbox(&with_kubelets()).await, sandbox(&with_kubelets()).await);
    let port = json!({"ports": [{"containerPort": 80, "hostPort": 5810}]});
    make(
        &neighbour,
        &changes![workload("DaemonSet", port.clone(), json!({})), "rollout status daemonset/web --timeout=120s"],
    );
    let keyed = pod("keyed", json!({"envFrom": [{"secretRef": {"name": "pay-key"}}]}), json!({}));
    make(&own, &changes![with_container(port), "create secret generic pay-keys", keyed]);

    let mut admin = follow(&own.admin, Some(&own.namespace), "").boxed();
    let told = format!("{:?}", until(&mut admin, |found| found.problems.total == 2).await);
    let hidden = ["node-1", "node-2", &neighbour.namespace, "pay-keys"];
    assert!(hidden.iter().all(|word| told.contains(word)), "{told}");
    let viewer = tokio::spawn(admin.for_each(|_| async {}));

    let user = own.signed_in_user("view");
    let answers = follow(&user, Some(&own.namespace), "").inspect(|answer| {
        assert!(hidden.iter().all(|word| !format!("{answer:?}").contains(word)), "{answer:?}");
    });
    let found = until(answers, |found| found.problems.total == 2 && !found.unchecked.is_syncing).await;
    let mut codes: Vec<_> = all(&found).iter().map(|one| one.code).collect();
    codes.sort();
    assert_eq!(codes, [Code::Unschedulable, Code::SecretMissing]);
    assert!(["nodes", "secrets"].iter().all(|resource| found.unchecked.gaps[0].en.contains(resource)), "{found:?}");

    for namespace in [None, Some(neighbour.namespace.as_str())] {
        let answers =
            follow(&user, namespace, "").inspect(|answer| assert!(answer.iter().all(|found| all(found).is_empty())));
        let refusal = until(answers.map(|answer| Ok(answer.err())), Option::is_some).await;
        assert_eq!(refusal.unwrap().kind, ErrorKind::Forbidden);
    }
    viewer.abort();
}
