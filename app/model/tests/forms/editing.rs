//! An edit changes what the user touched, and nothing else.

use kubridge_model::features::devices::forms::RESOURCE_CLAIM;
use kubridge_model::form::suggest::{SuggestionQuery, Suggestions};
use kubridge_model::form::{Format, OTHER};

use super::*;

/// Changes the image, and checks that this is the whole difference and that it can be saved.
fn survives_another_edit(mut draft: Draft) {
    let mut expected = draft.object().clone();
    expected["spec"]["template"]["spec"]["containers"][0]["image"] = json!("app:2");
    draft.type_in("~.containers.0.image", "app:2");
    assert_eq!(draft.object(), &expected);
    assert_eq!(draft.complaints(), []);
}

#[test]
fn an_extended_resource_stays_when_its_neighbours_change() {
    let mut draft = editing(json!({"resources": {"limits": {"example.com/fpga": 2, "cpu": "1"}}}), json!({}));
    survives_another_edit(draft.clone());
    draft.type_in("~.containers.0.resources.limits.memory", "1Gi");
    draft.add_entry("~.containers.0.resources.limits", "hugepages-2Mi", "4Mi");
    draft.type_in("~.containers.0.resources.limits.cpu", "");
    let limits = json!({"example.com/fpga": 2, "memory": "1Gi", "hugepages-2Mi": "4Mi"});
    assert_eq!(draft.json("~.containers.0.resources"), &json!({"limits": limits}));
}

#[test]
fn a_mount_of_a_claim_template_stays_and_validates() {
    let mut object = workload(json!({"volumeMounts": [{"name": "data", "mountPath": "/data"}]}), json!({}));
    object["spec"]["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}}]);
    let mut draft = Draft::edit(&STATEFUL_SET, object.clone());
    draft.type_in("metadata.labels.app", "db");
    object["metadata"]["labels"]["app"] = json!("db");
    assert_eq!(draft.object(), &object);
    draft.add_row("~.containers.0.volumeMounts");
    draft.type_in("~.containers.0.volumeMounts.1.name", "data");
    draft.type_in("~.containers.0.volumeMounts.1.mountPath", "/again");
    assert_eq!(draft.complaints(), []);
}

#[test]
fn a_preferred_affinity_does_not_grow_a_required_one() {
    let term = json!({"weight": 5, "preference": {"matchExpressions": [{"key": "disk", "operator": "Exists"}]}});
    let affinity = json!({"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}});
    survives_another_edit(editing(json!({}), json!({"affinity": affinity})));
}

#[test]
fn zero_false_and_empty_survive() {
    let pod = json!({"automountServiceAccountToken": false, "volumes": [{"name": "tmp", "emptyDir": {}}]});
    let mut draft = editing(json!({"securityContext": {"runAsUser": 0}, "resources": {}, "ports": []}), pod);
    survives_another_edit(draft.clone());
    assert_eq!(draft.text(&draft.find("~.containers.0.securityContext.runAsUser", is_control)), "0");
    for path in ["~.volumes.0.emptyDir.sizeLimit", "~.containers.0.resources.limits.cpu"] {
        draft.type_in(path, "1");
        draft.type_in(path, "");
    }
    draft.add_row("~.containers.0.ports");
    draft.remove_row("~.containers.0.ports", 0);
    assert_eq!(Some(draft.object()), draft.original());
}

#[test]
fn zero_false_and_empty_can_be_written() {
    let mut draft = editing(json!({}), json!({}));
    draft.type_in("~.securityContext.runAsUser", "0");
    draft.type_in("~.hostNetwork", "false");
    draft.add_row("~.volumes");
    draft.pick_variant("~.volumes.0", "emptyDir");
    draft.type_in("~.volumes.0.emptyDir.medium", "Memory");
    draft.type_in("~.volumes.0.emptyDir.medium", "");
    assert_eq!(draft.json("~.securityContext"), &json!({"runAsUser": 0}));
    assert_eq!(draft.json("~.hostNetwork"), &json!(false));
    assert_eq!(draft.json("~.volumes"), &json!([{"emptyDir": {}}]));
}

#[test]
fn arguments_and_values_are_the_same_strings() {
    let (args, value) = (["--peers=a,b", "echo 'x y'", "", " ８０ "], "one\n  two\n");
    let existing = editing(json!({"args": args, "env": [{"name": "A", "value": value}]}), json!({}));
    survives_another_edit(existing.clone());
    let mut typed = editing(json!({}), json!({}));
    for arg in args {
        let row = typed.add_row("~.containers.0.args");
        typed.enter(&row, "draft");
        typed.enter(&row, arg);
        typed.normalize(&row);
    }
    typed.add_row("~.containers.0.env");
    typed.type_in("~.containers.0.env.0.name", "A");
    typed.type_in("~.containers.0.env.0.value", value);
    assert_eq!((typed.object(), typed.complaints()), (existing.object(), vec![]));
}

#[test]
fn removing_the_last_affinity_rule_removes_the_field() {
    let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "disk", "operator": "Exists"}]}]});
    let affinity = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}});
    let mut draft = editing(json!({}), json!({"affinity": affinity}));
    draft.remove_row("~.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", 0);
    assert_eq!(draft.object(), &workload(json!({}), json!({})));
}

#[test]
fn quantities_are_not_rewritten() {
    let resources =
        json!({"requests": {"cpu": 0.5, "memory": "80M"}, "limits": {"memory": "129e6", "x.test/y": "1.5Gi"}});
    let mut draft = editing(json!({"resources": resources}), json!({}));
    survives_another_edit(draft.clone());
    draft.type_in("~.containers.0.resources.requests.cpu", "0.");
    draft.type_in("~.containers.0.resources.requests.cpu", "0.5");
    assert!(!draft.is_changed());
}

#[test]
fn a_maps_untouched_values_stay_byte_identical() {
    // Base64 of bytes that are not UTF-8, and text that no field would let through as it is.
    let untouched = json!({"binary": "//4AgA==", "odd key ": "a\r\nb\u{0}\u{feff} "});
    let mut object = workload(json!({}), json!({}));
    object["metadata"]["annotations"] = untouched.clone();
    object["metadata"]["annotations"]["note"] = json!("old");
    let mut draft = Draft::edit(&DAEMON_SET, object);
    draft.type_in("metadata.annotations.note", "new");
    assert_eq!((draft.json("metadata.annotations.note"), draft.complaints()), (&json!("new"), vec![]));
    draft.remove_row("metadata.annotations", 1);
    assert_eq!(draft.json("metadata.annotations"), &untouched);
}

#[test]
fn half_typed_text_moves_with_its_row() {
    let mut draft =
        editing(json!({"ports": [{"containerPort": 1}, {"containerPort": 2}, {"containerPort": 3}]}), json!({}));
    let port = draft.find("~.containers.0.ports.2.containerPort", is_control);
    draft.enter(&port, "3x");
    let list = draft.find("~.containers.0.ports", is_list);
    draft.move_row(&list, &draft.children(&list)[2], true);
    draft.remove_row("~.containers.0.ports", 0);
    assert_eq!((draft.text(&port).as_str(), draft.path(&port)), ("3x", expand("~.containers.0.ports.0.containerPort")));
    draft.enter(&port, "30");
    assert_eq!(draft.json("~.containers.0.ports"), &json!([{"containerPort": 30}, {"containerPort": 2}]));
}

#[test]
fn passing_through_other_variants_loses_nothing() {
    let volumes =
        json!([{"name": "a", "nfs": {"server": "s", "path": "/"}}, {"name": "b", "gitRepo": {"repository": "r"}}]);
    let env = json!([{"name": "A", "value": "1"}, {"name": "B", "valueFrom": {"fileKeyRef": {"key": "k"}}}]);
    let mut draft = editing(json!({"env": env}), json!({"volumes": volumes}));
    let trips = [
        ("~.volumes.0", "emptyDir", json!({"name": "a", "emptyDir": {}}), "nfs"),
        ("~.volumes.1", "csi", json!({"name": "b", "csi": {}}), OTHER),
        ("~.containers.0.env.0", "valueFrom.fieldRef", json!({"name": "A", "valueFrom": {"fieldRef": {}}}), "value"),
        ("~.containers.0.env.1", "value", json!({"name": "B"}), OTHER),
    ];
    for (path, away, meanwhile, back) in trips {
        draft.pick_variant(path, away);
        assert_eq!(draft.json(path), &meanwhile);
        draft.pick_variant(path, back);
        assert_eq!(Some(draft.object()), draft.original());
    }
}

#[test]
fn alternatives_that_are_chosen_again_after_the_last_was_removed_can_be_typed_in() {
    let (request, list) = ("spec.devices.requests.0", "spec.devices.requests.0.firstAvailable");
    let mut draft = Draft::create(&RESOURCE_CLAIM, Some("shop"));
    draft.add_row("spec.devices.requests");
    draft.pick_variant(request, "firstAvailable");
    draft.type_in(&format!("{list}.0.count"), "many");
    draft.remove_row(list, 0);
    draft.pick_variant(request, "firstAvailable");
    draft.type_in(&format!("{list}.0.name"), "small");
    assert_eq!(draft.json(list), &json!([{"name": "small", "allocationMode": "ExactCount", "count": 1}]));
    assert!(!draft.faults().iter().any(|fault| fault.is_invalid()));
}

#[test]
fn fields_that_do_not_go_with_a_choice_leave_and_come_back_with_it() {
    let mut object = workload(json!({}), json!({}));
    object["spec"]["strategy"] =
        json!({"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 2, "maxUnavailable": "25%"}});
    let mut draft = Draft::edit(&DEPLOYMENT, object.clone());
    draft.type_in("spec.strategy.type", "Recreate");
    assert_eq!(draft.json("spec.strategy"), &json!({"type": "Recreate"}));
    draft.type_in("spec.strategy.type", "RollingUpdate");
    assert_eq!(draft.object(), &object);
}

#[test]
fn a_sidecar_that_becomes_an_init_container_gives_up_its_probes() {
    let sidecar =
        json!({"name": "s", "image": "s", "restartPolicy": "Always", "startupProbe": {"tcpSocket": {"port": 1}}});
    let mut draft = editing(json!({}), json!({"initContainers": [sidecar]}));
    draft.type_in("~.initContainers.0.restartPolicy", "");
    assert_eq!(draft.json("~.initContainers.0"), &json!({"name": "s", "image": "s"}));
    draft.type_in("~.initContainers.0.restartPolicy", "Always");
    assert!(!draft.is_changed());
}

#[test]
fn an_emptied_service_account_is_not_refilled_from_its_old_field() {
    let mut draft = editing(json!({}), json!({"serviceAccountName": "bot", "serviceAccount": "bot"}));
    draft.type_in("~.serviceAccountName", "");
    assert_eq!(draft.object(), &workload(json!({}), json!({})));
    draft.type_in("~.serviceAccountName", "bot");
    assert!(!draft.is_changed());
}

#[test]
fn a_file_mode_is_shown_and_typed_in_octal() {
    let mut draft =
        editing(json!({}), json!({"volumes": [{"name": "v", "secret": {"secretName": "s", "defaultMode": 420}}]}));
    let mode = draft.find("~.volumes.0.secret.defaultMode", |widget| matches!(widget, Widget::Text(Format::Mode)));
    assert_eq!(draft.text(&mode), "0644");
    draft.enter(&mode, "440");
    assert_eq!(draft.value(&mode), &json!(288));
}

#[test]
fn locked_fields_give_a_reason_and_refuse_edits() {
    let mut draft = editing(json!({}), json!({}));
    draft.type_in("metadata.name", "other");
    draft.type_in("spec.selector.matchLabels.app", "other");
    draft.remove_row("spec.selector.matchLabels", 0);
    assert!(!draft.is_changed());
    let explained: Vec<_> =
        draft.nodes().iter().filter(|node| node.lock_reason.is_some()).map(|node| draft.path(node)).collect();
    assert_eq!(explained, ["metadata.name", "spec.selector"]);

    let mut pod = Draft::edit(&POD, json!({"spec": {"containers": [{"name": "a", "image": "a"}]}}));
    pod.type_in("spec.containers.0.name", "b");
    pod.type_in("spec.containers.0.image", "b");
    assert_eq!(pod.json("spec.containers"), &json!([{"name": "a", "image": "b"}]));
}

#[test]
fn suggestions_follow_the_fields_around_them() {
    let env = json!([{"name": "A", "valueFrom": {"secretKeyRef": {"name": "tls"}}}]);
    let container =
        json!({"env": env, "ports": [{"name": "http", "containerPort": 80}], "livenessProbe": {"httpGet": {}}});
    let mut draft = editing(container, json!({"nodeSelector": {"disk": ""}, "volumes": [{"name": "tmp"}]}));
    draft.add_row("~.containers.0.volumeMounts");
    let offered = |path| draft.suggestions(&draft.find(path, is_control));
    let keys = SuggestionQuery::Keys { resource: "secrets".into(), name: "tls".into() };
    assert_eq!(offered("~.containers.0.env.0.valueFrom.secretKeyRef.key"), Suggestions::Ask(keys));
    assert_eq!(
        offered("~.nodeSelector.disk"),
        Suggestions::Ask(SuggestionQuery::NodeLabels { key: Some("disk".into()) })
    );
    assert_eq!(
        offered("~.containers.0.livenessProbe.httpGet.port"),
        Suggestions::Known(vec!["http".into(), "80".into()])
    );
    assert_eq!(offered("~.containers.0.volumeMounts.0.name"), Suggestions::Known(vec!["tmp".into()]));
}

#[test]
fn values_are_suggested_for_the_key_or_the_kind_beside_them() {
    let term = json!({"preference": {"matchExpressions": [{"key": "zone", "operator": "In", "values": [""]}]}});
    let affinity = json!({"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}});
    let pod = json!({"affinity": affinity, "tolerations": [{}], "resourceClaims": [{"name": "gpu"}]});
    let mut draft = editing(json!({"resources": {"claims": [{}]}}), pod);
    draft.type_in("~.tolerations.0.key", " example.com/");
    let offered = |path: &str| draft.suggestions(&draft.find(path, is_control));
    let term = "~.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.preference";
    let zones = SuggestionQuery::NodeLabels { key: Some("zone".into()) };
    assert_eq!(offered(&format!("{term}.matchExpressions.0.values.0")), Suggestions::Ask(zones));
    assert_eq!(
        offered("~.tolerations.0.value"),
        Suggestions::Ask(SuggestionQuery::Taints { key: Some("example.com/".into()) })
    );
    assert_eq!(offered("~.containers.0.resources.claims.0.name"), Suggestions::Known(vec!["gpu".into()]));

    let draft = Draft::create(&HORIZONTAL_POD_AUTOSCALER, Some("shop"));
    let workloads = SuggestionQuery::Names { resource: "deployments.apps".into() };
    assert_eq!(draft.suggestions(&draft.find("spec.scaleTargetRef.name", is_control)), Suggestions::Ask(workloads));
}

#[test]
fn a_value_keeps_its_line_endings_though_the_browser_sends_only_lf() {
    let original = "一\r\ntwo\nthree\r\n";
    let mut object = workload(json!({"args": [original], "env": [{"name": "A", "value": original}]}), json!({}));
    object["metadata"]["annotations"] = json!({"note": original});
    let edits = [
        ("一\ntwo!\nthree\n", "一\r\ntwo!\nthree\r\n"),
        ("一\ntwo!\nthree\nfour\n", "一\r\ntwo!\nthree\r\nfour\r\n"),
        ("x", "x"),
        ("x\n", "x\r\n"),
        ("一\ntwo\nthree\n", original),
    ];
    for path in ["~.containers.0.args.0", "~.containers.0.env.0.value", "metadata.annotations.note"] {
        let mut draft = Draft::edit(&DAEMON_SET, object.clone());
        for (typed, stored) in edits {
            draft.type_in(path, typed);
            draft.normalize(&draft.find(path, is_control));
            assert_eq!(draft.json(path), stored, "{path}");
        }
        assert!(!draft.is_changed());
    }
}

#[test]
fn a_services_selector_leaves_with_its_type_and_comes_back_as_it_was_typed() {
    let mut draft = Draft::create(&kubridge_model::features::network::forms::SERVICE, Some("shop"));
    draft.add_entry("spec.selector", "app", "web");
    draft.type_in("spec.type", "ExternalName");
    assert!(draft.locate("spec.selector").is_none());
    draft.type_in("spec.type", "ClusterIP");
    assert_eq!(draft.json("spec.selector"), &json!({"app": "web"}));
}
