//! Reaching a port of a pod or a Service through the API server: one test, or a forward that stays open.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::actions::{Rights, kubectl};
use crate::base::error::{Error, ErrorKind};
use crate::base::live::LiveQuery;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text, half_width};
use crate::kube::access::{Permission, Verb};
use crate::kube::pod::{ContainerRole, containers};
use crate::kube::resources::PODS;
use crate::kube::views::{ContainerPort, IntOrString, NonEmpty, Pod, Service};
use crate::list::row::Cell;
use crate::text;

/// A port of a pod, or of a Service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PortRef {
    pub object: ObjectRef,
    pub port: u16,
}

/// Where a connection ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PodPort {
    pub pod: ObjectRef,
    pub port: u16,
    pub is_declared: bool,
    pub is_ready: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PortTest {
    pub reached: PodPort,
    pub outcome: PortOutcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PortOutcome {
    /// With the node's own words.
    Refused(String),
    /// With the reason, if a request got no answer in HTTP.
    Open(Option<Text>),
    Http(HttpReply),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HttpReply {
    pub status: u16,
    pub reason: String,
    /// From the request to the headers.
    pub milliseconds: u64,
    pub headers: String,
    pub body: String,
    /// Whether `body` is only the start.
    pub is_cut: bool,
}

/// A loopback port of the console's machine that leads to a pod.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forward {
    pub id: String,
    pub to: PortRef,
    pub local_port: u16,
    /// The pod that took the latest connection, or will take the first.
    pub pod: String,
    pub connections: usize,
    /// Why the latest connection failed, or why the forward has ended.
    pub failure: Option<Text>,
    pub has_ended: bool,
}

/// Asks for the forwards of all clusters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForwardsQuery;

impl LiveQuery for ForwardsQuery {
    type Answer = Vec<Forward>;
}

/// A table of the ports of a pod or a Service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ports {
    pub head: &'static [Label],
    /// Each with its number, if a port-forward can reach it.
    pub rows: Vec<(Option<u16>, Vec<Cell>)>,
}

const NAME: Label = Label("Name", "名称");
const PROTOCOL: Label = Label("Protocol", "协议");
const PORT: Label = Label("Port", "端口");

impl Ports {
    pub fn of(resource: &str, object: &Value) -> Self {
        if resource == PODS { Self::of_pod(Pod::of(object)) } else { Self::of_service(Service::of(object)) }
    }

    fn of_pod(pod: Pod) -> Self {
        let rows = container_ports(pod).map(|(container, port)| {
            let cells = [port.name(), protocol(port.protocol()), &port.container_port().to_string(), container];
            (over_tcp(port.protocol(), port.container_port()), cells.map(Cell::text).to_vec())
        });
        Self { head: &[NAME, PROTOCOL, PORT, Label("Container", "容器")], rows: rows.collect() }
    }

    fn of_service(service: Service) -> Self {
        fn cell(port: Option<impl ToString>) -> Cell {
            port.map_or(Cell::Empty, |port| Cell::text(&port.to_string()))
        }
        let rows = service.spec().ports().iter().map(|port| {
            let (name, protocol) = (Cell::text(port.name()), Cell::text(port.protocol()));
            let cells = vec![name, protocol, cell(port.port()), cell(port.target_port()), cell(port.node_port())];
            (over_tcp(port.protocol(), port.port().unwrap_or_default()), cells)
        });
        let head = &[NAME, PROTOCOL, PORT, Label("Target port", "目标端口"), Label("Node port", "节点端口")];
        Self { head, rows: rows.collect() }
    }
}

fn protocol(given: &str) -> &str {
    given.non_empty().unwrap_or("TCP")
}

fn over_tcp(given: &str, number: i64) -> Option<u16> {
    number.try_into().ok().filter(|_| protocol(given) == "TCP")
}

/// Of the containers that keep running, each with its container's name.
fn container_ports(pod: Pod<'_>) -> impl Iterator<Item = (&str, ContainerPort<'_>)> {
    let lasting = containers(pod.spec()).into_iter().filter(|one| one.role != ContainerRole::Init);
    lasting.flat_map(|container| container.ports().iter().map(move |port| (container.name(), port)))
}

impl PortRef {
    pub fn typed(object: ObjectRef, port: &str) -> Result<Self, Error> {
        Ok(Self { object, port: read_port(port)?.ok_or_else(no_port)? })
    }

    /// The rights that kubectl needs too.
    pub fn permissions(object: &ObjectRef) -> [Permission; 2] {
        let pods = object.sibling(PODS, if object.resource == PODS { &object.name } else { "" });
        [Verb::Get, Verb::Create].map(|verb| Permission::new(verb, pods.clone()).on_subresource("portforward"))
    }

    pub fn rights(object: &ObjectRef) -> Rights {
        let [get, create] = Self::permissions(object).map(|one| Rights::any_of(vec![one]));
        get.and(create)
    }

    /// Without a local port, kubectl takes the same number where anyone may, and otherwise a free one.
    pub fn kubectl(&self, local: Option<u16>) -> String {
        let target = Target { object: self.object.clone(), uid: String::new() };
        let local = local.or(self.usual_local_port()).map(|port| port.to_string()).unwrap_or_default();
        format!("{} {local}:{}", kubectl::command(&target, "port-forward"), self.port)
    }

    /// Ports below 1024 are root's.
    pub fn usual_local_port(&self) -> Option<u16> {
        Some(self.port).filter(|port| *port >= 1024)
    }

    /// The port of the pods that this port of a Service leads to.
    pub fn target_in<'a>(&self, service: Service<'a>) -> Result<IntOrString<'a>, Error> {
        let (name, number) = (&self.object.name, self.port);
        if service.spec().selector().iter().next().is_none() {
            return Err(Error::invalid(text!(
                "Service {name} has no selector, so it leads to no pod that a port-forward could reach.",
                "服务 {name} 没有选择器，因此没有可供端口转发的容器组。"
            )));
        }
        let mut ports = service.spec().ports().iter();
        let port = ports.find(|one| over_tcp(one.protocol(), one.port().unwrap_or_default()) == Some(number));
        port.map(|port| port.target_port().unwrap_or(IntOrString::Int(number.into()))).ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                text!("Service {name} has no TCP port {number}.", "服务 {name} 没有 TCP 端口 {number}。"),
            )
        })
    }

    /// `None` if the pod does not run, or has no port of that name.
    pub fn in_pod(&self, pod: Pod, target: IntOrString) -> Option<PodPort> {
        let mut declared = container_ports(pod)
            .filter_map(|(_, one)| Some((one.name(), over_tcp(one.protocol(), one.container_port())?)));
        let (port, is_declared) = match target {
            IntOrString::Int(number) => (number.try_into().ok()?, declared.any(|(_, own)| i64::from(own) == number)),
            IntOrString::String(name) => (declared.find(|(own, _)| *own == name)?.1, true),
        };
        let is_ready = pod.condition("Ready").is_true() && !pod.metadata().is_deleting();
        let runs = pod.status().phase() == "Running";
        runs.then(|| PodPort { pod: self.object.sibling(PODS, pod.metadata().name()), port, is_declared, is_ready })
    }
}

/// A port's number as it was typed, with a Chinese input method too. `None` if nothing was.
pub fn read_port(typed: &str) -> Result<Option<u16>, Error> {
    let digits: String = typed.trim().chars().map(half_width).collect();
    match digits.parse() {
        _ if digits.is_empty() => Ok(None),
        Ok(port @ 1..) => Ok(Some(port)),
        _ => Err(no_port()),
    }
}

fn no_port() -> Error {
    Error::invalid(text!("A port is a whole number from 1 to 65535.", "端口应为 1 到 65535 之间的整数。"))
}

#[test]
fn a_typed_port_is_read_or_refused() {
    assert_eq!(["", " 80 ", "８０８０"].map(|typed| read_port(typed).unwrap()), [None, Some(80), Some(8080)]);
    assert!(["0", "65536", "-1", "http", "80:80"].iter().all(|typed| read_port(typed).is_err()));
}
