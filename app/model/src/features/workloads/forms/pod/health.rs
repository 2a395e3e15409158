//! Probes and lifecycle hooks, which share their handlers.

use crate::form::schema::{Field, Widget, choice, field, group, item, one_of, optional, rows, section, text};
use crate::form::suggest::{Suggest, Suggestions};
use crate::form::{Context, Format};
use crate::kube::views::{Container, NonEmpty};

pub const COMMAND: Field = rows("command", "Command", "命令", &text("", "Word", "命令词", Format::Verbatim));

const PORT: Field = text("port", "Port", "端口", Format::Port).required().suggest(Suggest::With(container_ports));
const HOST: Field = text("host", "Host", "主机", Format::Word);

const HTTP: Field = optional(
    "httpGet",
    "HTTP request",
    "HTTP 请求",
    &[
        text("path", "Path", "路径", Format::Plain).or("/"),
        PORT,
        choice("scheme", "Scheme", "协议", &["HTTP", "HTTPS"]).or("HTTP"),
        HOST,
        rows(
            "httpHeaders",
            "Headers",
            "请求头",
            &item(
                "Header",
                "请求头",
                &[text("name", "Name", "名称", Format::Word).required(), text("value", "Value", "值", Format::Plain)],
            ),
        ),
    ],
);

const EXEC: Field = optional("exec", "Command", "执行命令", &[COMMAND.required()]);

const PROBE: Widget = Widget::Optional(
    &[
        one_of(
            "Handler",
            "方式",
            &[
                HTTP,
                optional("tcpSocket", "TCP connection", "TCP 连接", &[PORT, HOST]),
                EXEC,
                optional(
                    "grpc",
                    "gRPC",
                    "gRPC",
                    &[
                        text("port", "Port", "端口", Format::PORT_NUMBER).required(),
                        text("service", "Service", "服务", Format::Word),
                    ],
                ),
            ],
        ),
        group(
            "",
            &[
                text("initialDelaySeconds", "Initial delay (s)", "初始延迟（秒）", Format::COUNT).or("0"),
                text("periodSeconds", "Period (s)", "间隔（秒）", Format::COUNT).or("10"),
                text("timeoutSeconds", "Timeout (s)", "超时（秒）", Format::COUNT).or("1"),
                text("failureThreshold", "Failure threshold", "失败阈值", Format::COUNT).or("3"),
                text("successThreshold", "Success threshold", "成功阈值", Format::COUNT).or("1"),
            ],
        ),
    ],
    r#"{"httpGet":{}}"#,
);

pub const PROBES: Field = section(
    "",
    "Probes",
    "探针",
    &[
        field("startupProbe", "Startup probe", "启动探针", PROBE)
            .help("The other probes wait until it has passed.", "它通过之前，其他探针不会执行。"),
        field("readinessProbe", "Readiness probe", "就绪探针", PROBE)
            .help("While it fails, the pod gets no traffic.", "失败期间，容器组不接收流量。"),
        field("livenessProbe", "Liveness probe", "存活探针", PROBE)
            .help("When it fails, the container is restarted.", "失败时，容器会被重启。"),
    ],
);

const HOOK: Widget = Widget::Optional(
    &[one_of(
        "Handler",
        "方式",
        &[EXEC, HTTP, optional("sleep", "Sleep", "等待", &[text("seconds", "Seconds", "秒数", Format::LARGE).or("0")])],
    )],
    r#"{"exec":{"command":[""]}}"#,
);

pub const HOOKS: Field = section(
    "lifecycle",
    "Lifecycle hooks",
    "生命周期钩子",
    &[field("postStart", "After start", "启动后", HOOK), field("preStop", "Before stop", "停止前", HOOK)],
);

/// The names and numbers of the ports of the container that a field lies in.
fn container_ports(field: &Context) -> Suggestions {
    let ports = Container::of(field.row()).ports();
    let names = ports.iter().filter_map(|port| port.name().non_empty()).map(str::to_owned);
    let numbers =
        ports.iter().map(|port| port.container_port()).filter(|number| *number != 0).map(|number| number.to_string());
    Suggestions::Known(names.chain(numbers).collect())
}
