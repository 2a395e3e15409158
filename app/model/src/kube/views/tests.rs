use serde_json::json;

use super::schema::{Declared, Field, Shape, View, api, faults, round_trip};
use super::*;

#[test]
fn missing_and_mistyped_fields_read_as_zero_values() {
    let object = json!({"metadata": {"labels": {"app": 7}, "finalizers": [1, "keep"]}, "spec": {"replicas": 2, "paused": "yes"}, "status": "odd"});
    let deployment = Deployment::of(&object);
    assert_eq!((deployment.spec().replicas(), deployment.status().replicas()), (2, 0));
    assert!(!deployment.spec().paused());
    assert_eq!(deployment.spec().progress_deadline_seconds(), None);
    assert_eq!(deployment.metadata().name().non_empty(), None);
    assert!(!deployment.condition("Available").exists());
    assert_eq!(deployment.metadata().finalizers().iter().collect::<Vec<_>>(), ["keep"]);
    assert_eq!(deployment.metadata().labels().iter().collect::<Vec<_>>(), [("app", "")]);
    assert_eq!(deployment.metadata().labels().get("app"), None);
}

#[test]
fn the_schema_check_finds_a_misspelt_field_and_a_wrong_type() {
    const fn field<T: Declared>(key: &'static str) -> Field {
        Field { method: key, key, shape: T::SHAPE }
    }
    struct Faulty;
    impl Declared for Faulty {
        const SHAPE: Shape = Shape::View(&View {
            name: "Faulty",
            api: &[round_trip::<api::core::ServiceSpec>, round_trip::<api::core::ServicePort>],
            base: Shape::Any,
            fields: &[
                field::<&str>("clusterIP"),
                field::<&str>("clusterIp"),
                field::<i64>("type"),
                field::<i64>("targetPort"),
                field::<&str>("externalIPs"),
                field::<LabelSelector>("selector"),
                field::<StringMap>("sessionAffinityConfig"),
                field::<List<ContainerPort>>("ports"),
                Field { method: "name", ..field::<&str>("protocol") },
            ],
        });
    }
    let keys =
        ["clusterIp", "type", "targetPort", "externalIPs", "selector", "sessionAffinityConfig", "ports", "protocol"];
    assert_eq!(faults::<Faulty>(), keys.map(|key| format!("Faulty.{key}")));
}
