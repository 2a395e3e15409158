//! Which 0 and false count as drift, with the API server as the judge of those that it keeps.

use kubridge_model::features::helm::drift;
use serde_json::{Value, json};

use crate::manifests::{definition, merged, object, pod_spec};
use crate::sandbox::Sandbox;

/// What the API server would store.
fn stored(sandbox: &Sandbox, manifest: &Value) -> Value {
    serde_json::from_str(&sandbox.feed("create --dry-run=server -o json -f -", &manifest.to_string())).unwrap()
}

/// The drift of `base` with `zeros`: as it is stored, and once it has lost them.
fn drift_counts(sandbox: &Sandbox, resource: &str, base: &Value, zeros: Value) -> [usize; 2] {
    let wanted = merged(base.clone(), zeros);
    [&wanted, base].map(|live| drift::of(resource, &wanted, &stored(sandbox, live)).len())
}

fn cron_job(job: Value) -> Value {
    json!({"spec": {"jobTemplate": {"spec": job}}})
}

fn pod(spec: Value) -> Value {
    cron_job(json!({"template": {"spec": spec}}))
}

fn nightly() -> Value {
    let tolerations = json!([{"operator": "Exists", "effect": "NoExecute"}]);
    let spec = pod_spec(json!({}), json!({"restartPolicy": "Never", "tolerations": tolerations}));
    merged(object("batch/v1", "CronJob", "nightly", json!({"spec": {"schedule": "0 0 * * *"}})), pod(spec))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_zero_is_drift_where_it_meant_something() {
    let mut sandbox = Sandbox::new().await;
    let group = format!("{}.example.test", sandbox.namespace);
    let widgets = format!("widgets.{group}");
    sandbox.feed("create -f -", &definition("widgets", &group, "Widget", "Namespaced").to_string());
    sandbox.leftovers.push(format!("crd/{widgets}"));
    sandbox.run(&format!("wait --for=condition=Established crd/{widgets}"));

    let kind = |api_version, kind, spec| object(api_version, kind, "one", json!({"spec": spec}));
    let indexed = merged(nightly(), cron_job(json!({"completionMode": "Indexed", "completions": 1})));
    let limited = merged(indexed.clone(), cron_job(json!({"backoffLimitPerIndex": 1})));
    let budget = kind("policy/v1", "PodDisruptionBudget", json!({}));
    let quota = kind("v1", "ResourceQuota", json!({}));
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    let scaler = kind("autoscaling/v2", "HorizontalPodAutoscaler", json!({"scaleTargetRef": target, "maxReplicas": 2}));
    let at_once = json!({"spec": {"behavior": {"scaleDown": {"stabilizationWindowSeconds": 0}}}});
    let widget = kind(&format!("{group}/v1"), "Widget", json!({"rules": [{"path": "/"}]}));
    let toleration = json!({"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0});
    let jobs = [
        json!({"spec": {"startingDeadlineSeconds": 0}}),
        cron_job(json!({"activeDeadlineSeconds": 0})),
        cron_job(json!({"backoffLimit": 0})),
        cron_job(json!({"completions": 0})),
        cron_job(json!({"parallelism": 0})),
        cron_job(json!({"ttlSecondsAfterFinished": 0})),
        pod(json!({"enableServiceLinks": false})),
        pod(json!({"securityContext": {"runAsNonRoot": false}})),
        pod(json!({"tolerations": [toleration]})),
    ];
    let others = [
        ("cronjobs.batch", &indexed, cron_job(json!({"backoffLimitPerIndex": 0}))),
        ("cronjobs.batch", &limited, cron_job(json!({"maxFailedIndexes": 0}))),
        ("poddisruptionbudgets.policy", &budget, json!({"spec": {"maxUnavailable": 0}})),
        ("poddisruptionbudgets.policy", &budget, json!({"spec": {"minAvailable": 0}})),
        ("horizontalpodautoscalers.autoscaling", &scaler, at_once),
        ("resourcequotas", &quota, json!({"spec": {"hard": {"pods": 0}}})),
        (&widgets, &widget, json!({"spec": {"public": false}})),
        (&widgets, &widget, json!({"spec": {"rules": [{"path": "/", "weight": 0}]}})),
    ];
    let (job, mut wrong) = (nightly(), Vec::new());
    for (resource, base, zeros) in jobs.map(|zeros| ("cronjobs.batch", &job, zeros)).into_iter().chain(others) {
        let counts = drift_counts(&sandbox, resource, base, zeros.clone());
        wrong.extend((counts != [0, 1]).then(|| format!("{zeros}: {counts:?}")));
    }
    assert_eq!(wrong, [] as [&str; 0]);

    let dropped = pod(json!({"hostNetwork": false, "hostPID": false}));
    assert_eq!(drift_counts(&sandbox, "cronjobs.batch", &job, dropped), [0, 0]);

    // A schema's properties can have any name.
    let with = |property: Value| {
        let schema = json!({"type": "object", "properties": {"replicas": property, "limits": property}});
        json!({"spec": {"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]}})
    };
    let gadgets = merged(definition("gadgets", &group, "Gadget", "Namespaced"), with(json!({"type": "integer"})));
    let dropped = with(json!({"type": "integer", "nullable": false}));
    assert_eq!(drift_counts(&sandbox, "customresourcedefinitions.apiextensions.k8s.io", &gadgets, dropped), [0, 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_false_that_is_added_to_an_item_without_a_name_is_drift() {
    let sandbox = Sandbox::new().await;
    let reading =
        |source: Value| merged(nightly(), pod(pod_spec(json!({"envFrom": [{"configMapRef": source}]}), json!({}))));
    let wanted = merged(reading(json!({"name": "settings"})), json!({"spec": {"suspend": true}}));
    sandbox.feed("create -f -", &wanted.to_string());
    sandbox.run("annotate --field-manager=kubectl-create cronjob/nightly meta.helm.sh/release-name=shop");
    let drifted = || drift::of("cronjobs.batch", &wanted, &sandbox.get("cronjob/nightly --show-managed-fields"));
    assert_eq!(drifted(), []);

    let edited = reading(json!({"name": "settings", "optional": false}));
    sandbox
        .run(&format!("patch cronjob/nightly -p {}", json!({"spec": {"jobTemplate": edited["spec"]["jobTemplate"]}})));
    let fields: Vec<_> = drifted().into_iter().map(|one| one.field).collect();
    assert_eq!(fields, ["spec.jobTemplate.spec.template.spec.containers[name=main].envFrom"]);
}
