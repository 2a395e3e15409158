use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::kube::json::Fields;

fn pod(containers: Value) -> Value {
    json!({"metadata": {"name": "web"}, "spec": {"containers": containers}})
}

fn clean(base: &Value, mine: &Value, theirs: &Value) -> Value {
    let merged = merge(base, mine, theirs, &[]);
    assert_eq!(merged.clashes, []);
    merged.object
}

#[test]
fn an_edit_follows_its_container_when_another_is_put_before_it() {
    let base = pod(json!([{"name": "app", "image": "a:1"}]));
    let mine = pod(json!([{"name": "app", "image": "a:2"}]));
    let theirs = pod(json!([{"name": "proxy", "image": "p"}, {"name": "app", "image": "a:1", "tty": false}]));
    let expected = pod(json!([{"name": "proxy", "image": "p"}, {"name": "app", "image": "a:2", "tty": false}]));
    assert_eq!(clean(&base, &mine, &theirs), expected);
}

#[test]
fn one_field_changed_twice_is_a_clash_that_goes_the_way_the_user_says() {
    let [base, mine, theirs] = ["a:1", "a:2", "a:3"].map(|image| pod(json!([{"name": "app", "image": image}])));
    let field = "spec.containers[name=app].image".to_owned();
    let clash = MergeConflict { field: field.clone(), mine: Some(json!("a:2")), theirs: Some(json!("a:3")) };
    assert_eq!(merge(&base, &mine, &theirs, &[]), Merged { object: mine.clone(), clashes: vec![clash] });
    assert_eq!(merge(&base, &mine, &theirs, &[field]).object, theirs);
}

#[test]
fn removing_what_the_other_side_changed_is_a_clash() {
    let base = pod(json!([{"name": "a"}, {"name": "b", "image": "b:1"}]));
    let theirs = pod(json!([{"name": "a"}, {"name": "b", "image": "b:2"}]));
    let clashes = merge(&base, &pod(json!([{"name": "a"}])), &theirs, &[]).clashes;
    assert_eq!((clashes.len(), &*clashes[0].field, &clashes[0].mine), (1, "spec.containers[name=b]", &None));
}

#[test]
fn lists_without_distinct_keys_and_rival_orders_are_taken_whole() {
    let named = |names: &str| Value::from_iter(names.chars().map(|name| json!({"name": name.to_string()})));
    let cases = [
        ("args", [json!(["a"]), json!(["a", "b"]), json!(["c", "a"])]),
        ("env", ["aa", "aab", "aac"].map(named)),
        ("initContainers", ["abc", "bac", "acb"].map(named)),
    ];
    for (field, lists) in cases {
        let [base, mine, theirs] = lists.map(|list| json!({field: list}));
        let clashes = merge(&base, &mine, &theirs, &[]).clashes;
        assert_eq!(clashes.iter().map(|clash| &*clash.field).collect::<Vec<_>>(), [field]);
    }
}

#[test]
fn one_port_number_under_two_protocols_is_two_ports() {
    let ports = |tcp: &str, udp: &str| json!({"ports": [{"port": 53, "name": tcp}, {"port": 53, "protocol": "UDP", "name": udp}]});
    assert_eq!(clean(&ports("t", "u"), &ports("t2", "u"), &ports("t", "u2")), ports("t2", "u2"));
}

#[test]
fn removing_the_last_annotation_leaves_one_that_came_meanwhile() {
    let with = |annotations: Value| json!({"metadata": {"annotations": annotations}});
    let merged = clean(&with(json!({"a": "1"})), &json!({"metadata": {}}), &with(json!({"a": "1", "b": "2"})));
    assert_eq!(merged, with(json!({"b": "2"})));
}

#[test]
fn what_the_server_sets_is_never_a_change_or_a_clash() {
    let version =
        |n: u8| json!({"metadata": {"resourceVersion": n, "managedFields": [n], "generation": n}, "status": n});
    assert_eq!(clean(&version(1), &version(2), &version(3)), json!({"metadata": {}}));
}

#[test]
fn a_merge_patch_holds_only_what_differs() {
    let from = json!({"same": 1, "gone": 2, "deep": {"list": [1], "same": 0}});
    let to = json!({"same": 1, "new": {}, "deep": {"list": [1, 2], "same": 0}});
    assert_eq!(merge_patch(&from, &to), json!({"gone": null, "new": {}, "deep": {"list": [1, 2]}}));
}

/// An edit that touches only the labels, containers and variables whose names start with `owner`.
fn edit(object: &mut Value, owner: char, rng: &mut Rng) {
    let name = format!("{owner}{}", rng.u8(..4));
    let value =
        [json!(0), json!(false), json!(""), json!({}), json!(9_007_199_254_740_993_i64)][rng.usize(..5)].clone();
    let (pick, remove, position) = (rng.u8(..3), rng.bool(), rng.usize(..8));
    let list = match pick {
        0 => {
            let labels = object["metadata"]["labels"].as_object_mut().unwrap();
            _ = if remove { labels.remove(&name) } else { labels.insert(name, value) };
            return;
        }
        1 => object["spec"]["containers"].as_array_mut().unwrap(),
        _ => shared(object)["env"].as_array_mut().unwrap(),
    };
    match list.iter().position(|item| item["name"] == name) {
        Some(index) if remove => _ = list.remove(index),
        Some(index) => list[index]["value"] = value,
        None => list.insert(position.min(list.len()), json!({"name": name, "value": value})),
    }
}

fn shared(object: &mut Value) -> &mut Value {
    object["spec"]["containers"].as_array_mut().unwrap().iter_mut().find(|item| item["name"] == "shared").unwrap()
}

fn edited(base: &Value, owners: &str, seed: u64) -> Value {
    let (mut object, mut rng) = (base.clone(), Rng::with_seed(seed));
    for owner in owners.chars() {
        (0..rng.u8(..10)).for_each(|_| edit(&mut object, owner, &mut rng));
    }
    object
}

fn start(seed: u64) -> Value {
    let containers = json!([{"name": "shared", "env": [], "unknown": {"planted": [1]}}]);
    edited(&json!({"metadata": {"labels": {}}, "spec": {"containers": containers}}), "mt", seed)
}

fn sorted(mut object: Value) -> Value {
    let sort = |list: &mut Value| list.as_array_mut().unwrap().sort_by_key(|item| item.string("name").to_owned());
    sort(&mut shared(&mut object)["env"]);
    sort(&mut object["spec"]["containers"]);
    object
}

#[test]
fn edits_of_different_fields_merge_as_if_made_one_after_the_other() {
    for seed in 0..500 {
        let base = start(seed);
        let (mine, theirs) = (edited(&base, "m", seed + 1000), edited(&base, "t", seed + 2000));
        let merged = merge(&base, &mine, &theirs, &[]);
        // Removing an item and adding it elsewhere is a move, and two sides' moves can be rivals.
        let moved = |clash: &MergeConflict| clash.mine.as_ref().is_some_and(Value::is_array);
        assert!(merged.clashes.iter().all(moved), "seed {seed}: {:?}", merged.clashes);
        if merged.clashes.is_empty() {
            assert_eq!(sorted(merged.object), sorted(edited(&theirs, "m", seed + 1000)), "seed {seed}");
        }
    }
}

#[test]
fn a_side_that_changed_nothing_gives_way_exactly() {
    for seed in 0..200 {
        let (base, changed) = (start(seed), edited(&start(seed), "mt", seed + 1000));
        assert_eq!(clean(&base, &base, &changed), changed);
        assert_eq!(clean(&base, &changed, &base), changed);
        assert_eq!(clean(&base, &changed, &changed), changed);
    }
}

#[test]
fn no_value_is_overwritten_without_a_clash() {
    let mut clashing = 0;
    for seed in 0..500 {
        let base = start(seed);
        let (mine, theirs) = (edited(&base, "m", seed + 1000), edited(&base, "m", seed + 2000));
        let merged = merge(&base, &mine, &theirs, &[]);
        let fields: Vec<_> = merged.clashes.into_iter().map(|clash| clash.field).collect();
        clashing += usize::from(!fields.is_empty());
        // Yielding every clash must give what the other side would get by keeping its own value for each.
        let yielding = merge(&base, &mine, &theirs, &fields).object;
        assert_eq!(sorted(yielding), sorted(merge(&base, &theirs, &mine, &[]).object), "seed {seed}");
    }
    assert!(clashing > 50, "only {clashing} cases had a clash");
}
