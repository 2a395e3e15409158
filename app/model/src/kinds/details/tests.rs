use serde_json::json;

use super::*;
use crate::kube::health::Health;
use crate::list::row::Cell;

fn rows(resource: &str, object: &Value, title: &str) -> Vec<Vec<Cell>> {
    sections(resource, object).into_iter().find(|section| section.title.en == title).unwrap().rows
}

#[test]
fn a_pod_names_each_of_its_references_once() {
    let variable = json!({"valueFrom": {"secretKeyRef": {"name": "login"}}});
    let pod = json!({"spec": {
        "initContainers": [{"envFrom": [{"configMapRef": {"name": "first"}}], "env": [variable]}],
        "containers": [{"env": [variable]}],
        "volumes": [
            {"projected": {"sources": [{"secret": {"name": "tls"}}, {"configMap": {"name": "roots"}}]}},
            {"persistentVolumeClaim": {"claimName": "data"}},
        ],
    }});
    let links: Vec<_> = rows("pods", &pod, "References").into_iter().map(|row| row[1..].to_vec()).collect();
    let expected = [
        vec![Cell::link("default", "serviceaccounts")],
        vec![Cell::link("first", "configmaps"), Cell::link("roots", "configmaps")],
        vec![Cell::link("login", "secrets"), Cell::link("tls", "secrets")],
        vec![Cell::link("data", "persistentvolumeclaims")],
    ];
    assert_eq!(links, expected);
}

#[test]
fn a_condition_is_coloured_by_what_it_means() {
    let cases = [
        ("Ready", "True", Health::Healthy),
        ("Ready", "False", Health::Failing),
        ("Ready", "Unknown", Health::Warning),
        ("DiskPressure", "False", Health::Healthy),
        ("NetworkUnavailable", "True", Health::Failing),
        ("NotReady", "True", Health::Failing),
        ("Polished", "False", Health::Neutral),
    ];
    for (name, holds, health) in cases {
        let object = json!({"status": {"conditions": [{"type": name, "status": holds}]}});
        assert_eq!(rows("widgets.example.test", &object, "Conditions")[0][0], Cell::Status(health, name.into()));
    }
}

#[test]
fn an_unknown_kind_shows_its_fields_up_to_a_limit() {
    let object = json!({"spec": {"a": {"off": false}, "b": ["x", "y"], "c": "长".repeat(400), "d": vec![0; 50]}});
    let spec = sections("widgets.example.test", &object).remove(0);
    assert_eq!(spec.rows[..2], [["a.off", "false"].map(Cell::text), ["b", "x, y"].map(Cell::text)]);
    assert_eq!(spec.rows[2][1], Cell::text(&format!("{}…", "长".repeat(300))));
    assert_eq!((spec.rows.len(), spec.note.unwrap().en.as_str()), (40, "The YAML has 13 more."));
}

#[test]
fn the_data_of_a_secret_is_in_no_section() {
    let secret = json!({"type": "Opaque", "data": {"pin": "MTIzNA=="}});
    assert_eq!(sections("secrets", &secret).len(), 1);
    assert_eq!(rows("secrets", &secret, "Fields"), [["type", "Opaque"].map(Cell::text)]);
}

#[test]
fn an_ingress_links_to_its_services_and_a_binding_to_its_role() {
    let backend = json!({"service": {"name": "web", "port": {"number": 80}}});
    let ingress = json!({"spec": {"rules": [{"http": {"paths": [{"path": "/", "backend": backend}]}}]}});
    let route = [Cell::text("*"), Cell::text("/"), Cell::link("web", "services"), Cell::text("80")];
    assert_eq!(rows("ingresses.networking.k8s.io", &ingress, "Routes"), [route]);

    let binding = json!({
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
        "subjects": [{"kind": "ServiceAccount", "namespace": "ci", "name": "robot"}],
    });
    let found = rows("rolebindings.rbac.authorization.k8s.io", &binding, "References");
    assert_eq!(found[0][1], Cell::Object(Box::new(("ClusterRole.rbac.authorization.k8s.io".into(), "/view".into()))));
    assert_eq!(found[1][1], Cell::Object(Box::new(("ServiceAccount".into(), "ci/robot".into()))));
}

fn words(rows: Vec<Vec<Cell>>) -> Vec<String> {
    let word = |cell| match cell {
        Cell::Words(words) => words.en,
        Cell::Text(text) => text.to_string(),
        other => panic!("{other:?}"),
    };
    rows.into_iter().map(|row| row.into_iter().map(word).collect::<Vec<_>>().join(" | ")).collect()
}

#[test]
fn an_empty_value_is_put_in_words_where_its_meaning_is_known() {
    let budget = json!({"kind": "PodDisruptionBudget", "spec": {"selector": {}}});
    assert_eq!(words(rows("poddisruptionbudgets.policy", &budget, "Spec")), ["selector | All pods"]);
    let custom =
        json!({"spec": {"namespaceSelector": {}, "peer": {"podSelector": {}}, "selector": {}, "groups": [""]}});
    assert_eq!(
        words(rows("widgets.example.test", &custom, "Spec")),
        ["groups | \"\"", "namespaceSelector | Empty", "peer.podSelector | All pods", "selector | Empty"]
    );
}

#[test]
fn a_network_policy_says_what_its_empty_parts_mean() {
    let said = |spec| words(rows("networkpolicies.networking.k8s.io", &json!({"spec": spec}), "Policy"));
    assert_eq!(
        said(json!({"podSelector": {}, "policyTypes": ["Ingress"], "egress": [{}]})),
        ["Applies to | All pods", "Allows in from | Nothing", "Allows out to | Not restricted by this policy"]
    );
    let peers = json!([
        {"podSelector": {}},
        {"namespaceSelector": {}, "podSelector": {"matchLabels": {"app": "dns"}}},
        {"ipBlock": {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16"]}},
    ]);
    let egress = json!([{"to": peers, "ports": [{"port": 53, "protocol": "UDP"}, {"port": 80, "endPort": 90}]}]);
    assert_eq!(
        said(json!({"policyTypes": ["Ingress", "Egress"], "ingress": [{}], "egress": egress}))[1..],
        [
            "Allows in from | Anywhere · all ports",
            "Allows out to | All pods in this namespace; Pods with app=dns in all namespaces; 10.0.0.0/8 except 10.1.0.0/16 · 53/UDP, 80–90/TCP",
        ]
    );
}
