use kubridge_model::features::nodes;
use kubridge_model::form::Format;
use kubridge_model::kube::quantity::read;
use kubridge_model::kube::views::{Node, Pod};
use serde_json::json;

use super::*;

const UNITS: [(&str, f64); 9] = [
    ("", 1.0),
    ("n", 1e-9),
    ("m", 1e-3),
    ("k", 1e3),
    ("E", 1e18),
    ("Mi", 1_048_576.0),
    ("e6", 1e6),
    ("E-2", 1e-2),
    ("e+12", 1e12),
];

fn quantity(rng: &mut Rng) -> (String, f64) {
    let (whole, (unit, factor)) = (pick(rng, &[0, 1, 128, 4_000_000_000_u32]), pick(rng, &UNITS));
    let (fraction, more) = pick(rng, &[("", 0.0), (".", 0.0), (".5", 0.5), (".125", 0.125)]);
    (format!("{whole}{fraction}{unit}"), (f64::from(whole) + more) * factor)
}

fn damaged(rng: &mut Rng) -> String {
    let text = quantity(rng).0;
    damage_text(rng, &text)
}

#[test]
fn a_good_quantity_has_its_value_and_is_saved_as_typed() {
    fuzz(|rng| {
        let (text, value) = quantity(rng);
        assert!(read(&text).is_some_and(|found| (found - value).abs() <= value * 1e-12), "{text}");
        assert_eq!(Format::Quantity.parse(&text), Ok(text.into()));
    });
}

#[test]
fn whatever_is_read_is_a_number_and_whatever_a_form_accepts_can_be_read() {
    fuzz(|rng| {
        let text = damaged(rng);
        assert!(read(&text).is_none_or(f64::is_finite), "{text:?} is read as {:?}", read(&text));
        if let Ok(serde_json::Value::String(saved)) = pick(rng, &[Format::Quantity, Format::Bytes]).parse(&text) {
            assert!(read(&saved).is_some(), "{text:?} is saved as {saved:?}");
        }
    });
}

#[test]
fn a_node_sums_any_quantities_without_a_panic() {
    fuzz(|rng| {
        let container = json!({"resources": {"requests": {"memory": damaged(rng)}}});
        let pod = json!({"spec": {"containers": [container, container]}});
        nodes::resources(Node::of(&json!({"status": {"allocatable": {"memory": damaged(rng)}}})), &[Pod::of(&pod); 2]);
    });
}
