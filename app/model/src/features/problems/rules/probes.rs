//! A probe that fails, beside what its container declares.

use super::troubled_pod::TroubledPod;
use crate::base::text::{Label, Text, some_of};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{EventFacts, Exit, UnreadyContainer};
use crate::features::problems::{Code, Severity};
use crate::kube::conditions::second_of;
use crate::kube::views::{self, Container, IntOrString, NonEmpty};
use crate::text;

/// How long a new container may fail its readiness probe, after the probe's own delay: when the probe looks wrong,
/// when nothing listens yet, and otherwise. Every healthy start fails its first probes.
const WRONG_SECONDS: i64 = 20;
const SILENT_SECONDS: i64 = 60;
const OTHER_SECONDS: i64 = 30;

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    Startup,
    Readiness,
    Liveness,
}

impl Probe {
    /// Its word in the kubelet's events, and its name.
    fn words(self) -> (&'static str, Label) {
        match self {
            Self::Startup => ("Startup", Label("startup", "启动")),
            Self::Readiness => ("Readiness", Label("readiness", "就绪")),
            Self::Liveness => ("Liveness", Label("liveness", "存活")),
        }
    }

    fn of(self, container: Container<'_>) -> views::Probe<'_> {
        match self {
            Self::Startup => container.startup_probe(),
            Self::Readiness => container.readiness_probe(),
            Self::Liveness => container.liveness_probe(),
        }
    }
}

/// A container that runs and is not ready.
pub fn of_unready(pod: &TroubledPod) -> Option<Diagnosis> {
    pod.trouble.unready.iter().find_map(|UnreadyContainer { name, running_since, started }| {
        let (container, probe) = (pod.container(name), if *started { Probe::Readiness } else { Probe::Startup });
        let spec = Some(probe.of(container)).filter(|spec| spec.exists())?;
        let said = last_failure(pod, probe).unwrap_or_default();
        let looks_wrong = undeclared(pod, container, spec, said).is_some() || said.ends_with("statuscode: 404");
        let patience = match probe {
            // Its own threshold says how long a start may take.
            Probe::Startup => looks_wrong.then_some(SILENT_SECONDS)?,
            _ if looks_wrong => WRONG_SECONDS,
            _ if said.contains("connection refused") => SILENT_SECONDS,
            _ => OTHER_SECONDS,
        };
        let severity = match probe {
            Probe::Startup => Severity::Hint,
            _ if looks_wrong => Severity::Failing,
            _ => Severity::Warning,
        };
        let begun = running_since + spec.initial_delay_seconds();
        // A slow start has only just come to this probe.
        let begun = if container.startup_probe().exists() && *started {
            first_failure(pod, probe).unwrap_or(begun).max(begun)
        } else {
            begun
        };
        let found = Diagnosis { log: pod.log(name, false, 0), ..describe(pod, name, probe).severity(severity) };
        pod.context.has_lasted(begun, patience).then_some(found)
    })
}

/// A container that a probe has stopped ends by a signal, or cleanly: its exit code would mislead.
pub fn of_restart(pod: &TroubledPod, container: &str, exit: &Exit) -> Option<Diagnosis> {
    let probes =
        [Probe::Liveness, Probe::Startup].into_iter().filter(|probe| probe.of(pod.container(container)).exists());
    let last_kill = |probe: Probe| {
        let (word, Label(name, _)) = probe.words();
        let killing = format!("Container {container} failed {name} probe");
        // Every slow start fails its startup probe for a while.
        let is_telling = probe == Probe::Liveness && exit.may_be_a_stop();
        let tells = |said: &str| said.starts_with(&killing) || (is_telling && said.starts_with(word));
        let last = second_of(&pod.events().iter().find(|event| tells(&event.message))?.last);
        exit.may_follow_from(last).then_some((last, probe))
    };
    let (_, probe) = probes.filter_map(last_kill).max_by_key(|(last, _)| *last)?;
    let spec = probe.of(pod.container(container));
    let (delay, period) = (spec.initial_delay_seconds(), spec.period_seconds());
    let (timeout, failures) = (spec.timeout_seconds(), spec.failure_threshold());
    let may_be_starting = !pod.container(container).startup_probe().exists()
        && last_failure(pod, probe).is_some_and(|said| said.contains("connection refused"));
    let advice = may_be_starting.then_some(Label(
        "Nothing listens there. Correct the port, or add a startup probe if the program is slow to start.",
        "该端口无人监听。请更正端口；如果程序启动较慢，请添加启动探针。",
    ));
    Some(describe(pod, container, probe).advising(advice).detail(text!(
        "The kubelet restarts the container for it: initialDelaySeconds is {delay}, periodSeconds {period}, timeoutSeconds {timeout} and failureThreshold {failures}.",
        "kubelet 因此重启该容器：initialDelaySeconds 为 {delay}，periodSeconds 为 {period}，timeoutSeconds 为 {timeout}，failureThreshold 为 {failures}。"
    )))
}

fn failures<'a>(pod: &'a TroubledPod, probe: Probe) -> impl Iterator<Item = &'a EventFacts> {
    pod.events().iter().filter(move |event| event.reason == "Unhealthy" && event.message.starts_with(probe.words().0))
}

fn last_failure<'a>(pod: &'a TroubledPod, probe: Probe) -> Option<&'a str> {
    failures(pod, probe).next().map(|event| event.message.as_str())
}

fn first_failure(pod: &TroubledPod, probe: Probe) -> Option<i64> {
    failures(pod, probe).map(|event| second_of(&event.first)).min()
}

fn describe(pod: &TroubledPod, name: &str, probe: Probe) -> Diagnosis {
    let (container, Label(en, zh)) = (pod.container(name), probe.words().1);
    let (spec, said) = (probe.of(container), last_failure(pod, probe).unwrap_or_default());
    let Text { en: how_en, zh: how_zh } = action(spec);
    let sentence = text!(
        "The {en} probe of container {name} is failing: {how_en}.",
        "容器 {name} 的{zh}探针检查未通过：{how_zh}。"
    );
    let answer = said
        .split_once("statuscode: ")
        .map(|(_, status)| text!("The answer is HTTP {status}.", "响应为 HTTP {status}。"));
    let ports: Vec<_> = container
        .ports()
        .iter()
        .map(|port| format!("{} {}", port.name(), port.container_port()).trim().to_owned())
        .collect();
    let ports = some_of(&ports);
    let declared = match undeclared(pod, container, spec, said) {
        Some(port) if ports.is_empty() => {
            Some(text!("The container declares no port {port}.", "容器没有声明端口 {port}。"))
        }
        Some(port) => Some(text!(
            "The container does not declare port {port}, only {ports}.",
            "容器没有声明端口 {port}，只声明了 {ports}。"
        )),
        None => None,
    };
    let code = match probe {
        Probe::Startup => Code::StartupProbe,
        Probe::Readiness => Code::ReadinessProbe,
        Probe::Liveness => Code::LivenessProbe,
    };
    let edit = pod.edit(name, &format!("{en}Probe"), Label("Edit the probe", "修改探针"));
    pod.diagnose(code, sentence.then(answer).then(declared))
        .variant(format!("{name} {how_en}"))
        .quoting(said)
        .step(edit)
}

fn port(probe: views::Probe<'_>) -> Option<IntOrString<'_>> {
    probe.http_get().port().or(probe.tcp_socket().port()).or(probe.grpc().port().map(IntOrString::Int))
}

fn action(probe: views::Probe) -> Text {
    let (path, command) = (probe.http_get().path().non_empty().unwrap_or("/"), probe.exec().command());
    let command = command.iter().collect::<Vec<_>>().join(" ");
    match port(probe) {
        Some(port) if probe.http_get().scheme() == "HTTPS" => {
            text!("GET {path} over HTTPS on port {port}", "通过 HTTPS 对端口 {port} 的 GET {path}")
        }
        Some(port) if probe.http_get().exists() => text!("GET {path} on port {port}", "对端口 {port} 的 GET {path}"),
        Some(port) if probe.grpc().exists() => text!("gRPC on port {port}", "对端口 {port} 的 gRPC 检查"),
        Some(port) => text!("a connection to port {port}", "连接端口 {port}"),
        None => text!("the command {command}", "命令 {command}"),
    }
}

/// The probe's port, if the container declares others but not that one. A name must always be declared. A number is
/// fine if something answers there, as does a service mesh that has rewritten the probe, or if a sidecar declares it.
fn undeclared<'a>(
    pod: &TroubledPod,
    container: Container,
    probe: views::Probe<'a>,
    said: &str,
) -> Option<IntOrString<'a>> {
    port(probe).filter(|port| match port {
        IntOrString::Int(_) if said.contains("statuscode: ") || probe.http_get().path().starts_with("/app-health/") => {
            false
        }
        IntOrString::Int(number) => {
            !container.ports().is_empty() && pod.facts.spec.ports.iter().all(|own| own.number != *number)
        }
        IntOrString::String(name) => container.ports().iter().all(|own| own.name() != *name),
    })
}
