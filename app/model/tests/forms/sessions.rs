//! Seeded random sessions on any form, and what must hold of them. The backend's tests run them on a cluster's schemas.

use std::collections::BTreeSet;

use fastrand::Rng;
use kubridge_model::form::{Draft, Format, Node, Widget};
use serde_json::{Value, json};

const PLANTED: &str = "zzUnknown";

pub fn is_list(widget: Widget) -> bool {
    matches!(widget, Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..))
}

pub fn is_control(widget: Widget) -> bool {
    matches!(
        widget,
        Widget::Text(_) | Widget::Flag | Widget::Enum | Widget::Choice(_) | Widget::Named(_) | Widget::Optional(..)
    )
}

fn has_properties(widget: Widget) -> bool {
    matches!(widget, Widget::Object | Widget::More)
}

pub fn nodes(draft: &Draft) -> Vec<Node> {
    let mut nodes = Vec::new();
    draft.walk(&draft.root(), &mut |node| nodes.push(node.clone()));
    nodes
}

/// Texts that a format takes, one for each JSON type that it can give.
pub fn samples(format: Format) -> &'static [&'static str] {
    match format {
        Format::Range(..) | Format::Mode => &["7"],
        Format::AtLeast(_) => &["8589934592"],
        Format::CountOrPercent => &["7", "7%"],
        Format::Port => &["80", "http"],
        Format::Quantity | Format::Bytes => &["1Gi"],
        Format::Yaml => &[r#"{"a":1}"#],
        Format::Decimal => &["0.5", "2"],
        Format::IntOrString => &["7", "7%"],
        _ => &["sample"],
    }
}

/// Some control, list or map, with the better chances for those deep in the form.
fn wander(draft: &Draft, rng: &mut Rng) -> Node {
    let mut node = draft.root();
    loop {
        let is_one_of = matches!(node.field.widget, Widget::OneOf(_));
        let can_stop = is_one_of
            || has_properties(node.field.widget)
            || is_list(node.field.widget)
            || is_control(node.field.widget);
        let mut children = draft.children(&node);
        // A variant has no switch of its own.
        if is_one_of && children.first().is_some_and(|variant| matches!(variant.field.widget, Widget::Optional(..))) {
            children = draft.children(&children[0]);
        }
        let last = children
            .iter()
            .rfind(|child| child.field.label.0 != "More fields")
            .cloned()
            .filter(|_| node == draft.root() && rng.bool());
        match last.or_else(|| rng.choice(children)) {
            Some(child) if !can_stop || rng.u8(..5) > 0 => node = child,
            _ => return node,
        }
    }
}

/// Does one thing that a user could do, but removes nothing that holds a planted field. Gives the node that it did it to.
fn act(draft: &mut Draft, rng: &mut Rng) -> Node {
    let node = wander(draft, rng);
    match node.field.widget {
        Widget::Text(format) => {
            draft.enter(&node, rng.choice([samples(format), &["", " Bad，text ", "0"]].concat()).unwrap());
            if rng.bool() {
                draft.normalize(&node);
            }
        }
        Widget::Flag
        | Widget::Enum
        | Widget::Choice(_)
        | Widget::Named(_)
        | Widget::OneOf(_)
        | Widget::Optional(..) => {
            let (text, before) = (draft.text(&node), planted(draft.object()));
            let switch = || if text.is_empty() { "true" } else { "" }.to_owned();
            let is_switch = matches!(node.field.widget, Widget::Optional(..));
            draft.enter(&node, &if is_switch { switch() } else { rng.choice(draft.options(&node)).unwrap().0 });
            // A choice takes its own fields away with it. Choosing again must bring them back.
            if planted(draft.object()) != before {
                draft.enter(&node, &text);
            }
        }
        widget if is_list(widget) => match rng.choice(draft.children(&node)) {
            Some(row) if rng.u8(..4) == 0 && planted(draft.value(&row)).is_empty() => draft.remove(&node, &row),
            Some(row) if rng.u8(..3) == 0 => draft.move_row(&node, &row, rng.bool()),
            _ => drop(draft.add(&node, rng.usize(..node.buttons().len()))),
        },
        widget if has_properties(widget) => match rng.choice(draft.children(&node)) {
            Some(field)
                if rng.u8(..5) == 0
                    && !draft.path(&field).ends_with(PLANTED)
                    && planted(draft.value(&field)).is_empty() =>
            {
                draft.remove(&node, &field)
            }
            _ => {
                let free = rng.choice(["plain", "a.b/c", "#0", "~1", "名"]).unwrap().to_owned();
                drop(draft.add_field(&node, &rng.choice(draft.offers(&node)).map_or(free, |offer| offer.name)));
            }
        },
        _ => {}
    }
    node
}

/// An object with some of everything, including empty and half-made parts.
fn random_object(mut draft: Draft, steps: usize, rng: &mut Rng) -> Value {
    for _ in 0..steps {
        act(&mut draft, rng);
    }
    draft.object().clone()
}

fn plant(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, rng)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| plant(field, rng));
            if rng.u8(..3) == 0 {
                fields.insert(PLANTED.to_owned(), json!([rng.u64(..), null, {}]));
            }
        }
        _ => {}
    }
}

fn planted(value: &Value) -> Vec<String> {
    let mut found: Vec<String> = match value {
        Value::Array(items) => items.iter().flat_map(planted).collect(),
        Value::Object(fields) => {
            fields.values().flat_map(planted).chain(fields.get(PLANTED).map(Value::to_string)).collect()
        }
        _ => Vec::new(),
    };
    found.sort();
    found
}

/// Each scalar's path, spelt as a draft spells it, and its value.
fn scalars(value: &Value, path: &str) -> BTreeSet<(String, String)> {
    let below =
        |step: &str, inner| scalars(inner, &if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") });
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, inner)| below(key, inner)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| below(&index.to_string(), item)).collect()
        }
        scalar => [(path.to_owned(), scalar.to_string())].into(),
    }
}

/// An object that `steps` random actions make of a new draft, with unknown fields in it.
pub fn planted_object(new: Draft, steps: usize, rng: &mut Rng) -> Value {
    let mut object = random_object(new, steps, rng);
    plant(&mut object, rng);
    object[PLANTED] = json!(true);
    object
}

pub fn passing_through_changes_nothing(mut draft: Draft, case: &str) {
    let object = draft.object().clone();
    for node in nodes(&draft) {
        let text = draft.text(&node);
        if let Widget::Text(_) = node.field.widget
            && node.field.path != "key"
        {
            draft.enter(&node, "1");
        }
        draft.enter(&node, &text);
        draft.normalize(&node);
        assert_eq!(draft.object(), &object, "{case}: {}", draft.path(&node));
    }
    assert!(!draft.is_changed() && draft.faults().is_empty(), "{case}");
}

/// Unknown fields survive, and typing changes nothing outside its field.
pub fn edits_change_only_what_they_touch(mut draft: Draft, steps: usize, rng: &mut Rng, case: &str) {
    let (object, expected) = (draft.object().clone(), planted(draft.object()));
    for step in 0..1500 {
        // Where most is locked, it can take longer to change anything.
        if step >= steps && draft.object() != &object {
            break;
        }
        let before = draft.clone();
        let node = act(&mut draft, rng);
        let (was_at, is_at) = (before.path(&node), draft.path(&node));
        if matches!(node.field.widget, Widget::Text(_)) && node.field.alias.is_none() {
            let changed = &scalars(before.object(), "") ^ &scalars(draft.object(), "");
            // A key that is typed may be read as another, in the same map.
            let is_key = node.field.path == "key" && before.value(&node).is_object();
            let around = |path: &str| {
                if is_key { path.trim_end_matches(before.text(&node).trim()).to_owned() } else { path.to_owned() }
            };
            let stray =
                changed.iter().find(|(path, _)| !path.starts_with(&around(&was_at)) && !path.starts_with(&is_at));
            assert_eq!(stray, None, "{case}, step {step}: typing at {was_at}");
        }
        // The planted field may be a row or a field like any other, or part of a YAML text. Typing there is meant to change it.
        let shows_it = matches!(node.field.widget, Widget::Text(Format::Yaml)) && before.text(&node).contains(PLANTED);
        if was_at.contains(PLANTED) || shows_it {
            draft = before;
        }
        assert_eq!(planted(draft.object()), expected, "{case}, step {step} at {was_at}");
    }
    assert_ne!(draft.object(), &object, "{case}");
}
