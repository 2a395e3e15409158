use crate::base::text::{Label, Text};
use crate::form::metadata::{FOLDED, NAME, NAME_LOCK};
use crate::form::schema::{
    Field, Form, Widget, Width, cards, choice, field, group, item, reference, rows, section, text,
};
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions, distinct};
use crate::form::{Context, Format};
use crate::kube::resources::{INGRESS_CLASSES, SERVICES};
use crate::kube::views::{Ingress, IngressBackend};
use crate::text;

/// The rare backend that is not a Service is among the schema's fields.
const BACKEND: &[Field] = &[
    reference("service.name", "Service", "服务", SERVICES).check(names_a_backend),
    text("service.port.number", "Port", "端口", Format::PORT_NUMBER)
        .suggest(Suggest::With(|port| service_ports(port, false)))
        .check(has_one_port),
    text("service.port.name", "Or its name", "或端口名称", Format::PortName)
        .suggest(Suggest::With(|port| service_ports(port, true))),
];

const PATH: Field = item(
    "Path",
    "路径",
    &[
        text("path", "Path", "路径", Format::Plain),
        choice("pathType", "Match", "匹配方式", &["Prefix", "Exact", "ImplementationSpecific"]).required(),
        group("backend", BACKEND),
    ],
);

const RULE: Field = item(
    "Rule",
    "规则",
    &[
        text("host", "Host", "域名", Format::Word).width(Width::Half).help(
            "Such as shop.example.com or *.example.com. Empty matches any.",
            "例如 shop.example.com 或 *.example.com。留空表示任意域名。",
        ),
        rows("http.paths", "Paths", "路径", &PATH).adding(&[(PATH.label, r#"{"path":"/","pathType":"Prefix"}"#)]),
    ],
);

const TLS: Field = item(
    "Certificate",
    "证书",
    &[
        text("secretName", "Secret", "密文", Format::Plain)
            .suggest(Suggest::With(|_| Suggestions::Ask(SuggestionQuery::TlsSecrets))),
        rows("hosts", "Hosts", "域名", &text("", "Host", "域名", Format::Word).suggest(Suggest::With(hosts))),
    ],
);

pub const INGRESS: Form = Form {
    title: Label("Ingress", "应用路由"),
    api_version: "networking.k8s.io/v1",
    kind: "Ingress",
    blank: r#"{"spec":{"rules":[{"http":{"paths":[{"path":"/","pathType":"Prefix"}]}}]}}"#,
    root: group(
        "",
        &[
            NAME,
            reference("spec.ingressClassName", "Class", "路由类", INGRESS_CLASSES)
                .width(Width::Half)
                .help("Without one, the cluster's default class.", "留空则使用集群的默认路由类。"),
            cards("spec.rules", "Rules", "规则", &RULE)
                .adding(&[(RULE.label, r#"{"http":{"paths":[{"path":"/","pathType":"Prefix"}]}}"#)]),
            rows("spec.tls", "TLS", "TLS", &TLS),
            section(
                "spec",
                "Requests that no rule matches",
                "未匹配任何规则的请求",
                &[field(
                    "defaultBackend",
                    "Send them to a Service",
                    "将其发往一个服务",
                    Widget::Optional(BACKEND, "{}"),
                )],
            ),
            FOLDED,
        ],
    ),
    locks: &[NAME_LOCK],
    ..Form::GENERATED
};

fn service_ports(port: &Context, by_name: bool) -> Suggestions {
    match port.sibling_text("service.name") {
        service if service.is_empty() => Suggestions::Known(Vec::new()),
        service => Suggestions::Ask(SuggestionQuery::ServicePorts { service, by_name }),
    }
}

fn hosts(host: &Context) -> Suggestions {
    Suggestions::Known(distinct(Ingress::of(host.object()).spec().rules().iter().map(|rule| rule.host())))
}

fn names_a_backend(name: &Context) -> Option<Text> {
    let backend = IngressBackend::of(name.group());
    (backend.service().name().is_empty() && !backend.resource().exists())
        .then(|| text!("Service is required.", "服务不能为空。"))
}

fn has_one_port(number: &Context) -> Option<Text> {
    let service = IngressBackend::of(number.group()).service();
    (service.exists() && service.port().number().is_some() != service.port().name().is_empty())
        .then(|| text!("Give the port's number or its name, and not both.", "请填写端口号或端口名称，二者只能选其一。"))
}
