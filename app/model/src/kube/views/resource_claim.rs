//! The claims and classes of dynamic resource allocation, in each version of the API.

use super::{Json, List, NodeSelector, Object, StringMap, Toleration};

views! {
    ResourceClaim: Object as [resource::v1::ResourceClaim] {
        spec: ResourceClaimSpec<'a>,
        status: ResourceClaimStatus<'a>,
    }

    ResourceClaimSpec as [resource::v1::ResourceClaimSpec] {
        devices: DeviceClaim<'a>,
    }

    ResourceClaimTemplate: Object as [resource::v1::ResourceClaimTemplate] {
        spec: ResourceClaimTemplateSpec<'a>,
    }

    ResourceClaimTemplateSpec as [resource::v1::ResourceClaimTemplateSpec] {
        spec: ResourceClaimSpec<'a>,
    }

    DeviceClaim as [resource::v1::DeviceClaim] {
        requests: List<'a, DeviceRequest<'a>>,
        constraints: List<'a, DeviceConstraint<'a>>,
        config: List<'a, DeviceConfiguration<'a>>,
    }

    /// Up to v1beta1 it has the fields of `exactly` itself.
    DeviceRequest: ExactDeviceRequest as [resource::v1::DeviceRequest, resource::v1beta1::DeviceRequest] {
        name: &'a str,
        exactly: ExactDeviceRequest<'a>,
        first_available = "firstAvailable": List<'a, DeviceSubRequest<'a>>,
    }

    DeviceSubRequest: ExactDeviceRequest as [resource::v1::DeviceSubRequest, resource::v1::ExactDeviceRequest] {
        name: &'a str,
    }

    /// An alternative has all of these but `adminAccess`.
    ExactDeviceRequest as [resource::v1::ExactDeviceRequest] {
        device_class_name = "deviceClassName": &'a str,
        selectors: List<'a, DeviceSelector<'a>>,
        allocation_mode = "allocationMode": &'a str,
        count: Option<i64>,
        admin_access = "adminAccess": bool,
        tolerations: List<'a, Toleration<'a>>,
        capacity: CapacityRequirements<'a>,
    }

    CapacityRequirements as [resource::v1::CapacityRequirements] {
        requests: StringMap<'a>,
    }

    DeviceSelector as [resource::v1::DeviceSelector] {
        cel: CelDeviceSelector<'a>,
    }

    CelDeviceSelector as [resource::v1::CELDeviceSelector] {
        expression: &'a str,
    }

    DeviceConstraint as [resource::v1::DeviceConstraint] {
        requests: List<'a, &'a str>,
        match_attribute = "matchAttribute": &'a str,
        distinct_attribute = "distinctAttribute": &'a str,
    }

    DeviceConfiguration as [resource::v1::DeviceClaimConfiguration, resource::v1::DeviceClassConfiguration] {
        requests: List<'a, &'a str>,
        opaque: OpaqueDeviceConfiguration<'a>,
    }

    OpaqueDeviceConfiguration as [resource::v1::OpaqueDeviceConfiguration] {
        driver: &'a str,
        parameters: Json<'a>,
    }

    ResourceClaimStatus as [resource::v1::ResourceClaimStatus] {
        allocation: AllocationResult<'a>,
        reserved_for = "reservedFor": List<'a, ResourceClaimConsumerReference<'a>>,
    }

    ResourceClaimConsumerReference as [resource::v1::ResourceClaimConsumerReference] {
        resource: &'a str,
        name: &'a str,
    }

    AllocationResult as [resource::v1::AllocationResult] {
        devices: DeviceAllocationResult<'a>,
        node_selector = "nodeSelector": NodeSelector<'a>,
    }

    DeviceAllocationResult as [resource::v1::DeviceAllocationResult] {
        results: List<'a, DeviceRequestAllocationResult<'a>>,
    }

    DeviceRequestAllocationResult as [resource::v1::DeviceRequestAllocationResult] {
        request: &'a str,
        driver: &'a str,
        pool: &'a str,
        device: &'a str,
        admin_access = "adminAccess": bool,
        share_id = "shareID": &'a str,
        consumed_capacity = "consumedCapacity": StringMap<'a>,
    }

    DeviceClass: Object as [resource::v1::DeviceClass] {
        spec: DeviceClassSpec<'a>,
    }

    DeviceClassSpec as [resource::v1::DeviceClassSpec] {
        selectors: List<'a, DeviceSelector<'a>>,
        config: List<'a, DeviceConfiguration<'a>>,
        extended_resource_name = "extendedResourceName": &'a str,
    }
}
