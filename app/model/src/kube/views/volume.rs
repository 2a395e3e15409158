//! A pod's volumes, volume claims, and what they bind to.

use super::{Json, LabelSelector, List, LocalObjectReference, NodeSelector, Object, ObjectReference, StringMap};

views! {
    Volume as [core::Volume] {
        name: &'a str,
        config_map = "configMap": LocalObjectReference<'a>,
        secret: SecretVolumeSource<'a>,
        persistent_volume_claim = "persistentVolumeClaim": PersistentVolumeClaimVolumeSource<'a>,
        empty_dir = "emptyDir": Json<'a>,
        ephemeral: Json<'a>,
        projected: ProjectedVolumeSource<'a>,
        host_path = "hostPath": PathVolumeSource<'a>,
    }

    SecretVolumeSource as [core::SecretVolumeSource] {
        secret_name = "secretName": &'a str,
    }

    PersistentVolumeClaimVolumeSource as [core::PersistentVolumeClaimVolumeSource] {
        claim_name = "claimName": &'a str,
    }

    ProjectedVolumeSource as [core::ProjectedVolumeSource] {
        sources: List<'a, VolumeProjection<'a>>,
    }

    VolumeProjection as [core::VolumeProjection] {
        config_map = "configMap": LocalObjectReference<'a>,
        secret: LocalObjectReference<'a>,
    }

    /// Any source that has a path.
    PathVolumeSource as [core::HostPathVolumeSource, core::NFSVolumeSource] {
        path: &'a str,
    }

    PersistentVolumeClaim: Object as [core::PersistentVolumeClaim] {
        spec: PersistentVolumeClaimSpec<'a>,
        status: VolumeStatus<'a>,
    }

    PersistentVolumeClaimSpec as [core::PersistentVolumeClaimSpec] {
        access_modes = "accessModes": List<'a, &'a str>,
        resources: VolumeResourceRequirements<'a>,
        selector: LabelSelector<'a>,
        /// Without one, the claim gets the default class. An empty one asks for a volume that has no class.
        storage_class_name = "storageClassName": Option<&'a str>,
        volume_mode = "volumeMode": &'a str,
        volume_name = "volumeName": &'a str,
    }

    VolumeStatus as [core::PersistentVolumeClaimStatus, core::PersistentVolumeStatus] {
        capacity: StringMap<'a>,
        phase: &'a str,
    }

    PersistentVolume: Object as [core::PersistentVolume] {
        spec: PersistentVolumeSpec<'a>,
        status: VolumeStatus<'a>,
    }

    PersistentVolumeSpec as [core::PersistentVolumeSpec] {
        access_modes = "accessModes": List<'a, &'a str>,
        capacity: StringMap<'a>,
        claim_ref = "claimRef": ObjectReference<'a>,
        node_affinity = "nodeAffinity": VolumeNodeAffinity<'a>,
        storage_class_name = "storageClassName": &'a str,
        volume_mode = "volumeMode": &'a str,
    }

    VolumeNodeAffinity as [core::VolumeNodeAffinity] {
        required: NodeSelector<'a>,
    }

    StorageClass: Object as [storage::StorageClass] {
        provisioner: &'a str,
        volume_binding_mode = "volumeBindingMode": &'a str,
    }

    VolumeResourceRequirements as [core::VolumeResourceRequirements] {
        requests: StringMap<'a>,
    }
}
