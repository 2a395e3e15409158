//! Each field, held against the Kubernetes API's own types.

use k8s_openapi::Resource;
use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac, resource};
use kubridge_model::form::{Condition, Field};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sessions::samples;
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
        Widget::Map(..) => vec![json!({"key": "1111"})],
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
    path.rsplit('.')
        .fold(value, |value, step| if step == "0" { json!([value]) } else { json!({step.replace("~1", "."): value}) })
}

type Fits = fn(&Value) -> bool;

/// [`fits`] for the type that a form edits.
fn api_type(form: &Form) -> Option<Fits> {
    fn of<T: Resource + Serialize + DeserializeOwned>() -> (&'static str, &'static str, Fits) {
        (T::API_VERSION, T::KIND, fits::<T>)
    }
    let types = [
        of::<apps::v1::DaemonSet>(),
        of::<apps::v1::Deployment>(),
        of::<apps::v1::StatefulSet>(),
        of::<batch::v1::Job>(),
        of::<batch::v1::CronJob>(),
        of::<autoscaling::v2::HorizontalPodAutoscaler>(),
        of::<core::v1::Pod>(),
        of::<core::v1::Namespace>(),
        of::<core::v1::ConfigMap>(),
        of::<core::v1::Secret>(),
        of::<core::v1::PersistentVolumeClaim>(),
        of::<core::v1::ResourceQuota>(),
        of::<core::v1::Service>(),
        of::<networking::v1::Ingress>(),
        of::<networking::v1::NetworkPolicy>(),
        of::<policy::v1::PodDisruptionBudget>(),
        of::<rbac::v1::Role>(),
        of::<rbac::v1::ClusterRole>(),
        of::<rbac::v1::RoleBinding>(),
        of::<rbac::v1::ClusterRoleBinding>(),
        of::<resource::v1::ResourceClaim>(),
        of::<resource::v1::ResourceClaimTemplate>(),
        of::<resource::v1::DeviceClass>(),
        of::<resource::v1beta2::ResourceClaim>(),
        of::<resource::v1beta2::ResourceClaimTemplate>(),
        of::<resource::v1beta2::DeviceClass>(),
        of::<resource::v1beta1::ResourceClaim>(),
        of::<resource::v1beta1::ResourceClaimTemplate>(),
        of::<resource::v1beta1::DeviceClass>(),
    ];
    types.into_iter().find(|found| (found.0, found.1) == (typed_version(form), form.kind)).map(|found| found.2)
}

/// Kubernetes 1.34 has no types left for the claims and classes of v1alpha3. Those of v1beta1 have the same shape.
fn typed_version(form: &Form) -> &'static str {
    if form.api_version == "resource.k8s.io/v1alpha3" { "resource.k8s.io/v1beta1" } else { form.api_version }
}

#[test]
fn every_field_exists_in_the_api_with_its_type() {
    for form in all_forms() {
        let name = name_of(form);
        let fits = api_type(form).unwrap_or_else(|| panic!("add the type of {name} to api_type"));
        let blank = Draft::create(form, None).starting_with("apiVersion", typed_version(form).into());
        assert!(fits(blank.object()), "{name}");
        assert!(serde_json::from_str::<Value>(form.blank).unwrap().is_object());
        each_field(&form.root, "", &mut |field, path| {
            let alias = field.alias.map(|alias| [path.strip_suffix(field.path).unwrap(), alias].concat());
            for path in [path].into_iter().chain(alias.as_deref()) {
                for value in values(field) {
                    assert!(fits(&nested(path, value.clone())), "{name}: {path} cannot be {value}");
                }
            }
        });
    }
    assert!(!fits::<core::v1::Pod>(&nested("spec.hostPid", json!(true))));
    assert!(!fits::<core::v1::Pod>(&nested("spec.hostPID", json!("true"))));
}

#[test]
fn locks_conditions_and_defaults_name_what_is_there() {
    for form in all_forms() {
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
        for lock in form.locks {
            // A lock may close a part that has no field of its own, such as a template's whole spec.
            let covers = |found: &String| format!("{found}.").starts_with(&format!("{}.", lock.path));
            assert!(paths.iter().any(covers), "{}: {}", name_of(form), lock.path);
            for path in lock.except {
                let is_in_api = || api_type(form).unwrap()(&nested(path, json!("sample")));
                assert!(paths.iter().any(|found| found == path) || is_in_api(), "{}: {path}", name_of(form));
            }
        }
    }
}
