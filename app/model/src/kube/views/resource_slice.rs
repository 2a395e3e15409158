//! The devices that drivers publish, in each version of the API.

use super::{List, Map, Object, Taint};

views! {
    ResourceSlice: Object as [resource::v1::ResourceSlice] {
        spec: ResourceSliceSpec<'a>,
    }

    /// The nodes that can reach a slice, or one of its devices.
    NodeSelection as [resource::v1::ResourceSliceSpec] {
        node_name = "nodeName": &'a str,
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
    }

    DeviceAttribute as [resource::v1::DeviceAttribute] {
        int: Option<i64>,
        bool: Option<bool>,
        string: Option<&'a str>,
        version: Option<&'a str>,
    }

    DeviceCapacity as [resource::v1::DeviceCapacity] {
        value: &'a str,
    }
}

impl<'a> DeviceCapacity<'a> {
    /// In v1alpha3, whose slices k8s-openapi lacks, a capacity is a bare quantity.
    pub fn quantity(self) -> &'a str {
        self.raw().as_str().unwrap_or(self.value())
    }
}
