use crate::base::text::{Label, Text};
use crate::features::workloads::forms::previews::PODS_WITH_LABELS;
use crate::form::checks::unique;
use crate::form::metadata::{FOLDED, NAME_LOCK, identity};
use crate::form::schema::{
    Condition, Field, Form, Lock, Width, choice, flag, group, item, lock, map, preview, rows, section, text,
};
use crate::form::selector::POD_LABEL;
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::form::{Context, Format};
use crate::kube::selector::Selector;
use crate::kube::views::Service;
use crate::text;

const ROUTED: &[&str] = &["", "ClusterIP", "NodePort", "LoadBalancer"];

const PORT: Field = item(
    "Port",
    "端口",
    &[
        text("port", "Port", "端口", Format::PORT_NUMBER)
            .required()
            .suggest(Suggest::With(|port| pod_ports(port, false))),
        text("targetPort", "Target port", "目标端口", Format::Port)
            .suggest(Suggest::With(|port| pod_ports(port, true))),
        choice("protocol", "Protocol", "协议", &["TCP", "UDP", "SCTP"]).or("TCP"),
        text("name", "Name", "名称", Format::ShortName).check(named_among_several),
        // The API server drops it when the type no longer has node ports.
        text("nodePort", "Node port", "节点端口", Format::Range(0, 65535)).only(Condition::Object(|service| {
            let spec = Service::of(service).spec();
            ["NodePort", "LoadBalancer"].contains(&spec.type_())
                || spec.ports().iter().any(|port| port.node_port().is_some())
        })),
    ],
);

const SPEC: &[Field] = &[
    choice("type", "Type", "类型", &["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"])
        .or("ClusterIP")
        .width(Width::Half),
    text("clusterIP", "Cluster IP", "集群 IP", Format::Word)
        .suggest(Suggest::Values(&["None"]))
        .help("Assigned if left empty. None makes it headless.", "留空则自动分配。填写 None 表示无头服务。")
        .width(Width::Half)
        .when("type", ROUTED),
    text("externalName", "External name", "外部域名", Format::Word)
        .required()
        .width(Width::Half)
        .when("type", &["ExternalName"]),
    group(
        "",
        &[
            map("selector", "Pods with these labels", "带有这些标签的容器组", &POD_LABEL),
            Field { path: "selector", ..preview(PODS_WITH_LABELS) },
        ],
    )
    .when("type", ROUTED),
    rows("ports", "Ports", "端口", &PORT).help(
        "Without a target port, the pods get requests on the same port.",
        "不填目标端口时，请求会发到容器组的同一端口。",
    ),
    section(
        "",
        "Traffic",
        "流量",
        &[
            choice("sessionAffinity", "Session affinity", "会话保持", &["None", "ClientIP"]).or("None"),
            choice("internalTrafficPolicy", "From inside", "集群内流量", &["Cluster", "Local"]).or("Cluster"),
            choice("externalTrafficPolicy", "From outside", "集群外流量", &["Cluster", "Local"]).or("Cluster"),
            flag("publishNotReadyAddresses", "Include pods that are not ready", "包含未就绪的容器组").or("false"),
        ],
    ),
];

pub const SERVICE: Form = Form {
    title: Label("Service", "服务"),
    api_version: "v1",
    kind: "Service",
    root: group("", &[group("", &identity(Format::ShortName)), group("spec", SPEC), FOLDED]),
    locks: &[
        NAME_LOCK,
        Lock {
            applies: |service| !Service::of(service).spec().cluster_ip().is_empty(),
            ..lock("spec.clusterIP", Label("A Service keeps its address.", "服务创建后不能修改地址。"))
        },
    ],
    ..Form::GENERATED
};

fn pod_ports(port: &Context, with_names: bool) -> Suggestions {
    match Selector::of_labels(Service::of(port.object()).spec().selector().raw()).to_string() {
        selector if selector.is_empty() => Suggestions::Known(Vec::new()),
        selector => Suggestions::Ask(SuggestionQuery::PodPorts { selector, with_names }),
    }
}

fn named_among_several(name: &Context) -> Option<Text> {
    let is_missing = name.value().is_null() && Service::of(name.object()).spec().ports().len() > 1;
    is_missing
        .then(|| text!("Each of several ports needs a name.", "有多个端口时，每个端口都须有名称。"))
        .or_else(|| unique(name))
}
