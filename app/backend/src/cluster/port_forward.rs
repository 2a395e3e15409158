//! One TCP connection into a pod, over a WebSocket of its own.
//!
//! Each frame begins with its channel, and each channel with the port's number. kube's `Portforwarder` is not used: it
//! moves both directions in one loop, which stalls for good when both are busy.

use std::time::Duration;

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt, TryStreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::failure;
use kubridge_model::text;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_util::io::ReaderStream;

use super::exec::{CONNECT_TIMEOUT, PIPE_BYTES};
use super::{Call, Permit, kube_error};

const DATA: u8 = 0;
/// The protocol cannot close one direction. A peer that has said all gets the pod's answer until it pauses this long,
/// as it would from containerd through kubectl.
const LINGER: Duration = Duration::from_secs(1);
/// How long the last of an upload may take to reach the pod.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Tunnel {
    to_pod: std::pin::Pin<Box<dyn Sink<Vec<u8>, Error = Error> + Send>>,
    from_pod: BoxStream<'static, Result<Bytes, Error>>,
}

impl Permit {
    /// The node connects to the port only afterwards, so a refusal comes from [`Tunnel::relay`].
    pub(crate) async fn port_forward(&self, pod: &ObjectRef, port: u16) -> Result<Tunnel, Error> {
        let (client, cluster) = (self.client().await?, self.connection().cluster_id().to_owned());
        let call = Call::new(Verb::Get, pod).subresource("portforward").parameter("ports", port).accept("*/*");
        let request = call.request(&self.connection().served(&pod.resource).await?)?;
        let socket = tokio::time::timeout(CONNECT_TIMEOUT, client.connect(request)).await;
        let socket = socket.map_err(|_| failure::silent(&cluster, CONNECT_TIMEOUT, None))?;
        let socket = socket.map_err(|error| kube_error::from_kube(&cluster, &error, Some(&call.permission)))?;
        let lost = move |cause| failure::unreachable(&cluster, cause, None);
        let (to_pod, from_pod) = socket.into_stream().split();
        let to_pod = to_pod.sink_map_err(lost.clone()).with(|frame: Vec<u8>| std::future::ready(Ok(frame.into())));
        let frames = from_pod.map_err(lost).try_take_while(|frame| std::future::ready(Ok(!frame.is_close())));
        let frames = frames.try_filter(|frame| std::future::ready(frame.is_binary())).map_ok(|frame| frame.into_data());
        // The first frame of each of the two channels holds only the port's number.
        let from_pod = frames.try_filter(|frame| std::future::ready(frame.len() > 1)).enumerate().filter_map(
            move |(index, frame)| std::future::ready((index >= 2 || frame.is_err()).then(|| payload(frame?, port))),
        );
        Ok(Tunnel { to_pod: Box::pin(to_pod), from_pod: from_pod.boxed() })
    }
}

fn payload(frame: Bytes, port: u16) -> Result<Bytes, Error> {
    if frame[0] == DATA {
        return Ok(frame.slice(1..));
    }
    let words = String::from_utf8_lossy(&frame[1..]);
    let error = match words.contains("connection refused") || words.contains("Connection refused") {
        true => Error::new(
            ErrorKind::Refused,
            text!("Nothing listens on port {port} of the pod.", "容器组的端口 {port} 上没有程序在监听。"),
        ),
        false => Error::new(
            ErrorKind::Unreachable,
            text!("The node lost its connection to port {port} of the pod.", "节点与容器组端口 {port} 的连接已中断。"),
        ),
    };
    Err(error.with_detail(words))
}

impl Tunnel {
    /// Copies both ways until the pod or the peer ends the connection. A peer that goes is no error.
    pub async fn relay(self, peer: impl AsyncRead + AsyncWrite) -> Result<(), Error> {
        let (Self { mut to_pod, mut from_pod }, (reader, mut writer)) = (self, tokio::io::split(peer));
        let (said_all, mut has_said_all) = tokio::sync::watch::channel(false);
        let upload = async {
            let mut chunks = ReaderStream::with_capacity(reader, PIPE_BYTES);
            // A pod that stops reading may still have an answer on its way.
            while let Some(Ok(chunk)) = chunks.next().await
                && to_pod.send([&[DATA], &chunk[..]].concat()).await.is_ok()
            {}
            said_all.send_replace(true);
            std::future::pending().await
        };
        let download = async {
            loop {
                let pause = async {
                    _ = has_said_all.wait_for(|all| *all).await;
                    tokio::time::sleep(LINGER).await;
                };
                let chunk = tokio::select! {
                    chunk = from_pod.try_next() => chunk?,
                    () = pause => None,
                };
                match chunk {
                    Some(chunk) if writer.write_all(&chunk).await.is_ok() => {}
                    _ => return Ok(()),
                }
            }
        };
        tokio::select! {
            ended = download => ended,
            ended = upload => ended,
        }?;
        _ = writer.shutdown().await;
        // A socket that is dropped with unread frames is reset, which would discard what is still on its way to the pod.
        let close = async {
            _ = to_pod.close().await;
            while let Some(Ok(_)) = from_pod.next().await {}
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, close).await;
        Ok(())
    }
}
