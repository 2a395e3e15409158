//! Why the pods of an allocated claim do not start. Only the kubelet knows its drivers, and it tells in events.

use std::collections::BTreeSet;

use super::consumers::ConsumerPods;
use crate::base::error::Error;
use crate::base::text::Text;
use crate::cache::row::CachedRow;
use crate::features::devices::claim::AllocatedClaim;
use crate::features::devices::reason::{Cause, Reason};
use crate::kube::health::Health;
use crate::kube::resources::NODES;
use crate::list::row::Cell;
use crate::text;

/// A driver that keeps a pod from starting on a node.
pub struct DriverFault {
    pub reason: Reason,
    /// The node and the driver, where they are known.
    pub suspect: Option<(String, String)>,
}

/// An event that warns about a pod.
pub struct PodWarning {
    pub reason: String,
    pub message: String,
    /// When it last happened: an RFC 3339 time in UTC, and the order within that second.
    pub last: (String, u64),
}

/// `users` are the pods that name the claim and have not ended. `warnings` gives those about the pod with a uid.
pub fn fault(
    claim: &AllocatedClaim,
    users: ConsumerPods,
    warnings: impl Fn(&str) -> Result<Vec<PodWarning>, Error>,
) -> Option<DriverFault> {
    let unread = |Error { message: Text { en, zh }, .. }| {
        let sentence = text!(
            "Whether the driver has got the devices ready is not known. {en}",
            "无法得知驱动是否已将设备准备就绪。{zh}"
        );
        Some(DriverFault { reason: Reason::new(Cause::NotRead, sentence), suspect: None })
    };
    let mut waiting = match users {
        Ok(users) => users,
        Err(error) => return unread(error),
    };
    waiting.retain(|pod| pod.row.node.is_some() && pod.creating);
    let drivers: BTreeSet<_> = claim.drivers.iter().map(String::as_str).collect();
    for pod in waiting {
        let said = match warnings(&pod.row.uid).map(last_prepare_error) {
            Ok(Some(said)) => said,
            Ok(None) => continue,
            Err(error) => return unread(error),
        };
        let has_others = pod.consumer.uses.len() > 1;
        let Some(blamed) = blamed(&said, &claim.name, &drivers, has_others) else { continue };
        let driver = blamed.join(", ");
        let node = pod.row.node.as_deref().unwrap_or_default();
        let reason = match said.contains("registered") {
            true => Reason::new(
                Cause::DriverMissing,
                text!(
                    "The devices are allocated, but driver {driver} is not registered on node {node}, so the pod cannot start.",
                    "设备已分配，但驱动 {driver} 未在节点 {node} 上注册，因此容器组无法启动。"
                ),
            ),
            false => Reason::new(
                Cause::DriverFails,
                text!(
                    "The devices are allocated, but driver {driver} does not get them ready on node {node}.",
                    "设备已分配，但驱动 {driver} 未能在节点 {node} 上将其准备就绪。"
                ),
            ),
        };
        let reason = reason.quoting(&said).linking([pod.link(), Cell::link(node, NODES)]);
        return Some(DriverFault { reason, suspect: (blamed.len() == 1).then(|| (node.to_owned(), driver)) });
    }
    None
}

/// Which of a claim's drivers a complaint can be about. The kubelet names a driver that is missing, but of one that
/// fails at most the claim. `None` when it may as well be about another claim of the pod.
fn blamed<'a>(said: &str, claim: &str, drivers: &BTreeSet<&'a str>, has_others: bool) -> Option<Vec<&'a str>> {
    match drivers.iter().find(|driver| mentions(said, driver)) {
        Some(driver) => Some(vec![*driver]),
        None => (!has_others || mentions(said, claim)).then(|| drivers.iter().copied().collect()),
    }
}

/// The kubelet's last warning about a pod, if it is about devices. A later one shows that it got past them.
fn last_prepare_error(warnings: Vec<PodWarning>) -> Option<String> {
    let of_kubelet = warnings.into_iter().filter(|warning| warning.reason != "FailedScheduling");
    let last = of_kubelet.max_by(|one, other| one.last.cmp(&other.last))?;
    (last.reason == "FailedPrepareDynamicResources").then_some(last.message)
}

/// As a whole name: `gpu.example.com` is not in `vgpu.example.com`.
fn mentions(text: &str, driver: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-.".contains(letter));
    words.any(|word| word.trim_end_matches('.') == driver)
}

/// Kubernetes does not record which pod is a driver. One that can register with the kubelet and names the driver is.
/// `plugins` are the node's pods that can, each with its manifest.
pub fn pod_of(driver: &str, node: &str, plugins: Result<Vec<(&CachedRow, &str)>, &Error>) -> Reason {
    let plugins = match plugins {
        Ok(plugins) => plugins,
        Err(Error { message: Text { en, zh }, .. }) => {
            let sentence = text!("The driver's pod cannot be identified. {en}", "无法确定驱动的容器组。{zh}");
            return Reason::new(Cause::DriverUnidentified, sentence);
        }
    };
    let status = |pod: &CachedRow| pod.cells.first().cloned().unwrap_or_default();
    let links = |(pod, _): (&CachedRow, &str)| [Cell::object("", "Pod", &pod.namespace, &pod.name), status(pod)];
    if let Some(plugin) = plugins.iter().copied().find(|(_, manifest)| mentions(manifest, driver))
        && let Cell::Status(health, state) = status(plugin.0)
    {
        let sentence = text!(
            "The driver's pod on {node} is {state}. Its logs and events should tell why.",
            "驱动在 {node} 上的容器组状态为 {state}。请查看它的日志和事件。"
        );
        let health = if health == Health::Healthy { Health::Neutral } else { Health::Warning };
        return Reason { health, ..Reason::new(Cause::DriverPod, sentence).linking(links(plugin)) };
    }
    let sentence = match plugins[..] {
        [] => text!(
            "The driver's pod cannot be identified: no pod on {node} mounts the kubelet's plugins_registry folder. Check that the driver's DaemonSet covers this node.",
            "无法确定驱动的容器组：{node} 上没有容器组挂载 kubelet 的 plugins_registry 目录。请确认驱动的守护进程集覆盖了此节点。"
        ),
        _ => text!(
            "The driver's pod cannot be identified: none on {node} names {driver}. These mount the kubelet's plugins_registry folder, so it may be one of them:",
            "无法确定驱动的容器组：{node} 上没有容器组提到 {driver}。以下容器组挂载了 kubelet 的 plugins_registry 目录，可能是其中之一："
        ),
    };
    Reason::new(Cause::DriverUnidentified, sentence).linking(plugins.into_iter().flat_map(links))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_laid_at_a_claim_that_it_can_be_about() {
        let blame = |said, has_others| blamed(said, "train", &["gpu.test", "nic.test"].into(), has_others);
        assert_eq!(blame("DRA driver nic.test is not registered", true), Some(vec!["nic.test"]));
        assert_eq!(blame("DRA driver vgpu.test is not registered", true), None);
        let both = Some(vec!["gpu.test", "nic.test"]);
        assert_eq!(blame("NodePrepareResources failed for claim shop/train: busy", true), both);
        assert_eq!(blame("NodePrepareResources: rpc error", false), both);
    }
}
