//! A NetworkPolicy in words. Most of its meaning lies in what is empty or left out.

use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::selector::Selector;
use crate::kube::views::{
    LabelSelector, List, NetworkPolicy, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicyRule, NonEmpty,
};
use crate::list::row::Cell;
use crate::text;

pub fn section(policy: NetworkPolicy) -> Section {
    let spec = policy.spec();
    let direction = |name: &str, rules: List<NetworkPolicyRule>| {
        // The API server fills in the types of a draft that has none.
        let is_implied = spec.policy_types().is_empty() && (name == "Ingress" || !rules.is_empty());
        if !is_implied && spec.policy_types().iter().all(|listed| listed != name) {
            return vec![Cell::words(text!("Not restricted by this policy", "不受此策略限制"))];
        }
        let rules: Vec<_> = rules.iter().map(|one| Cell::words(rule(one))).collect();
        if rules.is_empty() { vec![Cell::words(text!("Nothing", "无"))] } else { rules }
    };
    let facts = vec![
        (Label("Applies to", "作用于"), vec![Cell::words(pods(spec.pod_selector()))]),
        (Label("Allows in from", "允许的入站来源"), direction("Ingress", spec.ingress())),
        (Label("Allows out to", "允许的出站目标"), direction("Egress", spec.egress())),
    ];
    let note =
        text!("Other policies that select the same pods can allow more.", "选中相同容器组的其他策略可能允许更多流量。");
    Section { note: Some(note), ..Section::facts(Label("Policy", "策略"), facts) }
}

fn rule(rule: NetworkPolicyRule) -> Text {
    let or_else = |listed: Text, all: Text| if listed.en.is_empty() { all } else { listed };
    let peers: Vec<_> = rule.from().iter().chain(rule.to()).map(peer).collect();
    let (en, zh): (Vec<_>, Vec<_>) = peers.into_iter().map(|peer| (peer.en, peer.zh)).unzip();
    let Text { en, zh } = or_else(Text { en: en.join("; "), zh: zh.join("；") }, text!("Anywhere", "任何地址"));
    let Text { en: en_ports, zh: zh_ports } =
        or_else(Text::list(rule.ports().iter().map(port)), text!("all ports", "全部端口"));
    text!("{en} · {en_ports}", "{zh} · {zh_ports}")
}

fn peer(peer: NetworkPolicyPeer) -> Text {
    if peer.ip_block().exists() {
        let range = peer.ip_block().cidr().non_empty().unwrap_or("…");
        return match peer.ip_block().except().iter().collect::<Vec<_>>().join(", ") {
            except if except.is_empty() => Text::verbatim(range),
            except => text!("{range} except {except}", "{range}（{except} 除外）"),
        };
    }
    let Text { en, zh } = pods(peer.pod_selector());
    match Selector::of(peer.namespace_selector()) {
        _ if !peer.namespace_selector().exists() => text!("{en} in this namespace", "本名称空间中的{zh}"),
        namespaces if namespaces.0.is_empty() => text!("{en} in all namespaces", "全部名称空间中的{zh}"),
        namespaces => text!("{en} in namespaces with {namespaces}", "带有 {namespaces} 的名称空间中的{zh}"),
    }
}

fn pods(selector: LabelSelector) -> Text {
    match Selector::of(selector) {
        all if all.0.is_empty() => text!("All pods", "全部容器组"),
        some => text!("Pods with {some}", "带有 {some} 的容器组"),
    }
}

fn port(port: NetworkPolicyPort) -> Text {
    let protocol = port.protocol().non_empty().unwrap_or("TCP");
    match (port.port(), port.end_port()) {
        (None, _) => text!("all {protocol} ports", "全部 {protocol} 端口"),
        (Some(first), None) => Text::verbatim(&format!("{first}/{protocol}")),
        (Some(first), Some(last)) => Text::verbatim(&format!("{first}–{last}/{protocol}")),
    }
}
