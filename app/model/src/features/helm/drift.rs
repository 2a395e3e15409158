//! The fields in which a live object differs from its manifest. What the cluster fills in by itself is no drift.

use serde_json::Value;

use super::DriftedField;
use crate::base::resource::is_custom;
use crate::base::text::truncate;
use crate::kube::json::plain;
use crate::kube::last_applied::LAST_APPLIED;
use crate::kube::managed_fields::is_control_plane;
use crate::kube::quantity;
use crate::kube::views::Object;
use crate::kube::well_known::HELM_RELEASE_NAME;
use crate::review::differences::Step::{self, Field};
use crate::review::differences::{Difference, differences, owners, spell};
use crate::review::secret::{self, HIDDEN};

/// Helm sets this label on every object, whatever the manifest says.
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const RELEASE_NAME: [Step; 3] = [Field("metadata"), Field("annotations"), Field(HELM_RELEASE_NAME)];
/// The API server respells the numbers below these, as `0.5` to `500m`.
const QUANTITIES: [&str; 13] = [
    "averageValue",
    "capacity",
    "default",
    "defaultRequest",
    "divisor",
    "hard",
    "limits",
    "max",
    "min",
    "overhead",
    "requests",
    "sizeLimit",
    "target",
];
/// In these fields of built-in kinds, 0 or false means something else than nothing. In a custom resource it always does.
const KEPT_ZEROS: [&str; 21] = [
    "activeDeadlineSeconds",
    "allowPrivilegeEscalation",
    "automountServiceAccountToken",
    "backoffLimit",
    "backoffLimitPerIndex",
    "completions",
    "enableServiceLinks",
    "fsGroup",
    "hostUsers",
    "maxFailedIndexes",
    "maxUnavailable",
    "minAvailable",
    "parallelism",
    "replicas",
    "runAsGroup",
    "runAsNonRoot",
    "runAsUser",
    "stabilizationWindowSeconds",
    "startingDeadlineSeconds",
    "tolerationSeconds",
    "ttlSecondsAfterFinished",
];
/// What the API server fills in within lists whose items have no names.
const DEFAULTED: [&str; 9] =
    ["apiGroup", "apiVersion", "kind", "operator", "pathType", "protocol", "scope", "status", "volumeMode"];
const MAX_SHOWN_CHARACTERS: usize = 300;

/// How the API server treats the numbers and booleans in a part of an object.
#[derive(Clone, Copy)]
struct Numbers {
    are_quantities: bool,
    keep_all_zeros: bool,
    /// Of this field alone, and not of those in it.
    keeps_own_zero: bool,
}

impl Numbers {
    /// It has already dropped the zeros that mean nothing.
    const STORED: Self = Self { are_quantities: false, keep_all_zeros: true, keeps_own_zero: false };

    fn below(self, field: &str) -> Self {
        let are_quantities = self.are_quantities || QUANTITIES.contains(&field);
        Self { are_quantities, keeps_own_zero: KEPT_ZEROS.contains(&field), ..self }
    }
}

pub fn of(resource: &str, wanted: &Value, live: &Value) -> Vec<DriftedField> {
    let (mut wanted, is_secret) = (wanted.clone(), secret::is_secret(wanted));
    if is_secret {
        secret::fold_string_data(&mut wanted);
        // The API server passes over line breaks.
        for (_, value) in secret::entries(&mut wanted, "/data").filter(|(_, value)| value.is_string()) {
            *value = value.as_str().unwrap_or_default().replace(['\r', '\n'], "").into();
        }
    }
    let object = Object::of(live);
    // Helm 3 holds the defaults too. Programs that embed Helm write under their own names.
    let installers = owners(object, &RELEASE_NAME);
    let top = Numbers { are_quantities: false, keep_all_zeros: is_custom(resource), keeps_own_zero: false };
    let drifted = |Difference { path, before, after }: Difference| {
        let managers = owners(object, &path);
        let is_foreign = managers.iter().any(|manager| !installers.contains(manager) && !is_control_plane(manager));
        let numbers =
            path.iter().fold(top, |above, step| if let Field(field) = step { above.below(field) } else { above });
        let differs = match is_unset(before, numbers) {
            true => is_foreign && !is_unset(after, Numbers::STORED),
            false => !is_met(before, after, numbers) || (is_foreign && has_additions(before, after)),
        };
        let show = |side: &Value| (!side.is_null()).then(|| if is_secret { HIDDEN.to_owned() } else { shown(side) });
        let managers = managers.into_iter().filter(|_| !after.is_null()).map(str::to_owned).collect();
        differs.then(|| DriftedField { field: spell(&path), wanted: show(before), live: show(after), managers })
    };
    differences(&wanted, live).into_iter().filter(|one| is_compared(&one.path)).filter_map(drifted).collect()
}

fn is_compared(path: &[Step]) -> bool {
    match path {
        [Field("metadata"), Field("labels" | "annotations"), rest @ ..] => {
            !matches!(rest, [Field(MANAGED_BY | LAST_APPLIED)])
        }
        [Field("apiVersion" | "kind" | "metadata" | "status"), ..] => false,
        _ => true,
    }
}

/// Whether the API server takes it for a field that is left out.
fn is_unset(value: &Value, numbers: Numbers) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(_) | Value::Number(_) if numbers.keep_all_zeros || numbers.keeps_own_zero => false,
        Value::Bool(on) => !on,
        Value::Number(number) => !numbers.are_quantities && number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.iter().all(|(field, value)| is_unset(value, numbers.below(field))),
    }
}

/// Whether the items of a list without names have gained more than defaults. Such a list is held whole, by its last editor.
fn has_additions(wanted: &Value, live: &Value) -> bool {
    match (wanted, live) {
        (Value::Array(wanted), Value::Array(live)) => {
            wanted.iter().zip(live).any(|(wanted, live)| has_additions(wanted, live))
        }
        (_, Value::Object(fields)) => fields.iter().any(|(field, value)| match &wanted[field] {
            Value::Null => !DEFAULTED.contains(&field.as_str()) && !is_unset(value, Numbers::STORED),
            wanted => has_additions(wanted, value),
        }),
        _ => false,
    }
}

/// Whether `live` is `wanted` with defaults. It looks into the lists whose items have no names.
fn is_met(wanted: &Value, live: &Value, numbers: Numbers) -> bool {
    let number =
        |side: &Value| side.as_f64().or_else(|| quantity::read(side.as_str().filter(|_| numbers.are_quantities)?));
    match (wanted, live) {
        (Value::Object(fields), Value::Object(_)) => fields.iter().all(|(key, value)| {
            let (live, numbers) = (&live[key], numbers.below(key));
            let is_open = value.is_null() || value == "" || (is_unset(value, numbers) && is_unset(live, numbers));
            is_open || is_met(value, live, numbers)
        }),
        (Value::Array(wanted), Value::Array(live)) => {
            wanted.len() == live.len() && wanted.iter().zip(live).all(|(wanted, live)| is_met(wanted, live, numbers))
        }
        _ => {
            wanted == live
                || number(wanted).zip(number(live)).is_some_and(|(one, other)| (one - other).abs() <= one.abs() * 1e-12)
        }
    }
}

fn shown(value: &Value) -> String {
    truncate(&plain(value), MAX_SHOWN_CHARACTERS)
}
