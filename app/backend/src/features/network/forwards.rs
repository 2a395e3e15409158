//! Loopback ports that lead to pods. They last until they are stopped, or until the console ends.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::network::ports::{Forward, PodPort, PortRef};
use kubridge_model::kube::resources::SERVICES;
use kubridge_model::text;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::resolve::{audit_entry, require_rights, resolve};
use crate::cluster::Intent;
use crate::{Connection, Console, Principal, store};

const MAX_FORWARDS: usize = 32;
/// Of one forward. Each is a connection to the API server, and further ones wait.
const MAX_CONNECTIONS: usize = 128;
/// After the system has refused to hand over a connection, as when it is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const PACE: Duration = Duration::from_millis(100);

/// A forward listens for as long as it is in this list.
#[derive(Default)]
struct Forwards {
    list: watch::Sender<Vec<Forward>>,
    /// Held while one is opened, so that a second tab finds it.
    opening: tokio::sync::Mutex<()>,
}

impl Forwards {
    fn edit(&self, id: &str, change: impl FnOnce(&mut Forward)) {
        self.list.send_modify(|all| _ = all.iter_mut().find(|one| one.id == id).map(change));
    }

    fn find(&self, wanted: impl Fn(&Forward) -> bool) -> Option<Forward> {
        self.list.borrow().iter().find(|one| wanted(one)).cloned()
    }
}

fn require_local(console: &Console) -> Result<(), Error> {
    console.is_local().then_some(()).ok_or_else(|| {
        let message = text!(
            "Only a personal console that listens on loopback forwards ports. Use kubectl port-forward.",
            "只有监听回环地址的个人控制台才能转发端口。请使用 kubectl port-forward。"
        );
        Error::new(ErrorKind::Forbidden, message)
    })
}

pub fn follow(console: &Console) -> Result<impl Stream<Item = Result<Vec<Forward>, Error>> + Send + use<>, Error> {
    require_local(console)?;
    let mut all = console.state::<Forwards>().list.subscribe();
    Ok(async_stream::stream! {
        loop {
            let now = all.borrow_and_update().clone();
            yield Ok(now);
            tokio::time::sleep(PACE).await;
            if all.changed().await.is_err() {
                break;
            }
        }
    })
}

/// Gives the local port. Asked for one that is open already, it gives that.
pub async fn start(console: &Console, who: &Principal, to: PortRef, local: Option<u16>) -> Result<u16, Error> {
    require_local(console)?;
    let (all, connection) = (console.state::<Forwards>(), console.connect(who, &to.object.cluster)?);
    let _alone = all.opening.lock().await;
    if let Some(open) =
        all.find(|one| !one.has_ended && one.to == to && local.is_none_or(|port| port == one.local_port))
    {
        return Ok(open.local_port);
    }
    let opening = connection.gate(Intent::Write(audit_entry("forward-port", &to)), async |_| {
        require_rights(&connection, &to).await?;
        if all.list.borrow().len() >= MAX_FORWARDS {
            return Err(Error::invalid(text!(
                "{MAX_FORWARDS} forwards are open. Stop one first.",
                "已有 {MAX_FORWARDS} 个转发。请先停止一个。"
            )));
        }
        Ok((ready_pod(&connection, &to, None).await?, Listeners::open(local, to.usual_local_port()).await?))
    });
    let (first, listeners) = opening.await?;
    let (id, local_port) = (store::random_word(), listeners.port);
    let forward = Forward { id, to, local_port, pod: first.pod.name, connections: 0, failure: None, has_ended: false };
    all.list.send_modify(|all| all.push(forward.clone()));
    tokio::spawn(serve(connection, all.clone(), forward.id, listeners));
    Ok(local_port)
}

/// Its connections end too.
pub async fn stop(console: &Console, who: &Principal, id: &str) -> Result<(), Error> {
    require_local(console)?;
    let mut stopped = None;
    console.state::<Forwards>().list.send_modify(|all| stopped = all.extract_if(.., |one| one.id == id).next());
    if let Some(forward) = stopped {
        console.audit(who, audit_entry("stop-forward", &forward.to)).await;
    }
    Ok(())
}

async fn ready_pod(connection: &Connection, to: &PortRef, last: Option<&str>) -> Result<PodPort, Error> {
    let (found, name) = (resolve(connection, to, last).await?, &to.object.name);
    if to.object.resource == SERVICES && !found.is_ready {
        let message = text!("Service {name} has no ready pod.", "服务 {name} 没有就绪的容器组。");
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    Ok(found)
}

async fn serve(connection: Connection, all: Arc<Forwards>, id: String, listeners: Listeners) {
    let (mut list, mut open) = (all.list.subscribe(), JoinSet::new());
    let mut stopped = std::pin::pin!(async { _ = list.wait_for(|all| all.iter().all(|one| one.id != id)).await });
    let mut closed = std::pin::pin!(connection.closed());
    let why = loop {
        tokio::select! {
            () = &mut stopped => return,
            why = &mut closed => break why,
            Some(_) = open.join_next() => {}
            accepted = listeners.accept(), if open.len() < MAX_CONNECTIONS => match accepted {
                Ok(peer) => _ = open.spawn(carry(connection.clone(), all.clone(), id.clone(), peer)),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            },
        }
        all.edit(&id, |forward| forward.connections = open.len());
    };
    all.edit(&id, |forward| (forward.failure, forward.has_ended, forward.connections) = (Some(why.message), true, 0));
}

async fn carry(connection: Connection, all: Arc<Forwards>, id: String, mut peer: TcpStream) {
    let Some(Forward { to, pod, .. }) = all.find(|one| one.id == id) else { return };
    _ = peer.set_nodelay(true);
    let carried = connection.gate(Intent::Continue, async |permit| {
        require_rights(&connection, &to).await?;
        let found = ready_pod(&connection, &to, Some(&pod)).await?;
        let tunnel = permit.port_forward(&found.pod, found.port).await?;
        all.edit(&id, |forward| (forward.pod, forward.failure) = (found.pod.name, None));
        tunnel.relay(&mut peer).await
    });
    if let Err(error) = carried.await {
        // A reset, so that a transfer that was cut short does not pass for a whole one.
        _ = peer.set_zero_linger();
        all.edit(&id, |forward| forward.failure = Some(error.message));
    }
}

/// Both loopback addresses, since `localhost` can stand for either.
struct Listeners {
    port: u16,
    v4: TcpListener,
    /// Not every machine has it.
    v6: Option<TcpListener>,
}

impl Listeners {
    /// On the `asked` port, or else on the `usual` one if that is free, or else on any.
    async fn open(asked: Option<u16>, usual: Option<u16>) -> Result<Self, Error> {
        let first = asked.or(usual).unwrap_or_default();
        let (port, bound) = match Self::bind(first).await {
            Err(_) if asked.is_none() => (0, Self::bind(0).await),
            bound => (first, bound),
        };
        bound.map_err(|cause| {
            let message = match cause.kind() {
                io::ErrorKind::AddrInUse => text!(
                    "Local port {port} is in use. Give another, or leave it empty.",
                    "本地端口 {port} 已被占用。请换一个，或留空。"
                ),
                _ => text!(
                    "Local port {port} cannot be opened. Give one above 1023, or leave it empty.",
                    "无法打开本地端口 {port}。请填写大于 1023 的端口，或留空。"
                ),
            };
            Error::invalid(message).with_detail(cause)
        })
    }

    async fn bind(port: u16) -> io::Result<Self> {
        let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let port = v4.local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await {
            Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => Err(cause),
            v6 => Ok(Self { port, v4, v6: v6.ok() }),
        }
    }

    async fn accept(&self) -> io::Result<TcpStream> {
        let accepted = tokio::select! {
            accepted = self.v4.accept() => accepted,
            Some(accepted) = async { Some(self.v6.as_ref()?.accept().await) } => accepted,
        };
        Ok(accepted?.0)
    }
}
