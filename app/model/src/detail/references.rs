//! The objects that an object names.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Section;
use crate::base::natural::Natural;
use crate::base::text::Label;
use crate::kube::json::Fields;
use crate::kube::pod;
use crate::list::row::Cell;

const TITLE: Label = Label("References", "引用");

/// Where a pod's spec can name a resource, below one of its volumes, variables or sources.
const CONFIG_MAPS: &[&str] = &["configMap.name", "configMapRef.name", "valueFrom.configMapKeyRef.name"];
const SECRETS: &[&str] = &["secret.secretName", "secret.name", "secretRef.name", "valueFrom.secretKeyRef.name"];
const CLAIMS: &[&str] = &["persistentVolumeClaim.claimName"];

pub fn of_pod(spec: &Value) -> Section {
    let volumes = spec.items("volumes");
    let projected = volumes.iter().flat_map(|volume| volume.items("projected.sources"));
    let containers = pod::containers(spec);
    let variables = containers.iter().flat_map(|one| one.spec.items("env").iter().chain(one.spec.items("envFrom")));
    let users: Vec<_> = volumes.iter().chain(projected).chain(variables).collect();
    let links = |paths: &[&str], resource| {
        let names: BTreeSet<_> =
            users.iter().flat_map(|user| paths.iter().filter_map(|path| user.filled(path))).map(Natural).collect();
        names.into_iter().map(|Natural(name)| Cell::link(name, resource)).collect()
    };
    let pull_secrets = spec.items("imagePullSecrets").iter().map(|one| Cell::link(one.string("name"), "secrets"));
    let account = Cell::link(spec.filled("serviceAccountName").unwrap_or("default"), "serviceaccounts");
    let facts = vec![
        (Label("Service account", "服务账号"), vec![account]),
        (Label("ConfigMaps", "配置字典"), links(CONFIG_MAPS, "configmaps")),
        (Label("Secrets", "密文"), links(SECRETS, "secrets")),
        (Label("Image pull secrets", "镜像拉取密文"), pull_secrets.collect()),
        (Label("Volume claims", "存储卷声明"), links(CLAIMS, "persistentvolumeclaims")),
    ];
    Section::facts(TITLE, facts)
}

pub fn of_claim(claim: &Value) -> Section {
    let link = |group, kind, path| vec![Cell::object(group, kind, "", claim.string(path))];
    let facts = vec![
        (Label("Volume", "存储卷"), link("", "PersistentVolume", "spec.volumeName")),
        (Label("Storage class", "存储类"), link("storage.k8s.io", "StorageClass", "spec.storageClassName")),
    ];
    Section::facts(TITLE, facts)
}

pub fn of_binding(binding: &Value) -> Section {
    let link = |one: &Value| {
        Cell::object(one.string("apiGroup"), one.string("kind"), one.string("namespace"), one.string("name"))
    };
    let facts = vec![
        (Label("Grants", "授予"), vec![link(binding.at("roleRef"))]),
        (Label("To", "授予对象"), binding.items("subjects").iter().map(link).collect()),
    ];
    Section::facts(TITLE, facts)
}
