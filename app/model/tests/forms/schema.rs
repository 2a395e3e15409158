//! Each field, held against the Kubernetes API's own types.

use k8s_openapi::api::{apps, autoscaling, batch, core, resource};
use kubridge_model::features::devices::forms::*;
use kubridge_model::form::{Condition, Field, Format};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;

/// Calls `visit` with each field and its path, in which `0` stands for any row.
fn each_field(field: &Field, scope: &str, visit: &mut dyn FnMut(&Field, &str)) {
    let path = [scope, field.path].join(".").trim_matches('.').to_owned();
    visit(field, &path);
    match field.widget {
        Widget::Rows(item, _) | Widget::Cards(item, _) => each_field(item, &format!("{path}.0"), visit),
        Widget::Map(..) => {}
        _ => field.fields().iter().for_each(|child| each_field(child, &path, visit)),
    }
}

/// Texts that a format takes, one for each JSON type that it can give.
pub fn samples(format: Format) -> &'static [&'static str] {
    match format {
        Format::Range(..) | Format::Mode => &["7"],
        Format::AtLeast(_) => &["8589934592"],
        Format::CountOrPercent => &["7", "7%"],
        Format::Port => &["80", "http"],
        Format::Quantity | Format::Bytes => &["1Gi"],
        Format::Json => &[r#"{"a":1}"#],
        _ => &["sample"],
    }
}

/// The values that a field can write.
fn values(field: &Field) -> Vec<Value> {
    let parse = |json: &str| serde_json::from_str(json).unwrap();
    match field.widget {
        Widget::Text(format) => samples(format).iter().map(|text| format.parse(text).unwrap()).collect(),
        Widget::Fixed | Widget::Choice(_) | Widget::Named(_) => vec![json!("sample")],
        Widget::Flag => vec![json!(true)],
        Widget::Optional(_, fresh) => vec![parse(fresh)],
        Widget::Rows(_, buttons) | Widget::Cards(_, buttons) => {
            buttons.iter().map(|(_, json)| json!([parse(json)])).collect()
        }
        Widget::Map(..) => vec![json!({"key": "1"})],
        _ => Vec::new(),
    }
}

fn includes(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(fields) => whole.is_object() && fields.iter().all(|(key, value)| includes(&whole[key], value)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| includes(&whole[index], item)),
        _ => whole == part,
    }
}

/// The API's type drops a field that it does not have, and refuses a value of another type.
fn fits<T: Serialize + DeserializeOwned>(object: &Value) -> bool {
    serde_json::from_value::<T>(object.clone()).is_ok_and(|typed| includes(&json!(typed), object))
}

fn nested(path: &str, value: Value) -> Value {
    path.rsplit('.').fold(value, |value, step| if step == "0" { json!([value]) } else { json!({step: value}) })
}

fn check<T: Serialize + DeserializeOwned>(form: &'static Form) {
    assert!(fits::<T>(Draft::create(form, None).object()), "{}", form.kind);
    assert!(serde_json::from_str::<Value>(form.blank).unwrap().is_object());
    each_field(&form.root, "", &mut |field, path| {
        for value in values(field) {
            assert!(fits::<T>(&nested(path, value.clone())), "{}: {path} cannot be {value}", form.kind);
        }
    });
}

#[test]
fn every_field_exists_in_the_api_with_its_type() {
    check::<apps::v1::DaemonSet>(&DAEMON_SET);
    check::<apps::v1::Deployment>(&DEPLOYMENT);
    check::<apps::v1::StatefulSet>(&STATEFUL_SET);
    check::<batch::v1::Job>(&JOB);
    check::<batch::v1::CronJob>(&CRON_JOB);
    check::<autoscaling::v2::HorizontalPodAutoscaler>(&HORIZONTAL_POD_AUTOSCALER);
    check::<core::v1::Pod>(&POD);
    check::<core::v1::Namespace>(&NAMESPACE);
    check::<resource::v1::ResourceClaim>(&RESOURCE_CLAIM);
    check::<resource::v1::ResourceClaimTemplate>(&RESOURCE_CLAIM_TEMPLATE);
    check::<resource::v1::DeviceClass>(&DEVICE_CLASS);
    let old = |form| in_version(form, "resource.k8s.io/v1beta1").unwrap();
    check::<resource::v1beta1::ResourceClaim>(old(&RESOURCE_CLAIM));
    check::<resource::v1beta1::ResourceClaimTemplate>(old(&RESOURCE_CLAIM_TEMPLATE));
    assert!(!fits::<core::v1::Pod>(&nested("spec.hostPid", json!(true))));
    assert!(!fits::<core::v1::Pod>(&nested("spec.hostPID", json!("true"))));
}

#[test]
fn locks_conditions_and_defaults_name_what_is_there() {
    for form in FORMS {
        let mut paths = Vec::new();
        each_field(&form.root, "", &mut |field, path| {
            paths.push(path.replace(".0", ""));
            assert_eq!(field.label.0.is_empty(), field.label.1.is_empty(), "{path}");
            match field.widget {
                Widget::Choice(values) => {
                    assert!(field.default.is_empty() || values.contains(&field.default), "{path}")
                }
                Widget::Text(format) => assert!(format.parse(field.default).is_ok(), "{path}"),
                _ => {}
            }
            for child in field.fields() {
                if let Condition::Sibling(sibling, _) = child.condition {
                    let is_choice = |other: &Field| matches!(other.widget, Widget::Choice(_) | Widget::Named(_));
                    assert!(field.fields().iter().any(|other| other.path == sibling && is_choice(other)), "{path}");
                }
            }
        });
        for path in form.locks.iter().flat_map(|lock| lock.except.iter().chain([&lock.path])) {
            assert!(paths.iter().any(|found| found == path), "{}: {path}", form.kind);
        }
    }
}
