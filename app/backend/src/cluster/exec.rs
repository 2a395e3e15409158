//! Running a command in a container.

use std::time::Duration;

use futures::FutureExt;
use futures::channel::mpsc::Sender;
use futures::future::{BoxFuture, Shared};
use http::Request;
use k8s_openapi::api::core::v1::Pod;
use kube::api::{AttachParams, AttachedProcess, TerminalSize};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, path_segment};
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::exec::{Exit, exit, if_not_running, lost};
use kubridge_model::kube::failure;
use kubridge_model::kube::views::{Status, VersionInfo};
use kubridge_model::text;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, ReadHalf, SimplexStream, WriteHalf};

use super::Permit;
use crate::Connection;
use crate::cluster::access::AccessLease;
use crate::cluster::kube_error;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
pub(crate) const PIPE_BYTES: usize = 64 << 10;
/// How much of a command's complaints is kept.
const STDERR_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Streams {
    Output,
    InputAndOutput,
    Terminal,
}

/// Dropping it closes the connection, which by itself does not end the command.
pub(crate) struct Process {
    pub stdin: Option<WriteHalf<SimplexStream>>,
    /// It must be read, or the command stalls.
    pub stdout: ReadHalf<SimplexStream>,
    pub sizes: Option<Sender<TerminalSize>>,
    pub ending: Shared<BoxFuture<'static, Result<Exit, Error>>>,
    _connection: AttachedProcess,
}

fn exec_permission(verb: Verb, pod: &ObjectRef) -> Permission {
    Permission::new(verb, pod.clone()).on_subresource("exec")
}

impl Connection {
    /// An exec over a WebSocket is a `get`, and from Kubernetes 1.35 needs `create` as well.
    pub(crate) async fn may_exec(&self, pod: &ObjectRef) -> Result<AccessLease, Error> {
        let get = self.confirm(&exec_permission(Verb::Get, pod)).await?;
        let refusal = match self.confirm(&exec_permission(Verb::Create, pod)).await {
            Ok(create) => return Ok(get.and(create)),
            Err(refusal) => refusal,
        };
        let version: Value = self.cluster.ask(Request::get("/version").body(Vec::new())).await?;
        let minor = VersionInfo::of(&version).minor().trim_end_matches('+').parse::<u32>();
        if minor.is_ok_and(|minor| minor < 35) { Ok(get) } else { Err(refusal) }
    }

    /// As [`Self::may_exec`], for commands that pass the gate as [`Intent::Read`](super::Intent::Read).
    pub(crate) async fn may_exec_to_read(&self, pod: &ObjectRef) -> Result<AccessLease, Error> {
        Self { read_only: false, ..self.clone() }.may_exec(pod).await
    }
}

impl Permit {
    /// A program that the container lacks ends with `ErrorKind::NoShell`: the console starts nothing but shells.
    pub(crate) async fn exec(&self, at: &ContainerRef, command: &[&str], streams: Streams) -> Result<Process, Error> {
        let (cluster, permission) = (self.connection().cluster_id(), exec_permission(Verb::Get, &at.pod));
        let namespace = at.pod.namespace.as_deref().unwrap_or_default();
        if namespace.is_empty() || namespace.contains('.') || path_segment(namespace) != namespace {
            return Err(Error::invalid(text!("“{namespace}” is not a namespace.", "“{namespace}” 不是名称空间。")));
        }
        let pods = kube::Api::<Pod>::namespaced(self.client().await?, namespace);
        let parameters = AttachParams::default()
            .container(&at.container)
            .stdin(streams != Streams::Output)
            .stderr(streams != Streams::Terminal)
            .tty(streams == Streams::Terminal)
            .max_stdin_buf_size(PIPE_BYTES)
            .max_stdout_buf_size(PIPE_BYTES);
        let started = tokio::time::timeout(CONNECT_TIMEOUT, pods.exec(&at.pod.name, command.to_vec(), &parameters));
        let started = started.await.map_err(|_| failure::silent(cluster, CONNECT_TIMEOUT, None))?;
        let mut attached = started.map_err(|error| {
            if_not_running(kube_error::from_kube(cluster, &error, Some(&permission)), &at.container)
        })?;

        let (stdout, status) =
            attached.stdout().zip(attached.take_status()).ok_or_else(|| Error::internal("no pipes"))?;
        let stderr = attached.stderr().map(|stderr| tokio::spawn(read_stderr(stderr)));
        let at = at.clone();
        let ending = async move {
            let status = status.await.ok_or_else(lost)?;
            let stderr = match stderr {
                Some(words) => words.await.unwrap_or_default(),
                None => String::new(),
            };
            exit(Status::of(&json!(status)), stderr).map_err(|error| if_not_running(error, &at.container))
        };
        let (stdin, sizes) = (attached.stdin(), attached.terminal_size());
        Ok(Process { stdin, stdout, sizes, ending: ending.boxed().shared(), _connection: attached })
    }
}

impl Process {
    /// A short line of output, and not a byte past it. Empty if the command printed none.
    pub async fn first_line(&mut self) -> String {
        let mut line = Vec::new();
        while let Ok(byte) = self.stdout.read_u8().await
            && byte != b'\n'
            && line.len() < 256
        {
            line.push(byte);
        }
        String::from_utf8_lossy(&line).trim().to_owned()
    }

    /// Reads the output to its end. More than `limit` bytes of it are an error.
    pub async fn finish(mut self, limit: usize) -> Result<(Vec<u8>, Exit), Error> {
        let mut output = Vec::new();
        (&mut self.stdout).take(limit as u64 + 1).read_to_end(&mut output).await.map_err(Error::internal)?;
        if output.len() > limit {
            return Err(Error::internal(format!("a command printed more than {limit} bytes")));
        }
        Ok((output, self.ending.clone().await?))
    }
}

async fn read_stderr(mut stderr: impl AsyncRead + Unpin) -> String {
    let mut kept = Vec::new();
    let _ = (&mut stderr).take(STDERR_BYTES).read_to_end(&mut kept).await;
    let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
    String::from_utf8_lossy(&kept).trim().to_owned()
}
