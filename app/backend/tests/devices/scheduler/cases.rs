//! Random devices, rules, claims and pods. Each case has nodes and a driver of its own.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{V1, selectors};
use crate::manifests::{self, merged, object};

pub struct Case {
    pub name: String,
    pub driver: String,
    rng: Rng,
    nodes: Vec<String>,
    pub devices: Vec<String>,
    /// All that it has made, for the message of a failure.
    pub objects: Vec<Value>,
    /// The claims of its pods that were scheduled.
    pub allocated: Vec<String>,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let (name, mut rng) = (format!("c{seed}"), Rng::with_seed(seed));
        let nodes = (0..rng.usize(1..=3)).map(|index| format!("{name}-{index}")).collect();
        let (devices, objects, allocated) = Default::default();
        let mut case = Self { driver: format!("{name}.test"), name, rng, nodes, devices, objects, allocated };
        for (index, node) in case.nodes.clone().iter().enumerate() {
            let labels = json!({"case": case.name, "rack": format!("r{}", index % 2)});
            let spec = json!({"unschedulable": index > 0 && case.one_in(5)});
            case.objects.push(manifests::node(node, json!({"metadata": {"labels": labels}, "spec": spec})));
            if index == 0 || !case.one_in(4) {
                case.pool(node, json!({"nodeName": node}));
            }
        }
        if case.one_in(2) {
            let reach = [case.rack(), case.rack(), json!({"allNodes": true}), json!({"perDeviceNodeSelection": true})];
            let reach = case.pick(reach);
            case.pool("shared", reach);
        }
        let spec = json!({"selectors": selectors(&[&format!("has(device.attributes['{}'].name)", case.driver)])});
        case.objects.push(object(V1, "DeviceClass", &case.driver, json!({"spec": spec})));
        (0..case.pick([0, 0, 1, 2])).for_each(|index| case.rule(index));
        case
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn pick<T, const N: usize>(&mut self, all: [T; N]) -> T {
        self.rng.choice(all).unwrap()
    }

    pub fn some_device(&mut self) -> String {
        self.rng.choice(&self.devices).unwrap().clone()
    }

    fn rack(&mut self) -> Value {
        let rule = |key, value: &str| json!({"key": key, "operator": "In", "values": [value]});
        let rack = self.pick(["r0", "r1"]);
        json!({"nodeSelector": {"nodeSelectorTerms": [{"matchExpressions": [rule("case", &self.name), rule("rack", rack)]}]}})
    }

    fn taint(&mut self) -> Value {
        json!({"key": self.pick(["hot", "old"]), "value": self.pick(["a", "b"]), "effect": self.pick(["NoSchedule", "NoSchedule", "NoExecute"])})
    }

    fn pool(&mut self, pool: &str, reach: Value) {
        let (is_local, per_device) = (pool != "shared", reach.get("perDeviceNodeSelection").is_some());
        let count = if is_local && self.one_in(4) { 2 } else { 1 };
        // What all nodes reach must be sound, or it would trouble the other cases.
        let size = count + usize::from(is_local && self.one_in(14));
        for index in 0..count + usize::from(self.one_in(8)) {
            let mut devices: Vec<_> = (0..self.rng.usize(1..=4)).map(|_| self.device(per_device)).collect();
            if index == 1 && count == 2 && self.one_in(8) {
                devices[0]["name"] = self.devices[self.devices.len() - devices.len() - 1].clone().into();
            }
            // A slice past the count is one that an earlier generation left.
            let pool =
                json!({"name": pool, "generation": if index < count { 2 } else { 1 }, "resourceSliceCount": size});
            let mut spec = merged(json!({"driver": self.driver, "pool": pool}), reach.clone());
            if self.one_in(3) {
                let counters = |slots: usize| json!({"slots": {"value": slots.to_string()}});
                spec["sharedCounters"] =
                    json!([{"name": "a", "counters": counters(4)}, {"name": "b", "counters": counters(4)}]);
                devices.extend([self.device(per_device), self.device(per_device)]);
                for device in &mut devices {
                    let (set, slots) = (self.pick(["a", "a", "b"]), self.pick([1, 2, 2, 4]));
                    device["consumesCounters"] = json!([{"counterSet": set, "counters": counters(slots)}]);
                }
            }
            // The scheduler of 1.34 crashes on a slice that has fewer devices than a request takes. The class leaves these out.
            let spare = |index| json!({"name": format!("spare-{}-{index}", self.objects.len()), "capacity": {"memory": {"value": "16Gi"}}});
            let spares =
                (0..20).map(spare).map(|one| if per_device { merged(one, json!({"allNodes": true})) } else { one });
            spec["devices"] = devices.into_iter().chain(spares).collect();
            let name = format!("{}-slice-{}", self.name, self.objects.len());
            self.objects.push(object(V1, "ResourceSlice", &name, json!({"spec": spec})));
        }
    }

    fn device(&mut self, has_own_reach: bool) -> Value {
        let name = format!("d{}", self.devices.len());
        self.devices.push(name.clone());
        let mut attributes = json!({"name": {"string": name}, "model": {"string": self.pick(["big", "small"])}});
        if !self.one_in(8) {
            attributes["numa"] = json!({"int": self.rng.u8(..3)});
        }
        let mut device = json!({"name": name, "attributes": attributes, "capacity": {"memory": {"value": self.pick(["8Gi", "16Gi"])}}});
        if self.one_in(4) {
            let range = json!({"default": "4Gi", "validRange": {"min": "1Gi", "step": "3Gi", "max": "7Gi"}});
            let policy = self.pick([Value::Null, range, json!({"default": "2Gi", "validValues": ["2Gi", "6Gi"]})]);
            device = merged(
                device,
                json!({"allowMultipleAllocations": true, "capacity": {"memory": {"requestPolicy": policy}}}),
            );
        }
        if self.one_in(9) {
            device["taints"] = json!([self.taint()]);
        }
        let reach = [self.rack(), json!({"nodeName": self.nodes[0]}), json!({"allNodes": true})];
        if has_own_reach { merged(device, self.pick(reach)) } else { device }
    }

    fn expression(&mut self) -> String {
        let own = format!("device.attributes['{}']", self.driver);
        let large = format!("device.capacity['{}'].memory.isGreaterThan(quantity('10Gi'))", self.driver);
        self.pick([format!("{own}.model == 'big'"), format!("{own}.?numa.orValue(0) < 2"), large])
    }

    fn rule(&mut self, index: usize) {
        // Here an attribute that a device lacks is no error.
        let on_numa = format!("device.attributes['{}'].numa == 1", self.driver);
        let narrowing = [
            json!({"device": self.some_device()}),
            json!({"pool": self.nodes[0]}),
            json!({"selectors": selectors(&[&on_numa])}),
            json!({"deviceClassName": self.driver, "selectors": selectors(&[&self.expression()])}),
            json!({"deviceClassName": "absent"}),
        ];
        let spec = json!({"deviceSelector": merged(json!({"driver": self.driver}), self.pick(narrowing)), "taint": self.taint()});
        self.objects.push(object(
            "resource.k8s.io/v1alpha3",
            "DeviceTaintRule",
            &format!("{}-{index}", self.name),
            json!({"spec": spec}),
        ));
    }

    fn requested(&mut self) -> Value {
        let mut requested = json!({"deviceClassName": self.driver});
        match self.one_in(10) {
            true => requested["allocationMode"] = "All".into(),
            false => requested["count"] = self.pick([1, 1, 1, 1, 2, 2, 3]).into(),
        }
        if self.one_in(4) {
            // The first is an error on the few devices that lack the attribute.
            let unguarded = format!("device.attributes['{}'].numa < 2", self.driver);
            requested["selectors"] = selectors(&[&if self.one_in(5) { unguarded } else { self.expression() }]);
        }
        if self.one_in(3) {
            let name = if self.one_in(12) { "cores" } else { "memory" };
            requested["capacity"] = json!({"requests": {name: self.pick(["1Gi", "3Gi", "5Gi", "8Gi", "12Gi"])}});
        }
        if self.one_in(3) {
            let all = [json!({"operator": "Exists"}), json!({"key": "hot", "operator": "Exists"}), self.taint()];
            // Kubernetes 1.34 evicts a pod from a device with a NoExecute taint even if its claim tolerates that.
            requested["tolerations"] = json!([merged(self.pick(all), json!({"effect": "NoSchedule"}))]);
        }
        requested
    }

    fn demand(&mut self) -> Value {
        let mut request = |index| {
            let name = format!("r{index}");
            if self.one_in(6) {
                let all = ["a", "b"].map(|name| merged(self.requested(), json!({"name": name})));
                return json!({"name": name, "firstAvailable": all});
            }
            let admin = if self.one_in(15) { json!({"adminAccess": true}) } else { json!({}) };
            json!({"name": name, "exactly": merged(self.requested(), admin)})
        };
        let mut demand = json!({"requests": [request(0), request(1)]});
        if !self.one_in(4) {
            demand["requests"].as_array_mut().unwrap().pop();
        }
        if self.one_in(3) {
            let (rule, attribute) = (self.pick(["matchAttribute", "distinctAttribute"]), self.pick(["numa", "model"]));
            let requests = self.pick([json!([]), json!([]), json!(["r0"])]);
            demand["constraints"] = json!([{rule: format!("{}/{attribute}", self.driver), "requests": requests}]);
        }
        demand
    }

    /// New claims, and then a pod for them that a scheduling gate holds.
    pub fn ask(&mut self, name: &str) -> Vec<Value> {
        let demands = (0..self.pick([1, 1, 1, 2])).map(|_| self.demand()).collect();
        let earlier = self.rng.choice(&self.allocated).cloned().filter(|_| self.one_in(8));
        let mut spec = json!({});
        if self.one_in(4) {
            spec["nodeSelector"] = json!({"rack": self.pick(["r0", "r1"])});
        }
        if self.one_in(4) {
            spec["tolerations"] = json!([{"key": "node.kubernetes.io/unschedulable", "operator": "Exists"}]);
        }
        self.claims_and_pod(name, demands, earlier, spec)
    }

    /// The same for one device, asked for as plainly as can be.
    pub fn ask_for(&mut self, name: &str, device: &str) -> Vec<Value> {
        let expression = format!("device.attributes['{}'].name == '{device}'", self.driver);
        let exactly = json!({"deviceClassName": self.driver, "selectors": selectors(&[&expression])});
        self.claims_and_pod(name, vec![json!({"requests": [{"name": "r0", "exactly": exactly}]})], None, json!({}))
    }

    fn claims_and_pod(&mut self, name: &str, demands: Vec<Value>, earlier: Option<String>, spec: Value) -> Vec<Value> {
        let claim = |(index, devices)| {
            object(V1, "ResourceClaim", &format!("{name}-{index}"), json!({"spec": {"devices": devices}}))
        };
        let mut all: Vec<_> = demands.into_iter().enumerate().map(claim).collect();
        let names = (0..all.len()).map(|index| format!("{name}-{index}")).chain(earlier);
        let claims: Value = names.map(|claim| json!({"name": claim, "resourceClaimName": claim})).collect();
        let own = json!({"resourceClaims": claims, "nodeSelector": {"case": self.name}, "schedulingGates": [{"name": "a.test/wait"}]});
        all.push(manifests::pod(name, json!({}), merged(spec, own)));
        self.objects.extend(all.clone());
        all
    }
}
