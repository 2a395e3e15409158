//! Access keys, with which pipelines act for a user.

use serde::{Deserialize, Serialize};

use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::features::pipelines::PipelineAction;
use crate::text;

pub const MAX_DAYS: u32 = 730;
const MAX_NAME_CHARACTERS: usize = 80;
const MAX_LIMITS: usize = 100;

/// All that is known of a key once it has been shown. Times are RFC 3339.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessKey {
    /// The part before the dot, which is no secret.
    pub id: String,
    pub name: String,
    /// Empty for a key that was made in personal mode.
    pub owner: String,
    pub limits: Limits,
    pub expires: String,
    pub expired: bool,
    pub disabled: bool,
    pub last_used: Option<String>,
}

/// They narrow the owner's rights, and never add to them. No clusters or no namespaces means all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub clusters: Vec<String>,
    pub namespaces: Vec<String>,
    pub actions: Vec<PipelineAction>,
}

impl Limits {
    pub fn admit(&self, action: PipelineAction, workload: &ObjectRef) -> Result<(), Text> {
        let (cluster, namespace) = (&workload.cluster, workload.namespace.clone().unwrap_or_default());
        let excludes = |listed: &[String], one| !listed.is_empty() && !listed.contains(one);
        if !self.actions.contains(&action) {
            let action = action.name();
            Err(text!("This access key may not call {action}.", "此访问密钥不能调用 {action}。"))
        } else if excludes(&self.clusters, cluster) {
            Err(text!("This access key is not for cluster {cluster}.", "此访问密钥不能用于集群 {cluster}。"))
        } else if excludes(&self.namespaces, &namespace) {
            Err(text!("This access key is not for namespace {namespace}.", "此访问密钥不能用于名称空间 {namespace}。"))
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewKey {
    pub name: String,
    pub days: u32,
    pub limits: Limits,
}

impl NewKey {
    pub fn check(&self) -> Result<(), Text> {
        let Limits { clusters, namespaces, actions } = &self.limits;
        let plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-';
        let is_namespace = |name: &str| (1..=63).contains(&name.len()) && name.chars().all(plain);
        let length = self.name.trim().chars().count();
        if !(1..=MAX_NAME_CHARACTERS).contains(&length) || self.name.trim().contains(char::is_control) {
            Err(text!(
                "Give the key a name of 1 to {MAX_NAME_CHARACTERS} characters, on one line.",
                "请为密钥输入 1 到 {MAX_NAME_CHARACTERS} 个字符的单行名称。"
            ))
        } else if !(1..=MAX_DAYS).contains(&self.days) {
            Err(text!("A key lasts 1 to {MAX_DAYS} days.", "密钥的有效期为 1 到 {MAX_DAYS} 天。"))
        } else if actions.is_empty() {
            Err(text!("Choose at least one action.", "请至少选择一项操作。"))
        } else if [clusters.len(), namespaces.len(), actions.len()].iter().any(|count| *count > MAX_LIMITS) {
            Err(text!(
                "A key can list at most {MAX_LIMITS} clusters and {MAX_LIMITS} namespaces.",
                "一个密钥最多可以列出 {MAX_LIMITS} 个集群和 {MAX_LIMITS} 个名称空间。"
            ))
        } else if let Some(bad) = namespaces.iter().find(|name| !is_namespace(name)) {
            Err(text!(
                "“{bad}” is not the name of a namespace. Use up to 63 lower-case letters, digits and “-”; there are no wildcards.",
                "“{bad}” 不是名称空间的名称。请使用不超过 63 个小写字母、数字和 “-”；不支持通配符。"
            ))
        } else {
            Ok(())
        }
    }
}

/// The names in a typed list, however they are separated.
pub fn names(typed: &str) -> Vec<String> {
    let names = typed.split(|letter: char| letter.is_whitespace() || ",;，；、".contains(letter));
    let mut names: Vec<_> = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}
