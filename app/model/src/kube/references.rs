//! The objects that a pod's spec names.

use super::dra::TEMPLATES;
use super::pod::{Container, ContainerRole, containers};
use super::resources::{CONFIG_MAPS, SECRETS, SERVICE_ACCOUNTS, VOLUME_CLAIMS};
use super::views::{NonEmpty, PodSpec};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub resource: &'static str,
    pub name: Box<str>,
    pub field: ReferenceField,
}

/// Where a spec names an object. A container is given by its list and its place in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceField {
    Account,
    PullSecret(usize),
    Volume(usize),
    Variable(&'static str, usize, usize),
    Variables(&'static str, usize, usize),
    ResourceClaim(usize),
}

impl ReferenceField {
    /// Below the pod's spec, in the API server's spelling.
    pub fn path(self) -> String {
        match self {
            Self::Account => "serviceAccountName".to_owned(),
            Self::PullSecret(index) => format!("imagePullSecrets[{index}]"),
            Self::Volume(index) => format!("volumes[{index}]"),
            Self::Variable(list, container, index) => format!("{list}[{container}].env[{index}]"),
            Self::Variables(list, container, index) => format!("{list}[{container}].envFrom[{index}]"),
            Self::ResourceClaim(index) => format!("resourceClaims[{index}]"),
        }
    }
}

/// A ConfigMap or a Secret, or one key of it, that a running container never gets anew.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReadAtStart {
    pub resource: &'static str,
    pub name: Box<str>,
    pub key: Option<Box<str>>,
    /// The container cannot start without the key.
    pub needs_key: bool,
}

/// Its variables, and the files that it mounts by `subPath`. An init container is meant to see only the start.
pub fn read_at_start(spec: PodSpec, container: &Container) -> Vec<ReadAtStart> {
    let mut found = Vec::new();
    if matches!(container.role, ContainerRole::Init | ContainerRole::Ephemeral) {
        return found;
    }
    let mut add = |resource, name: &str, key: &str, needs_key| {
        found.extend(name.non_empty().map(|name| ReadAtStart {
            resource,
            name: name.into(),
            key: key.non_empty().map(Into::into),
            needs_key,
        }));
    };
    for source in container.env().iter().map(|variable| variable.value_from()) {
        for (resource, selector) in [(CONFIG_MAPS, source.config_map_key_ref()), (SECRETS, source.secret_key_ref())] {
            add(resource, selector.name(), selector.key(), !selector.optional());
        }
    }
    for source in container.env_from() {
        add(CONFIG_MAPS, source.config_map_ref().name(), "", false);
        add(SECRETS, source.secret_ref().name(), "", false);
    }
    for mount in container.volume_mounts().iter().filter(|mount| !mount.sub_path().is_empty()) {
        let volume = spec.volumes().iter().find(|volume| volume.name() == mount.name()).unwrap_or_default();
        add(CONFIG_MAPS, volume.config_map().name(), "", false);
        add(SECRETS, volume.secret().secret_name(), "", false);
    }
    found
}

pub fn of(spec: PodSpec) -> Vec<Reference> {
    use ReferenceField::*;
    let mut found = Vec::new();
    let mut add = |resource, name: &str, field| {
        found.extend(name.non_empty().map(|name| Reference { resource, name: name.into(), field }));
    };
    add(SERVICE_ACCOUNTS, spec.service_account_name().non_empty().unwrap_or("default"), Account);
    for (index, secret) in spec.image_pull_secrets().iter().enumerate() {
        add(SECRETS, secret.name(), PullSecret(index));
    }
    for (index, volume) in spec.volumes().iter().enumerate() {
        add(CONFIG_MAPS, volume.config_map().name(), Volume(index));
        add(SECRETS, volume.secret().secret_name(), Volume(index));
        add(VOLUME_CLAIMS, volume.persistent_volume_claim().claim_name(), Volume(index));
        for source in volume.projected().sources() {
            add(CONFIG_MAPS, source.config_map().name(), Volume(index));
            add(SECRETS, source.secret().name(), Volume(index));
        }
    }
    for container in containers(spec) {
        let (list, at) = (container.role.list(), container.index);
        for (index, variable) in container.env().iter().enumerate() {
            add(CONFIG_MAPS, variable.value_from().config_map_key_ref().name(), Variable(list, at, index));
            add(SECRETS, variable.value_from().secret_key_ref().name(), Variable(list, at, index));
        }
        for (index, source) in container.env_from().iter().enumerate() {
            add(CONFIG_MAPS, source.config_map_ref().name(), Variables(list, at, index));
            add(SECRETS, source.secret_ref().name(), Variables(list, at, index));
        }
    }
    for (index, claim) in spec.resource_claims().iter().enumerate() {
        add(TEMPLATES, claim.resource_claim_template_name(), ResourceClaim(index));
    }
    found
}
