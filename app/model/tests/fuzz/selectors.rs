use kubridge_model::kube::selector::{Operator, Requirement, Selector};

use super::*;

const KEYS: [&str; 5] = ["app", "example.test/tier", "in", "notin", "a.b_c-1"];
const VALUES: [&str; 5] = ["web", "", "in", "7", "A.b_c-1"];

fn term(rng: &mut Rng) -> (String, Requirement) {
    let (key, value, gap) = (pick(rng, &KEYS), pick(rng, &VALUES), pick(rng, &["", " ", "\t ", "\u{3000}"]));
    let set = several(rng, 1..4, |rng| pick(rng, &VALUES));
    let listed = set.join(&format!("{gap},{gap}"));
    let (text, operator, values) = match rng.u8(..8) {
        0 => (key.to_owned(), Operator::Exists, vec![]),
        1 => (format!("!{gap}{key}"), Operator::DoesNotExist, vec![]),
        2 => (format!("{key}{gap}{}{gap}{value}", pick(rng, &["=", "==", "＝"])), Operator::In, vec![value]),
        3 => (format!("{key}{gap}!={gap}{value}"), Operator::NotIn, vec![value]),
        4 => (format!("{key} in{gap}({listed})"), Operator::In, set),
        5 => (format!("{key} notin{gap}（{listed}）"), Operator::NotIn, set),
        6 => (format!("{key}{gap}>{gap}7"), Operator::Gt, vec!["7"]),
        _ => (format!("{key}{gap}<{gap}7"), Operator::Lt, vec!["7"]),
    };
    (text, Requirement { key: key.to_owned(), operator, values: values.into_iter().map(str::to_owned).collect() })
}

fn selector(rng: &mut Rng) -> (String, Selector) {
    let (texts, terms): (Vec<_>, _) = several(rng, 0..4, term).into_iter().unzip();
    (texts.join(pick(rng, &[",", " , ", "，"])), Selector(terms))
}

#[test]
fn a_good_selector_means_what_it_was_made_from() {
    fuzz(|rng| {
        let (text, meaning) = selector(rng);
        assert_eq!(Selector::parse(&text), Ok(meaning), "{text:?}");
    });
}

#[test]
fn whatever_is_accepted_is_written_back_with_the_same_meaning() {
    fuzz(|rng| {
        let text = selector(rng).0;
        let text = damage_text(rng, &text);
        if let Ok(selector) = Selector::parse(&text) {
            assert_eq!(Selector::parse(&selector.to_string()), Ok(selector), "{text:?}");
        }
    });
}
