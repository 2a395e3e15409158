use kubridge_model::base::text::Text;
use kubridge_model::form::Severity;

use super::*;

fn paths(draft: &Draft) -> Vec<String> {
    draft.complaints().into_iter().map(|(path, _)| path).collect()
}

#[test]
fn a_blank_form_lists_what_it_lacks_in_the_order_of_the_page() {
    let draft = Draft::create(&DAEMON_SET, Some("shop"));
    assert_eq!(
        paths(&draft),
        ["metadata.name", "spec.selector.matchLabels", "~.containers.0.name", "~.containers.0.image"]
    );
    assert!(!draft.is_changed());
}

#[test]
fn rules_that_span_fields_land_on_the_field_to_mend() {
    let mut draft = editing(json!({}), json!({}));
    draft.type_in("spec.template.metadata.labels.app", "other");
    draft.add_row("~.containers.0.volumeMounts");
    draft.type_in("~.containers.0.volumeMounts.0.name", "data");
    draft.type_in("~.containers.0.volumeMounts.0.mountPath", "/data");
    draft.add_row("~.initContainers");
    draft.type_in("~.initContainers.0.name", "main");
    draft.type_in("~.initContainers.0.image", "app");
    for index in 0..2 {
        draft.add_row("~.volumes");
        draft.type_in(&format!("~.volumes.{index}.name"), "tmp");
    }
    draft.pick_variant("~.volumes.1", "emptyDir");
    draft.add_row("~.tolerations");
    let expected = [
        ("spec.template.metadata.labels", "These labels must match the selector, which asks for app=web."),
        ("~.containers.0.volumeMounts.0.name", "There is no volume “data”. Add it under Volumes."),
        ("~.initContainers.0.name", "“main” is used twice."),
        ("~.volumes.0", "Type is required."),
        ("~.volumes.1.name", "“tmp” is used twice."),
        ("~.tolerations.0.key", "Name a key, or choose Exists to tolerate every taint."),
    ];
    assert_eq!(draft.complaints(), expected.map(|(path, message)| (path.to_owned(), message.to_owned())));
}

#[test]
fn what_the_cluster_already_took_does_not_stop_a_save() {
    let mut draft = editing(json!({"volumeMounts": [{"name": "injected", "mountPath": "/x"}]}), json!({}));
    assert_eq!(paths(&draft), [""; 0]);
    draft.type_in("~.containers.0.volumeMounts.0.name", "other");
    assert_eq!(paths(&draft), ["~.containers.0.volumeMounts.0.name"]);
}

#[test]
fn the_api_servers_paths_find_their_fields() {
    let container = json!({
        "resources": {"limits": {"example.com/fpga": "1"}},
        "env": [{"name": "A"}, {"name": "B", "valueFrom": {"fieldRef": {"fieldPath": "x"}}}],
    });
    let draft = editing(container, json!({"volumes": [{"name": "v", "gitRepo": {}}]}));
    let cases = [
        ("metadata.name", "Name", "metadata.name"),
        ("metadata.labels", "Labels", "metadata.labels"),
        ("~.containers[0].image", "Image", "~.containers.0.image"),
        ("~.containers[0].resources.requests", "Other requests", "~.containers.0.resources.requests"),
        ("~.containers[0].resources.limits[cpu]", "CPU limit", "~.containers.0.resources.limits.cpu"),
        (
            "~.containers[0].resources.limits[example.com/fpga]",
            "Resource",
            "~.containers.0.resources.limits.example.com/fpga",
        ),
        (
            "~.containers[0].env[1].valueFrom.fieldRef.fieldPath",
            "Field path",
            "~.containers.0.env.1.valueFrom.fieldRef.fieldPath",
        ),
        ("~.containers[0].env[1].valueFrom.fieldRef", "Source", "~.containers.0.env.1"),
        ("~.containers[0].stdin", "Container", "~.containers.0"),
        ("~.volumes[0].gitRepo.repository", "", "~.volumes.0.gitRepo"),
        ("spec.updateStrategy.rollingUpdate.maxSurge", "Max surge", "spec.updateStrategy.rollingUpdate.maxSurge"),
        ("spec.updateStrategy.rollingUpdate", "Max unavailable", "spec.updateStrategy.rollingUpdate.maxUnavailable"),
    ];
    for (theirs, label, ours) in cases {
        let node = draft.locate(&expand(theirs)).unwrap();
        assert_eq!((node.field.label.0, draft.path(&node)), (label, expand(ours)), "{theirs}");
    }
    for elsewhere in ["", "metadata.finalizers[0]", "spec.template.spec.overhead"] {
        assert!(draft.locate(elsewhere).is_none(), "{elsewhere}");
    }
}

#[test]
fn a_server_error_lasts_until_its_field_changes() {
    let mut draft = editing(json!({}), json!({}));
    let id = draft.add_server_error(&expand("~.containers[0].image"), Text::verbatim("no"), Severity::Refused).unwrap();
    draft.type_in("~.hostPID", "true");
    assert_eq!(draft.server_errors()[0].id, id);
    draft.type_in("~.containers.0.image", "app:2");
    assert_eq!(draft.server_errors(), []);
}

#[test]
fn a_server_error_says_whether_the_form_can_mend_its_field() {
    let mut draft = editing(json!({}), json!({}));
    let mut refuse = |path, message| draft.add_server_error(&expand(path), Text::verbatim(message), Severity::Refused);
    assert_eq!(refuse("~.containers[0].stdinn", "unknown field"), None);
    assert_eq!(refuse("metadata.name", "field is immutable"), None);
    let id = refuse("~.containers[0].resources.requests", "must be less than or equal to cpu limit of 1");
    assert_eq!(id, Some(draft.find("~.containers.0.resources.requests.cpu", is_control).id));
}
