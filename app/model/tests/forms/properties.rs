//! Seeded random sessions on every form.

use fastrand::Rng;
use kubridge_model::form::Format;

use super::*;

const SEEDS: u64 = 5;
const UNLOCKED_SEEDS: u64 = 2;
const PLANTED: &str = "zzUnknown";

/// Some control, list or map, with the better chances for those deep in the form.
fn wander(draft: &Draft, rng: &mut Rng) -> Node {
    let mut node = draft.root();
    loop {
        let is_one_of = matches!(node.field.widget, Widget::OneOf(_));
        let can_stop = is_one_of || is_list(node.field.widget) || is_control(node.field.widget);
        let mut children = draft.children(&node);
        // A variant has no switch of its own.
        if is_one_of && children.first().is_some_and(|variant| matches!(variant.field.widget, Widget::Optional(..))) {
            children = draft.children(&children[0]);
        }
        let last = children.last().cloned().filter(|_| node == draft.root() && rng.bool());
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
            draft.enter(&node, rng.choice([schema::samples(format), &["", " Bad，text ", "0"]].concat()).unwrap());
            if rng.bool() {
                draft.normalize(&node);
            }
        }
        Widget::Flag | Widget::Choice(_) | Widget::Named(_) | Widget::OneOf(_) | Widget::Optional(..) => {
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
            _ => drop(draft.add(&node, rng.usize(..node.field.buttons().len()))),
        },
        _ => {}
    }
    node
}

/// An object with some of everything, including empty and half-made parts.
fn random_object(form: &'static Form, rng: &mut Rng) -> Value {
    let mut draft = Draft::create(form, Some("shop"));
    for _ in 0..400 {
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

/// Locks close nearly all of a pod or a claim, so each form has some sessions without them too.
fn for_each_seed(test: fn(&'static Form, &mut Rng, &str)) {
    for form in all_forms() {
        let unlocked = Box::leak(Box::new(Form { locks: &[], ..*form }));
        for seed in 0..SEEDS + UNLOCKED_SEEDS {
            let form = if seed < SEEDS { form } else { &*unlocked };
            test(form, &mut Rng::with_seed(seed), &format!("{}, seed {seed}", name_of(form)));
        }
    }
}

#[test]
fn opening_a_form_and_passing_through_every_field_changes_nothing() {
    for_each_seed(|form, rng, case| {
        let mut object = random_object(form, rng);
        plant(&mut object, rng);
        let mut draft = Draft::edit(form, object.clone());
        for node in draft.nodes() {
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
    });
}

#[test]
fn planted_unknown_fields_survive_any_sequence_of_edits() {
    for_each_seed(|form, rng, case| {
        let mut object = random_object(form, rng);
        plant(&mut object, rng);
        object[PLANTED] = json!(true);
        let mut draft = Draft::edit(form, object.clone());
        let expected = planted(&object);
        for step in 0..1500 {
            // Where most is locked, it can take longer to change anything.
            if step >= 150 && draft.object() != &object {
                break;
            }
            let before = draft.clone();
            let node = act(&mut draft, rng);
            // In a map the planted field is a row like any other, and typing in that row is meant to change it.
            // So is typing over the JSON text that shows it.
            let shows_it =
                matches!(node.field.widget, Widget::Text(Format::Json)) && before.text(&node).contains(PLANTED);
            if before.path(&node).ends_with(PLANTED) || shows_it {
                draft = before;
            }
            assert_eq!(planted(draft.object()), expected, "{case}, step {step}");
        }
        assert_ne!(draft.object(), &object, "{case}");
    });
}
