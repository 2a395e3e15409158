//! The name, the labels, the selector and the template's labels, kept in step.

use kubridge_model::form::Link;

use super::*;

fn named(name: &str) -> Draft {
    let mut draft = Draft::create(&DAEMON_SET, Some("shop"));
    for end in 1..=name.len() {
        draft.type_in("metadata.name", &name[..end]);
    }
    draft
}

fn labels(draft: &Draft) -> [Value; 3] {
    ["metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"]
        .map(|path| draft.json(path).clone())
}

fn switch(draft: &mut Draft, link: Link, on: bool) {
    let node = draft.nodes().into_iter().find(|node| matches!(node.field.widget, Widget::Link(found) if found == link));
    draft.enter(&node.unwrap(), if on { "true" } else { "" });
}

#[test]
fn the_name_fills_the_label_app_until_the_user_sets_it() {
    let mut draft = named("node-exporter");
    assert_eq!(labels(&draft), [(); 3].map(|()| json!({"app": "node-exporter"})));
    draft.type_in("metadata.labels.app", "mine");
    draft.type_in("metadata.name", "other");
    assert_eq!(labels(&draft), [(); 3].map(|()| json!({"app": "mine"})));
}

#[test]
fn a_long_name_gives_a_valid_label() {
    let draft = named(&format!("{}-{}", "a".repeat(62), "b".repeat(100)));
    assert_eq!(draft.json("metadata.labels.app"), &json!("a".repeat(62)));
}

#[test]
fn each_switch_governs_its_own_labels() {
    let mut draft = named("web");
    let (app, both) = (json!({"app": "web"}), json!({"app": "web", "tier": "x"}));
    switch(&mut draft, Link::Metadata, false);
    draft.add_entry("spec.selector.matchLabels", "tier", "x");
    assert_eq!(labels(&draft), [app.clone(), both.clone(), both.clone()]);
    switch(&mut draft, Link::Template, false);
    switch(&mut draft, Link::Metadata, true);
    assert_eq!(labels(&draft)[0], both);
    draft.remove_row("metadata.labels", 1);
    assert_eq!(labels(&draft), [app.clone(), app, both]);
}

#[test]
fn typing_past_a_templates_own_label_leaves_it_alone() {
    let mut draft = named("web");
    draft.add_entry("spec.template.metadata.labels", "tier", "own");
    draft.add_entry("spec.selector.matchLabels", "tier2", "x");
    assert_eq!(labels(&draft)[2], json!({"app": "web", "tier": "own", "tier2": "x"}));
    assert_eq!(draft.complaints().iter().filter(|(path, _)| path.contains("abels")).count(), 0);
}

#[test]
fn nothing_follows_a_label_of_an_existing_object() {
    let mut draft = editing(json!({}), json!({}));
    draft.type_in("metadata.labels.app", "other");
    assert_eq!(labels(&draft), [json!({"app": "other"}), json!({"app": "web"}), json!({"app": "web"})]);
}

#[test]
fn a_job_gets_no_selector() {
    let mut draft = Draft::create(&JOB, Some("shop"));
    draft.type_in("metadata.name", "once");
    assert_eq!(labels(&draft), [json!({"app": "once"}), Value::Null, Value::Null]);
}
