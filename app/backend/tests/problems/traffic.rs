//! Services, routes and autoscalers, and applications that are well.

use futures::StreamExt;
use kubridge_model::features::problems::Code::*;
use serde_json::{Value, json};

use crate::case::{self, all, case, check, follow, make, sandbox, with_kubelets};
use crate::changes;
use crate::manifests::*;
use crate::until::until;

fn site() -> Value {
    with_container(server(json!({})))
}

fn autoscaler(target: &str) -> Value {
    let metric = json!({"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}});
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": target});
    object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "scaler",
        json!({"spec": {"scaleTargetRef": target, "maxReplicas": 2, "metrics": [metric]}}),
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_that_cannot_arrive_is_told_where_it_ends() {
    let sound = || service("web", json!({}));
    let port = |port: Value| service("web", json!({"ports": [merged(json!({"port": 80}), port)]}));
    let calling = |address: &str| with_container(server(json!({"env": [{"name": "API_URL", "value": address}]})));
    let policy = |name, spec| {
        object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            name,
            json!({"spec": merged(json!({"podSelector": {}, "policyTypes": ["Ingress"]}), spec)}),
        )
    };
    let requesting = with_container(json!({"resources": {"requests": {"cpu": "1m"}}}));
    let cases = vec![
        case(
            SelectsNoPod,
            &["none has the labels app=wbe", "The nearest are app=web, of Deployment web", "Ingress/door"],
            changes![site(), service("web", json!({"selector": {"app": "wbe"}})), ingress("web", 80, json!({}))],
            changes![sound()],
        ),
        case(
            TargetPortMissing,
            &["target port https/TCP", "only http 8080/TCP"],
            changes![site(), port(json!({"targetPort": "https"}))],
            changes![port(json!({"targetPort": "http"}))],
        ),
        case(
            TargetPortDiffers,
            &["target port 9090/TCP", "http 8080/TCP"],
            changes![site(), port(json!({"targetPort": 9090}))],
            changes![sound()],
        ),
        case(
            TargetPortDiffers,
            &["target port 8080/UDP"],
            changes![site(), port(json!({"targetPort": 8080, "protocol": "UDP"}))],
            changes![sound()],
        ),
        case(
            BackendMissing,
            &["Service wbe, which does not exist. Did you mean web?"],
            changes![site(), sound(), ingress("wbe", 80, json!({}))],
            changes![ingress("web", 80, json!({}))],
        ),
        case(
            BackendPortMissing,
            &["port 8080 of Service web, whose ports are 80"],
            changes![site(), sound(), ingress("web", 8080, json!({}))],
            changes![ingress("web", 80, json!({}))],
        ),
        case(
            RouteClassMissing,
            &["IngressClass absent"],
            changes![site(), sound(), ingress("web", 80, json!({"ingressClassName": "absent"}))],
            changes![ingress("web", 80, json!({}))],
        ),
        case(
            TlsSecretMissing,
            &["TLS Secret shop-tls of Ingress door"],
            changes![site(), sound(), ingress("web", 80, json!({"tls": [{"secretName": "shop-tls"}]}))],
            changes!["create secret generic shop-tls"],
        ),
        case(
            AddressUnknown,
            &["API_URL", "addresses wbe", "Did you mean web?"],
            changes![calling("http://wbe/v1"), sound()],
            changes![calling("http://web/v1")],
        ),
        case(
            AddressUnknown,
            &["port 8080 of Service web, whose ports are 80"],
            changes![calling("http://web.NS.svc:8080"), sound()],
            changes![calling("http://web:80")],
        ),
        case(
            TrafficDenied,
            &["shut denies all traffic to Deployment web"],
            changes![site(), policy("shut", json!({}))],
            changes![policy("open", json!({"ingress": [{}]}))],
        ),
        case(
            TrafficDenied,
            &["shut denies all traffic to and from Deployment web"],
            changes![site(), policy("shut", json!({"policyTypes": ["Ingress", "Egress"]}))],
            changes!["delete networkpolicy shut"],
        ),
        case(
            AutoscalerTarget,
            &["Deployment wbe, which does not exist. Did you mean web?"],
            changes![web(), autoscaler("wbe")],
            changes!["delete hpa scaler"],
        ),
        case(
            AutoscalerRequests,
            &["cpu", "container main of Deployment web requests none"],
            changes![web(), autoscaler("web")],
            changes!["delete hpa scaler"],
        ),
        case(
            AutoscalerMetrics,
            &["does not serve metrics.k8s.io"],
            changes![requesting, autoscaler("web")],
            changes!["delete hpa scaler"],
        ),
        case::sound(changes![
            merged(workload("StatefulSet", json!({}), json!({})), json!({"spec": {"replicas": 0}})),
            service("web-0", json!({"selector": {"statefulset.kubernetes.io/pod-name": "web-0"}})),
        ]),
    ];
    check(&with_kubelets(), cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_healthy_application_raises_nothing_from_its_start_to_its_end() {
    let sandbox = sandbox(&with_kubelets()).await;
    let mut answers = follow(&sandbox.admin, Some(&sandbox.namespace), "").boxed();
    until(&mut answers, |found| found.unchecked.is_empty()).await;
    // Its probe fails while it starts.
    let slow = |image: &str| {
        let probe = json!({"tcpSocket": {"port": "http"}, "periodSeconds": 1});
        let container =
            merged(server(json!({"image": image, "readinessProbe": probe})), script("sleep 2; exec httpd -f -p 8080"));
        // With a pod on each node, the new ones wait for the places of the old.
        let strategy = json!({"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 1}});
        merged(workload("Deployment", container, apart()), json!({"spec": {"replicas": 3, "strategy": strategy}}))
    };
    let sidecar = json!({"name": "proxy", "image": "local.test/box:1", "restartPolicy": "Always"});
    let sidecar = merged(sidecar, script("trap 'exit 143' TERM; sleep 1d & wait"));
    let with_sidecar = json!({"template": {"spec": {"initContainers": [sidecar], "terminationGracePeriodSeconds": 9}}});
    let life = changes![
        service("web", json!({})),
        service("peers", json!({"clusterIP": "None"})),
        service("elsewhere", json!({"clusterIP": "None", "selector": {"component": "etcd"}})),
        service("partner", json!({"type": "ExternalName", "externalName": "partner.test"})),
        service("by-hand", json!({"selector": null})),
        ingress("web", 80, json!({})),
        slow("local.test/box:1"),
        object("batch/v1", "Job", "once", json!({"spec": merged(job_spec("true"), with_sidecar)})),
        "rollout status deployment/web --timeout=120s",
        slow("local.test/box:2"),
        "rollout status deployment/web --timeout=120s",
        "wait --for=condition=Complete job/once --timeout=120s",
        "scale deployment/web --replicas=0",
        "wait --for=delete pods -l app=web --timeout=120s",
        // It is named only after every wait that the others have.
        service("last", json!({"selector": {"no": "such"}})),
    ];
    let first = tokio::spawn(async move {
        answers.filter(|found| std::future::ready(!all(found.as_ref().unwrap()).is_empty())).next().await
    });
    make(&sandbox, &life);
    let first = first.await.unwrap().unwrap().unwrap();
    assert_eq!(
        all(&first).iter().map(|one| one.object.object.name.as_str()).collect::<Vec<_>>(),
        ["last"],
        "{first:#?}"
    );
}
