//! Seeded manifests. Two drawn for one name differ by fields added, removed, retyped and nulled, and by list items
//! renamed and reordered.

use fastrand::Rng;
use serde_json::{Map, Value, json};

pub struct Author {
    pub random: Rng,
    /// Whether a field that is left out may be null instead.
    pub nulls: bool,
}

impl Author {
    fn pick(&mut self, choices: Value) -> Value {
        self.random.choice(choices.as_array().unwrap()).unwrap().clone()
    }

    /// `fixed`, with some of the entries of `optional`.
    fn some(&mut self, mut fixed: Value, optional: Value) -> Value {
        for (key, value) in optional.as_object().unwrap() {
            match self.random.u8(..10) {
                0 if self.nulls => fixed[key] = Value::Null,
                0..3 => {}
                _ => fixed[key] = value.clone(),
            }
        }
        fixed
    }

    fn bag(&mut self, values: Value) -> Value {
        let all: Map<_, _> =
            ["a", "b", "c.d"].map(|key| (key.to_owned(), self.pick(values.clone()))).into_iter().collect();
        self.some(json!({}), all.into())
    }

    /// One to three of four items, in any order.
    fn list(&mut self, mut item: impl FnMut(&mut Self, usize) -> Value) -> Value {
        let mut numbers = [0, 1, 2, 3];
        self.random.shuffle(&mut numbers);
        numbers[..self.random.usize(1..4)].iter().map(|&number| item(self, number)).collect()
    }

    fn container(&mut self, number: usize) -> Value {
        let variable = |author: &mut Self, number| {
            let mut variable = author.pick(json!([
                {"value": "1"}, {"value": "<2>"}, {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
                {"valueFrom": {"secretKeyRef": {"name": "s", "key": "k", "optional": true}}},
                {"valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}},
            ]));
            variable["name"] = format!("V{number}").into();
            variable
        };
        let port = |author: &mut Self, number| {
            author.some(json!({"containerPort": 80 + number}), json!({"name": format!("p{number}"), "protocol": "UDP"}))
        };
        let limits = self.some(json!({}), json!({"cpu": 0.5, "memory": "1Gi"}));
        let optional = json!({
            "env": self.list(variable),
            "ports": self.list(port),
            "args": self.list(|_, number| number.to_string().into()),
            "resources": self.some(json!({}), json!({"limits": limits})),
            "securityContext": self.some(json!({}), json!({"privileged": true, "runAsUser": 7})),
            "readinessProbe": self.pick(json!([
                {"exec": {"command": ["true"]}}, {"tcpSocket": {"port": 80}, "periodSeconds": 3}, {"tcpSocket": {"port": "web"}},
            ])),
        });
        let fixed = json!({"name": format!("c{number}"), "image": self.pick(json!(["box:1", "box:2"]))});
        self.some(fixed, optional)
    }

    fn deployment(&mut self) -> Value {
        let volume = |author: &mut Self, number| {
            let mut volume = author
                .pick(json!([{"emptyDir": {}}, {"emptyDir": {"medium": "Memory"}}, {"configMap": {"name": "c"}}]));
            volume["name"] = format!("v{number}").into();
            volume
        };
        let optional = json!({
            "volumes": self.list(volume),
            "nodeSelector": self.bag(json!(["x", "y"])),
            "tolerations": self.list(|_, number| json!({"key": format!("t{number}"), "operator": "Exists"})),
        });
        let containers = self.list(Self::container);
        let pod = self.some(json!({"containers": containers}), optional);
        let labels = json!({"app": "web"});
        let template = json!({"metadata": {"labels": labels}, "spec": pod});
        let strategy = self.pick(json!([
            {"type": "Recreate"}, {"type": "RollingUpdate"}, {"rollingUpdate": {"maxSurge": 2}}, {"rollingUpdate": {"maxSurge": "9%"}},
        ]));
        // The controller leaves a paused one alone.
        let fixed = json!({"paused": true, "selector": {"matchLabels": labels}, "template": template});
        let spec = self.some(fixed, json!({"replicas": 0, "strategy": strategy}));
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec})
    }

    /// One of each kind. `group` is that of a custom resource, Widget.
    pub fn objects(&mut self, name: &str, group: &str) -> Vec<Value> {
        let port = |author: &mut Self, number| {
            let (port, target) = (author.pick(json!([80 + number, 90 + number])), author.pick(json!([1, "web"])));
            author.some(json!({"name": format!("p{number}"), "port": port}), json!({"targetPort": target}))
        };
        let (ports, mut selector) = (self.list(port), self.bag(json!(["x", "y"])));
        // A headless Service that starts without a selector cannot be given one on a single-stack cluster.
        selector["app"] = json!("web");
        let service = json!({"clusterIP": "None", "ports": ports, "selector": selector});
        let mut budget = self.pick(json!([{"minAvailable": 1}, {"minAvailable": "50%"}, {"maxUnavailable": 1}]));
        budget["selector"] = json!({"matchLabels": self.bag(json!(["x", "y"]))});
        let widget = json!({
            "parts": self.list(|author, number| author.some(json!({"name": number.to_string()}), json!({"size": 1}))),
            "nested": self.bag(json!([1, "one", {"x": 1}, {"y": [true]}, [1, 2]])),
        });
        let mut objects = vec![
            self.deployment(),
            json!({"apiVersion": "v1", "kind": "Service", "spec": service}),
            json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "spec": budget}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "data": self.bag(json!(["", "a & b", "中"]))}),
            json!({"apiVersion": "v1", "kind": "Secret", "data": self.bag(json!(["eA==", "eQ=="]))}),
            json!({"apiVersion": format!("{group}/v1"), "kind": "Widget", "spec": self.some(json!({}), widget)}),
        ];
        for object in &mut objects {
            let optional = json!({"labels": self.bag(json!(["x", "y"])), "annotations": self.bag(json!(["x", "y"]))});
            object["metadata"] = self.some(json!({"name": name}), optional);
        }
        objects
    }
}
