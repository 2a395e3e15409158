//! The devices that drivers publish, in each version of the API.

use super::{DeviceSelector, List, Map, NodeSelector, Object, Taint};

views! {
    ResourceSlice: Object as [resource::v1::ResourceSlice] {
        spec: ResourceSliceSpec<'a>,
    }

    /// The nodes that can reach a slice, or one of its devices.
    NodeSelection as [resource::v1::ResourceSliceSpec] {
        node_name = "nodeName": &'a str,
        node_selector = "nodeSelector": NodeSelector<'a>,
        all_nodes = "allNodes": bool,
    }

    ResourceSliceSpec: NodeSelection as [resource::v1::ResourceSliceSpec] {
        driver: &'a str,
        pool: ResourcePool<'a>,
        per_device_node_selection = "perDeviceNodeSelection": bool,
        devices: List<'a, Device<'a>>,
        shared_counters = "sharedCounters": List<'a, CounterSet<'a>>,
    }

    ResourcePool as [resource::v1::ResourcePool] {
        name: &'a str,
        generation: i64,
        resource_slice_count = "resourceSliceCount": i64,
    }

    CounterSet as [resource::v1::CounterSet] {
        name: &'a str,
        counters: Map<'a, Counter<'a>>,
    }

    Counter as [resource::v1::Counter] {
        value: &'a str,
    }

    DeviceCounterConsumption as [resource::v1::DeviceCounterConsumption] {
        counter_set = "counterSet": &'a str,
        counters: Map<'a, Counter<'a>>,
    }

    /// Up to v1beta1 all but its name is under `basic`.
    Device: BasicDevice as [resource::v1::Device, resource::v1beta1::Device] {
        name: &'a str,
        basic: BasicDevice<'a>,
    }

    BasicDevice: NodeSelection as [resource::v1beta1::BasicDevice] {
        attributes: Map<'a, DeviceAttribute<'a>>,
        capacity: Map<'a, DeviceCapacity<'a>>,
        taints: List<'a, Taint<'a>>,
        allow_multiple_allocations = "allowMultipleAllocations": bool,
        consumes_counters = "consumesCounters": List<'a, DeviceCounterConsumption<'a>>,
    }

    DeviceAttribute as [resource::v1::DeviceAttribute] {
        int: Option<i64>,
        bool: Option<bool>,
        string: Option<&'a str>,
        version: Option<&'a str>,
    }

    DeviceCapacity as [resource::v1::DeviceCapacity] {
        value: &'a str,
        request_policy = "requestPolicy": CapacityRequestPolicy<'a>,
    }

    CapacityRequestPolicy as [resource::v1::CapacityRequestPolicy] {
        default_ = "default": &'a str,
        valid_values = "validValues": List<'a, &'a str>,
        valid_range = "validRange": CapacityRequestPolicyRange<'a>,
    }

    CapacityRequestPolicyRange as [resource::v1::CapacityRequestPolicyRange] {
        min: &'a str,
        max: &'a str,
        step: &'a str,
    }

    DeviceTaintRule: Object as [resource::v1alpha3::DeviceTaintRule] {
        spec: DeviceTaintRuleSpec<'a>,
    }

    DeviceTaintRuleSpec as [resource::v1alpha3::DeviceTaintRuleSpec] {
        device_selector = "deviceSelector": DeviceTaintSelector<'a>,
        taint: Taint<'a>,
    }

    DeviceTaintSelector as [resource::v1alpha3::DeviceTaintSelector] {
        driver: &'a str,
        pool: &'a str,
        device: &'a str,
        device_class_name = "deviceClassName": &'a str,
        selectors: List<'a, DeviceSelector<'a>>,
    }
}

impl<'a> DeviceCapacity<'a> {
    /// In v1alpha3, whose slices k8s-openapi lacks, a capacity is a bare quantity.
    pub fn quantity(self) -> &'a str {
        self.raw().as_str().unwrap_or(self.value())
    }
}
