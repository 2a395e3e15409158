use serde_json::Value;

use crate::base::text::Label;
use crate::detail::Section;
use crate::features::network::network_policy;
use crate::features::workloads::forms::previews::SELECTED_PODS;
use crate::form::metadata::{FOLDED, NAME, NAME_LOCK};
use crate::form::schema::{
    Field, Form, Preview, Width, cards, choice, group, item, optional, preview, rows, section, text, titled,
};
use crate::form::{Format, selector};
use crate::kube::views::NetworkPolicy;

/// Of the whole policy.
pub const POLICY_IN_WORDS: Preview = Preview("policy in words");

pub fn in_words(policy: &Value) -> Section {
    network_policy::section(NetworkPolicy::of(policy))
}

const PEER: Field = item(
    "Peer",
    "对端",
    &[
        optional("podSelector", "Pods", "容器组", selector::OF_PODS),
        optional("namespaceSelector", "In other namespaces", "其他名称空间", selector::FIELDS).help(
            "A namespace's name is its label kubernetes.io/metadata.name.",
            "名称空间的名称即其标签 kubernetes.io/metadata.name 的值。",
        ),
        optional(
            "ipBlock",
            "Addresses",
            "IP 地址段",
            &[
                text("cidr", "CIDR", "CIDR", Format::Word).required().width(Width::Half),
                rows("except", "Except", "排除", &text("", "Exception", "排除项", Format::Word)).width(Width::Half),
            ],
        ),
    ],
);

const fn peers(path: &'static str, en: &'static str, zh: &'static str) -> Field {
    cards(path, en, zh, &PEER).help("With none, anywhere.", "不添加则表示任何地址。").adding(&[
        (Label("Pods", "容器组"), r#"{"podSelector":{}}"#),
        (Label("Namespaces", "名称空间"), r#"{"namespaceSelector":{}}"#),
        (Label("Addresses", "IP 地址段"), r#"{"ipBlock":{}}"#),
    ])
}

const PORTS: Field = rows(
    "ports",
    "Ports",
    "端口",
    &item(
        "Port",
        "端口",
        &[
            text("port", "Port", "端口", Format::Port),
            text("endPort", "Up to", "结束端口", Format::PORT_NUMBER),
            choice("protocol", "Protocol", "协议", &["TCP", "UDP", "SCTP"]).or("TCP"),
        ],
    ),
)
.help("With none, all ports.", "不添加则表示全部端口。");

pub const NETWORK_POLICY: Form = Form {
    title: Label("NetworkPolicy", "网络策略"),
    api_version: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    blank: r#"{"spec":{"podSelector":{}}}"#,
    root: group(
        "",
        &[
            NAME,
            preview(POLICY_IN_WORDS),
            titled("spec.podSelector", "Applies to", "作用于", &[group("", selector::OF_PODS), preview(SELECTED_PODS)]),
            cards(
                "spec.ingress",
                "Allow in",
                "允许入站",
                &item("Inbound rule", "入站规则", &[peers("from", "From", "来源"), PORTS]),
            ),
            cards(
                "spec.egress",
                "Allow out",
                "允许出站",
                &item("Outbound rule", "出站规则", &[peers("to", "To", "目标"), PORTS]),
            ),
            section(
                "spec",
                "Restricted directions",
                "受限的方向",
                &[rows("policyTypes", "", "", &choice("", "Direction", "方向", &["Ingress", "Egress"]).required())
                    .help(
                        "Rules count only in these directions. With none: Ingress, and Egress if it has rules.",
                        "规则仅在这些方向上生效。不添加则为 Ingress；有出站规则时还包括 Egress。",
                    )],
            ),
            FOLDED,
        ],
    ),
    locks: &[NAME_LOCK],
    ..Form::GENERATED
};
