//! What a text may cost grows with its length, whatever it expands to.

use kubridge_model::base::finding::Finding;
use kubridge_model::base::text::Text;
use kubridge_model::base::text_limit::MAX_TEXT_BYTES;
use kubridge_model::yaml::{check, read_objects, read_one, write};
use serde_json::{Value, json};

const HEAD: &str = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n";

fn refusal(text: &str) -> String {
    read_objects(text, || false).map(drop).unwrap_err().message.en
}

#[test]
fn a_short_text_that_expands_far_is_refused() {
    let nested_lists = include_str!("nested-lists.yaml");
    assert!(check(nested_lists, || false)[0].message.en.contains("more than 16 MiB"));
    assert!(read_one(nested_lists, || false).is_err());

    let lines =
        format!("{HEAD}a: &a \"{}\"\nb: {}{}{}", "x\\n".repeat(500), "[".repeat(90), "*a,".repeat(300), "]".repeat(90));
    let keys: String = (0..8000).map(|key| format!("k{key},")).collect();
    let merges = format!("{HEAD}a: {}{{{keys}}}{}", "{<<: &a ".repeat(90), "}".repeat(90));
    let long_words = format!("{HEAD}a: &a {}\nb: [{}]", "x".repeat(10_000), "*a,".repeat(3000));
    for text in [nested_lists, &lines, &merges, &long_words] {
        assert!(refusal(text).contains("the limit for a text of its length"), "{text:.200}");
    }
}

#[test]
fn a_list_cannot_hand_a_long_type_to_each_of_its_items() {
    let text = format!("{{apiVersion: {}, kind: PodList, items: [{}]}}", "v".repeat(1000), "{},".repeat(2000));
    assert!(refusal(&text).contains("apiVersion is longer"));
}

#[test]
fn lists_inside_lists_give_their_items() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}});
    let list = (0..10).fold(pod.clone(), |item, _| json!({"apiVersion": "v1", "kind": "List", "items": [item]}));
    let (documents, _) = read_objects(&list.to_string(), || false).unwrap();
    assert_eq!(documents.into_iter().map(|document| document.value).collect::<Vec<_>>(), [pod]);
}

#[test]
fn warnings_and_marks_are_limited() {
    let (document, warnings) = read_one(&"- \u{fffd}\n".repeat(1000), || false).unwrap();
    assert_eq!(warnings.len(), 100);
    let mut findings = vec![Finding::error("[999]", Text::verbatim("")); 1000];
    document.locate(&mut findings);
    assert_eq!(findings.iter().filter(|finding| finding.place.is_some()).count(), 200);
}

#[test]
fn indentation_cannot_multiply_what_is_written() {
    let deep = (0..100).fold(Value::from("x\n".repeat(200_000)), |inner, _| json!({"a": inner}));
    assert!(write(&deep, || false).unwrap_err().message.en.contains("32 MiB"));
}

#[test]
fn a_large_bundle_of_definitions_is_read_even_as_compact_json() {
    let fields = |each: Value| (0..10).map(|index| (format!("field{index}"), each.clone())).collect::<Value>();
    let leaf = json!({"type": "string", "description": "What this field is for, in a line of the usual length."});
    let schema = (0..3).fold(leaf, |inner, _| json!({"type": "object", "properties": fields(inner)}));
    let definition =
        json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": schema});
    for document in [format!("{}---\n", write(&definition, || false).unwrap()), definition.to_string()] {
        let count = MAX_TEXT_BYTES / 4 / document.len();
        let (documents, _) = read_objects(&document.repeat(count), || false).unwrap();
        assert_eq!((documents.len(), &documents[count - 1].value), (count, &definition));
    }
}

#[test]
fn hundreds_of_objects_can_share_one_anchor() {
    let env: Value = (0..40).map(|index| json!({"name": format!("SETTING_{index}"), "value": "on"})).collect();
    let spec = json!({"containers": [{"name": "main", "image": "box:1", "env": env}]});
    let pod = |index| format!("- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: worker-{index}\n  spec: *spec\n");
    let text =
        format!("apiVersion: v1\nkind: List\nshared: &spec {spec}\nitems:\n{}", (0..400).map(pod).collect::<String>());
    let (documents, _) = read_objects(&text, || false).unwrap();
    assert_eq!((documents.len(), &documents[399].value["spec"]), (400, &spec));
}
