//! The name, the labels, the selector and the template's labels, kept in step.

use super::*;

const METADATA: &str = "metadata.labels";
const TEMPLATE: &str = "spec.template.metadata.labels";

fn named(form: &'static Form, name: &str) -> Draft {
    let mut draft = Draft::create(form, Some("shop"));
    for end in 1..=name.len() {
        draft.type_in("metadata.name", &name[..end]);
    }
    draft
}

fn has_selector(form: &'static Form) -> bool {
    Draft::create(form, None).json("spec.selector.matchLabels").is_object()
}

fn forms_with_a_selector() -> Vec<&'static Form> {
    let forms: Vec<_> = all_forms().filter(|form| has_selector(form)).collect();
    assert!(!forms.is_empty());
    forms
}

fn labels(draft: &Draft) -> [Value; 3] {
    [METADATA, "spec.selector.matchLabels", TEMPLATE].map(|path| draft.json(path).clone())
}

fn switch(draft: &mut Draft, to: &str, on: bool) {
    let node =
        draft.nodes().into_iter().find(|node| matches!(node.field.widget, Widget::LabelSync(sync) if sync.to == to));
    draft.enter(&node.unwrap(), if on { "true" } else { "" });
}

#[test]
fn the_name_fills_the_label_app_until_the_user_sets_it() {
    for form in forms_with_a_selector() {
        let mut draft = named(form, "node-exporter");
        assert_eq!(labels(&draft), [(); 3].map(|()| json!({"app": "node-exporter"})));
        draft.type_in("metadata.labels.app", "mine");
        draft.type_in("metadata.name", "other");
        assert_eq!(labels(&draft), [(); 3].map(|()| json!({"app": "mine"})));
    }
}

#[test]
fn a_long_name_gives_a_valid_label() {
    let draft = named(&DAEMON_SET, &format!("{}-{}", "a".repeat(62), "b".repeat(100)));
    assert_eq!(draft.json("metadata.labels.app"), &json!("a".repeat(62)));
}

#[test]
fn each_switch_governs_its_own_labels() {
    for form in forms_with_a_selector() {
        let mut draft = named(form, "web");
        let (app, both) = (json!({"app": "web"}), json!({"app": "web", "tier": "x"}));
        switch(&mut draft, METADATA, false);
        draft.add_entry("spec.selector.matchLabels", "tier", "x");
        assert_eq!(labels(&draft), [app.clone(), both.clone(), both.clone()]);
        switch(&mut draft, TEMPLATE, false);
        switch(&mut draft, METADATA, true);
        assert_eq!(labels(&draft)[0], both);
        draft.remove_row("metadata.labels", 1);
        assert_eq!(labels(&draft), [app.clone(), app, both]);
    }
}

#[test]
fn typing_past_a_templates_own_label_leaves_it_alone() {
    for form in forms_with_a_selector() {
        let mut draft = named(form, "web");
        draft.add_entry("spec.template.metadata.labels", "tier", "own");
        draft.add_entry("spec.selector.matchLabels", "tier2", "x");
        assert_eq!(labels(&draft)[2], json!({"app": "web", "tier": "own", "tier2": "x"}));
        assert_eq!(draft.complaints().iter().filter(|(path, _)| path.contains("abels")).count(), 0);
    }
}

#[test]
fn nothing_follows_a_label_of_an_existing_object() {
    let mut draft = editing(json!({}), json!({}));
    draft.type_in("metadata.labels.app", "other");
    assert_eq!(labels(&draft), [json!({"app": "other"}), json!({"app": "web"}), json!({"app": "web"})]);
}

#[test]
fn other_kinds_get_no_selector_and_the_label_app_only_if_their_form_says_so() {
    for form in all_forms().filter(|form| !has_selector(form)) {
        let own = if form.names_app { json!({"app": "once"}) } else { Value::Null };
        assert_eq!(labels(&named(form, "once")), [own, Value::Null, Value::Null], "{}", name_of(form));
    }
}
