use kubridge_backend::actions;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::actions::evict::Evict;
use kubridge_model::features::workloads::actions::run_now::RunNow;
use kubridge_model::features::workloads::actions::scale::Scale;
use kubridge_model::features::workloads::actions::suspend::Resume;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kube::json::Fields;
use serde_json::json;

use crate::sandbox::Sandbox;
use crate::{create, cron_job, pod_spec};

#[tokio::test]
async fn no_action_reaches_a_later_object_of_the_same_name_or_passes_a_read_only_console() {
    let sandbox = Sandbox::new().await;
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    let labels = json!({"app": "web"});
    let template = json!({"metadata": {"labels": labels}, "spec": pod_spec("Always")});
    let workload = json!({"spec": {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}});
    let nightly = create(&sandbox, "cronjobs.batch", "nightly", cron_job("0 0 29 2 *")).await;
    let cases: [(_, ActionRequest); 5] = [
        (create(&sandbox, "deployments.apps", "web", workload.clone()).await, Scale(2).into()),
        (create(&sandbox, "statefulsets.apps", "web", workload).await, Scale(2).into()),
        (create(&sandbox, "pods", "solo", json!({"spec": pod_spec("Always")})).await, Evict.into()),
        // It was made suspended, so this would change it.
        (nightly.clone(), Resume.into()),
        (nightly, RunNow.into()),
    ];
    for (target, request) in cases {
        let earlier = Target { uid: "00000000-0000-0000-0000-000000000000".to_owned(), ..target.clone() };
        let error = actions::run(&sandbox.admin, &earlier, &request).await.unwrap_err();
        assert!(error.message.en.contains("deleted and made again"), "{request:?}: {error:?}");
        assert_eq!(actions::run(&sandbox.read_only(), &target, &request).await.unwrap_err().kind, ErrorKind::ReadOnly);
        let object = sandbox.admin.get(&target.object).await.unwrap();
        assert_eq!(object.integer("metadata.generation"), 1, "{request:?}");
    }
    assert!(sandbox.get("jobs").items("items").is_empty());
}

#[tokio::test]
async fn running_now_makes_the_job_that_kubectl_makes_even_for_the_longest_name() {
    let (sandbox, name) = (Sandbox::new().await, "n".repeat(52));
    let target = create(&sandbox, "cronjobs.batch", &name, cron_job("0 0 29 2 *")).await;
    actions::run(&sandbox.admin, &target, &RunNow.into()).await.unwrap();
    let ours = sandbox.get("jobs")["items"][0].take();
    sandbox.run(&format!("create job theirs --from=cronjob/{name}"));
    let theirs = sandbox.get("job/theirs");
    for path in ["metadata.labels", "metadata.annotations", "spec.template.spec"] {
        assert_eq!(ours.at(path), theirs.at(path), "{path}");
    }
    assert_eq!(ours.controller().string("uid"), theirs.controller().string("uid"));
}
