//! What the console refuses to evaluate. What it does evaluate is held against the scheduler in `tests/devices`.

use serde_json::json;

use super::*;
use crate::kube::views::ResourceSlice;

/// Why the console cannot tell.
fn refusal(source: &str) -> String {
    let slice = Slice::of(ResourceSlice::of(&json!({"spec": {"driver": "d.test", "devices": [{"name": "a"}]}})));
    match evaluate(source, &[&slice], &Budget::of_steps(50_000)).map(|mut all| all.remove(0).remove(0)) {
        Err(why) => why.en,
        Ok(SelectorMatch::Unknown(why)) => why.en.clone(),
        Ok(other) => panic!("{source:.80} gave {other:?}"),
    }
}

#[test]
fn what_cannot_be_evaluated_is_never_taken_for_a_mismatch() {
    assert!(refusal("device.driver ==").contains("syntax error at line 1"));
    assert!(refusal("lists.range(1000000000000).size() > 0").contains("function range"));
    assert!(refusal("Thing{a: 1} == 1").contains("syntax"));
    assert!(refusal("device.driver.string != 'a'").contains("overload"));
    assert!(refusal("device.driver").contains("neither true nor false"));
    assert!(refusal("cel.bind(all, device.attributes, has(all['other.test'].x))").contains("other.test"));
}

#[test]
fn long_and_deep_expressions_are_refused() {
    assert!(refusal(&"true && ".repeat(600)).contains("longer than"));
    assert!(refusal(&format!("{}1 > 0", "1+".repeat(2040))).contains("nested too deeply"));
    assert!(refusal(&format!("device{}", ".a".repeat(2040))).contains("nested too deeply"));
}

#[test]
fn regular_expressions_are_paid_for_by_their_number_and_bounded_in_size() {
    let each = |pattern| format!("[0,1,2,3,4,5,6,7,8,9].all(a, !device.driver.matches({pattern})) ? 1 : 2");
    assert!(refusal(&each("'x'")).contains("neither true nor false"));
    assert!(refusal(&each("'x' + string(a)")).contains("work or memory"));
    assert!(refusal(&each("'(x{1000}){1000}'")).contains("size limit"));
}

#[test]
fn an_expression_cannot_run_or_grow_without_end() {
    assert!(refusal(&format!("['x']{}.size() > 0", ".map(a, a + a)".repeat(60))).contains("work or memory"));
    assert!(refusal(&format!("[1]{}.size() > 0", ".map(a, [a, a])".repeat(60))).contains("work or memory"));
    assert!(refusal("split(split('a')[0])[0] == ''").contains("function split"));
    let loops = "[1,2,3,4,5,6,7,8,9].all(a, ".repeat(12);
    assert!(refusal(&format!("{loops}true{}", ")".repeat(12))).contains("work or memory"));
}
