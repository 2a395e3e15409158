//! A pod's volumes, and volume claims.

use super::{List, LocalObjectReference, Object, StringMap};

views! {
    Volume as [core::Volume] {
        name: &'a str,
        config_map = "configMap": LocalObjectReference<'a>,
        secret: SecretVolumeSource<'a>,
        persistent_volume_claim = "persistentVolumeClaim": PersistentVolumeClaimVolumeSource<'a>,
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
    }

    PersistentVolumeClaimSpec as [core::PersistentVolumeClaimSpec] {
        access_modes = "accessModes": List<'a, &'a str>,
        resources: VolumeResourceRequirements<'a>,
        storage_class_name = "storageClassName": &'a str,
        volume_name = "volumeName": &'a str,
    }

    VolumeResourceRequirements as [core::VolumeResourceRequirements] {
        requests: StringMap<'a>,
    }
}
