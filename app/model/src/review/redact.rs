//! Taking out of an object what a page must not get unasked.

use serde_json::Value;

use crate::kube::resources::SECRETS;
use crate::review::secret;

/// Drops the managed fields, and a Secret's values.
pub fn for_display(resource: &str, object: &mut Value) {
    drop_managed_fields(object);
    if resource == SECRETS {
        secret::blank(object);
    }
}

fn drop_managed_fields(object: &mut Value) {
    object.get_mut("metadata").and_then(Value::as_object_mut).map(|metadata| metadata.remove("managedFields"));
}

pub fn without_managed_fields(mut object: Value) -> Value {
    drop_managed_fields(&mut object);
    object
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_keeps_its_keys_and_no_copy_of_its_values() {
        let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": "{\"data\":{\"pin\":\"MTIzNA==\"}}", "team": "a"});
        let mut secret =
            json!({"metadata": {"annotations": annotations, "managedFields": []}, "data": {"pin": "MTIzNA=="}});
        for_display("secrets", &mut secret);
        assert_eq!(secret, json!({"metadata": {"annotations": {"team": "a"}}, "data": {"pin": null}}));
    }
}
