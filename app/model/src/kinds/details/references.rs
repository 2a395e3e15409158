//! The objects that an object names.

use std::collections::BTreeSet;

use crate::base::natural::Natural;
use crate::base::text::Label;
use crate::detail::Section;
use crate::kube::references::{self, Reference, ReferenceField};
use crate::kube::resources::{CONFIG_MAPS, SECRETS, SERVICE_ACCOUNTS, VOLUME_CLAIMS};
use crate::kube::views::{PersistentVolumeClaim, PodSpec, RoleBinding, TypedReference};
use crate::list::row::Cell;

const TITLE: Label = Label("References", "引用");

pub fn of_pod(spec: PodSpec) -> Section {
    let all = references::of(spec);
    let links = |resource, pulling: bool| {
        let is_wanted = |one: &&Reference| {
            one.resource == resource && matches!(one.field, ReferenceField::PullSecret(_)) == pulling
        };
        let names: BTreeSet<_> = all.iter().filter(is_wanted).map(|one| Natural(&*one.name)).collect();
        names.into_iter().map(|Natural(name)| Cell::link(name, resource)).collect()
    };
    let facts = vec![
        (Label("Service account", "服务账号"), links(SERVICE_ACCOUNTS, false)),
        (Label("ConfigMaps", "配置字典"), links(CONFIG_MAPS, false)),
        (Label("Secrets", "密文"), links(SECRETS, false)),
        (Label("Image pull secrets", "镜像拉取密文"), links(SECRETS, true)),
        (Label("Volume claims", "存储卷声明"), links(VOLUME_CLAIMS, false)),
    ];
    Section::facts(TITLE, facts)
}

pub fn of_claim(claim: PersistentVolumeClaim) -> Section {
    let link = |group, kind, name| vec![Cell::object(group, kind, "", name)];
    let facts = vec![
        (Label("Volume", "存储卷"), link("", "PersistentVolume", claim.spec().volume_name())),
        (
            Label("Storage class", "存储类"),
            link("storage.k8s.io", "StorageClass", claim.spec().storage_class_name().unwrap_or_default()),
        ),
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
