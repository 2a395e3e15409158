//! ConfigMaps and Secrets.

use kubridge_model::features::configuration::data::put_all;
use kubridge_model::features::configuration::forms::{CONFIG_MAP, SECRET, TLS};
use kubridge_model::form::{Marks, Opaque, Reach};

use super::*;

fn pairs(all: &[(&str, &[u8])]) -> Vec<(String, Vec<u8>)> {
    all.iter().map(|(key, bytes)| ((*key).to_owned(), bytes.to_vec())).collect()
}

#[test]
fn a_secret_takes_plain_text_and_keeps_its_line_endings_and_binary_values() {
    let mut draft = Draft::edit(&SECRET, json!({"type": "Opaque", "data": {"conf": "YQ0KYg0K", "key": "AP/+gAo="}}));
    let (conf, key) = (draft.find("data.conf", is_control), draft.find("data.key", is_control));
    assert_eq!((draft.text(&conf), draft.opaque(&conf)), ("a\r\nb\r\n".to_owned(), None));
    assert_eq!((draft.text(&key), draft.opaque(&key)), (String::new(), Some(Opaque::Binary(5))));
    assert_eq!(draft.enter(&conf, "a\nc\n"), Reach::Field);
    draft.enter(&key, "x");
    draft.enter(&key, "");
    let [_, padded] = draft.add_entry("data", "pass.word", " 密 ");
    assert_eq!([&conf, &padded].map(|node| draft.caution(node).is_some()), [false, true]);
    assert_eq!(draft.json("data"), &json!({"conf": "YQ0KYw0K", "key": "AP/+gAo=", "pass.word": "IOWvhiA="}));
}

#[test]
fn files_go_to_data_or_binary_data_byte_for_byte() {
    let mut draft = Draft::edit(&CONFIG_MAP, json!({"data": {"a": "text"}, "binaryData": {"b": "/w=="}}));
    let told = put_all(&mut draft, &pairs(&[("a", b"\xff\xfea\0"), ("b", "\u{feff}x\r\n".as_bytes()), ("empty", b"")]))
        .unwrap();
    assert_eq!(draft.object(), &json!({"data": {"b": "\u{feff}x\r\n", "empty": ""}, "binaryData": {"a": "//5hAA=="}}));
    assert_eq!(told.en, "Keys added: 1. Replaced: a, b.");
    let before = draft.object().clone();
    let refusal = put_all(&mut draft, &pairs(&[("fine", b"1"), ("my file.txt", b"2")])).unwrap_err();
    assert_eq!(
        (&*refusal.en, draft.object()),
        ("“my file.txt” cannot be a key. Spaces are not allowed here.", &before)
    );
}

#[test]
fn the_keys_of_a_secret_follow_its_type_into_their_own_fields() {
    let mut draft = Draft::create(&SECRET, Some("shop"));
    draft.type_in("metadata.name", "web");
    draft.add_entry("data", "tls.crt", "cert");
    draft.type_in("type", TLS);
    assert_eq!(draft.complaints(), [("data.tls.key".to_owned(), "Private key is required.".to_owned())]);
    put_all(&mut draft, &pairs(&[("tls.key", b"key"), ("ca.crt", b"ca")])).unwrap();
    assert_eq!(draft.json("data"), &json!({"tls.crt": "Y2VydA==", "tls.key": "a2V5", "ca.crt": "Y2E="}));
    draft.type_in("type", "Opaque");
    assert_eq!((draft.children(&draft.find("data", is_list)).len(), draft.faults()), (3, vec![]));
}

#[test]
fn a_key_typed_over_a_later_one_is_marked_at_once_and_takes_nothing_from_it() {
    let (mut draft, mut marks) = (Draft::edit(&CONFIG_MAP, json!({"data": {"a": "1", "b": "2"}})), Marks::default());
    let map = draft.find("data", is_list);
    let row = draft.children(&map).remove(0);
    let key = draft.children(&row).remove(0);
    draft.enter(&key, "b");
    marks.suspect(&draft, &key);
    assert_eq!(
        (draft.json("data"), &*marks.faults(&draft)[0].message.en),
        (&json!({"b": "2"}), "The key “b” is used twice.")
    );
    draft.remove(&map, &draft.children(&map)[1]);
    assert_eq!((draft.json("data"), marks.faults(&draft)), (&json!({"b": "1"}), vec![]));
}
