//! The objects that an object names.

use std::collections::BTreeSet;

use super::Section;
use crate::base::natural::Natural;
use crate::base::text::Label;
use crate::kube::pod;
use crate::kube::views::{NonEmpty, PersistentVolumeClaim, PodSpec, RoleBinding, TypedReference};
use crate::list::row::Cell;

const TITLE: Label = Label("References", "引用");

pub fn of_pod(spec: PodSpec) -> Section {
    let (mut config_maps, mut secrets, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for volume in spec.volumes() {
        config_maps.push(volume.config_map().name());
        secrets.push(volume.secret().secret_name());
        claims.push(volume.persistent_volume_claim().claim_name());
        for source in volume.projected().sources() {
            config_maps.push(source.config_map().name());
            secrets.push(source.secret().name());
        }
    }
    for container in pod::containers(spec) {
        for variable in container.env() {
            config_maps.push(variable.value_from().config_map_key_ref().name());
            secrets.push(variable.value_from().secret_key_ref().name());
        }
        for source in container.env_from() {
            config_maps.push(source.config_map_ref().name());
            secrets.push(source.secret_ref().name());
        }
    }
    let links = |names: Vec<&str>, resource| {
        let names: BTreeSet<_> = names.into_iter().filter_map(str::non_empty).map(Natural).collect();
        names.into_iter().map(|Natural(name)| Cell::link(name, resource)).collect()
    };
    let pull_secrets = spec.image_pull_secrets().iter().map(|one| Cell::link(one.name(), "secrets"));
    let account = Cell::link(spec.service_account_name().non_empty().unwrap_or("default"), "serviceaccounts");
    let facts = vec![
        (Label("Service account", "服务账号"), vec![account]),
        (Label("ConfigMaps", "配置字典"), links(config_maps, "configmaps")),
        (Label("Secrets", "密文"), links(secrets, "secrets")),
        (Label("Image pull secrets", "镜像拉取密文"), pull_secrets.collect()),
        (Label("Volume claims", "存储卷声明"), links(claims, "persistentvolumeclaims")),
    ];
    Section::facts(TITLE, facts)
}

pub fn of_claim(claim: PersistentVolumeClaim) -> Section {
    let link = |group, kind, name| vec![Cell::object(group, kind, "", name)];
    let facts = vec![
        (Label("Volume", "存储卷"), link("", "PersistentVolume", claim.spec().volume_name())),
        (Label("Storage class", "存储类"), link("storage.k8s.io", "StorageClass", claim.spec().storage_class_name())),
    ];
    Section::facts(TITLE, facts)
}

pub fn of_binding(binding: RoleBinding) -> Section {
    let link = |one: TypedReference| Cell::object(one.api_group(), one.kind(), one.namespace(), one.name());
    let facts = vec![
        (Label("Grants", "授予"), vec![link(binding.role_ref())]),
        (Label("To", "授予对象"), binding.subjects().iter().map(link).collect()),
    ];
    Section::facts(TITLE, facts)
}
