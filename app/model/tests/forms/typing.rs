use kubridge_model::form::Format;

use super::*;

#[test]
fn text_is_read_as_people_type_it() {
    let cases = [
        (Format::NAME, " nginx ", json!("nginx")),
        (Format::PORT_NUMBER, "８０", json!(80)),
        (Format::Port, "８０", json!(80)),
        (Format::Port, "http", json!("http")),
        (Format::LARGE, "9007199254740993", json!(9007199254740993_i64)),
        (Format::CountOrPercent, "25 ％", json!("25%")),
        (Format::CountOrPercent, "0", json!(0)),
        (Format::Bytes, "80M", json!("80M")),
        (Format::Bytes, "129e6", json!("129e6")),
        (Format::Bytes, "1.5 Gi", json!("1.5Gi")),
        (Format::Quantity, "0。5", json!("0.5")),
        (Format::Quantity, "250m", json!("250m")),
        (Format::LabelKey, "example.com/Tier_1", json!("example.com/Tier_1")),
        (Format::Image, "Reg.test:5000/team/app:V1@sha256:0a", json!("Reg.test:5000/team/app:V1@sha256:0a")),
        (Format::Image, "nginx：1.27\u{a0}", json!("nginx:1.27")),
        (Format::Image, "[::1]/app:1", json!("[::1]/app:1")),
        (Format::Plain, " /数据/（旧） ", json!("/数据/（旧）")),
        (Format::COUNT, "  ", Value::Null),
    ];
    for (format, typed, expected) in cases {
        assert_eq!(format.parse(typed), Ok(expected), "{typed}");
    }
}

#[test]
fn text_that_cannot_be_read_gets_its_cause() {
    let cases = [
        (Format::NAME, " Nginx ", "“N” is a capital"),
        (Format::Image, " Nginx ", "“N” is a capital"),
        (Format::Image, "https://reg.test/app", "scheme"),
        (Format::Image, "app:", "end with a letter"),
        (Format::Image, "reg.test//app", "Write an image as"),
        (Format::Image, "reg.test/app:1:1", "Write an image as"),
        (Format::Image, "app@sha2", "Write an image as"),
        (Format::Image, "[fd00::1]:44", "Write an image as"),
        (Format::Quantity, "1e+1212", "out of range"),
        (Format::NAME, "my app", "Spaces"),
        (Format::NAME, "my_app", "“_”"),
        (Format::NAME, "应用", "“应”"),
        (Format::NAME, "a.-b", "each side of a dot"),
        (Format::ShortName, "a.b", "“.”"),
        (Format::LabelValue, &"a".repeat(64), "at most 63 characters, not 64"),
        (Format::LabelKey, "a/b/c", "“/”"),
        (Format::Bytes, "128mb", "Did you mean 128Mi?"),
        (Format::Bytes, "2g", "Did you mean 2Gi?"),
        (Format::Bytes, "128m", "thousandths of a byte"),
        (Format::Quantity, "0,5", "Use a dot"),
        (Format::Quantity, "2核", "“核” is not a unit"),
        (Format::Quantity, "-1", "Write an amount"),
        (Format::PORT_NUMBER, "65536", "65535 or less"),
        (Format::Port, "0", "1 or more"),
        (Format::COUNT, "1.5", "not a whole number"),
        (Format::COUNT, "99999999999999999999", "2147483647 or less"),
        (Format::PortName, "80", "needs a letter"),
        (Format::Mode, "0689", "octal"),
    ];
    for (format, typed, cause) in cases {
        let message = format.parse(typed).unwrap_err().en;
        assert!(message.contains(cause), "{typed}: {message}");
    }
}

#[test]
fn unreadable_text_is_kept_and_stops_a_save() {
    let mut draft = editing(json!({}), json!({}));
    let memory = draft.find("~.containers.0.resources.limits.memory", is_control);
    draft.enter(&memory, "x128");
    draft.normalize(&memory);
    assert_eq!((draft.text(&memory).as_str(), draft.faults().len()), ("x128", 1));
    assert!(draft.is_changed() && Some(draft.object()) == draft.original());
    draft.enter(&memory, " １２８Mi");
    assert_eq!(draft.text(&memory), " １２８Mi");
    draft.normalize(&memory);
    assert_eq!((draft.text(&memory).as_str(), draft.faults().len()), ("128Mi", 0));
}

#[test]
fn a_repeated_key_is_a_fault_and_overwrites_nothing() {
    let mut draft = editing(json!({}), json!({}));
    let [key, _] = draft.add_entry("metadata.labels", "app", "second");
    assert_eq!(draft.json("metadata.labels"), &json!({"app": "web"}));
    assert_eq!(draft.complaints()[0].1, "The key “app” is used twice.");
    draft.enter(&key, "app2");
    draft.add_row("metadata.labels");
    assert_eq!((draft.json("metadata.labels"), draft.complaints()), (&json!({"app": "web", "app2": "second"}), vec![]));
}
