//! An interactive shell, which is hung up when its window goes.

use std::time::Duration;

use bytes::Bytes;
use futures::{FutureExt, SinkExt};
use kube::api::TerminalSize;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::containers::Shell;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::exec;
use kubridge_model::text;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::Connection;
use crate::cluster::exec::{PIPE_BYTES, Process, Streams};
use crate::cluster::{Intent, Permit};
use crate::store::audit::AuditEntry;

/// Says who it is, then becomes the shell. The start time tells it from a later process with the same id. In an image
/// with no UTF-8 locale, bash has to be told that the bytes of Chinese text are not Alt keys.
const LAUNCH: &str = r#"read -r stat </proc/$$/stat; set -- ${stat##*) }; echo "kubridge:$$ ${20}"
export LANG="${LANG:-C.UTF-8}"; letter=é
if [ "$0" = bash ] && [ ${#letter} != 1 ]; then
export PROMPT_COMMAND="${PROMPT_COMMAND:-bind 'set convert-meta off' 'set input-meta on' 'set output-meta on'}"
fi
exec "$0""#;
/// Kubernetes leaves a shell running when its connection closes. This hangs up the shell, the foreground job and the
/// jobs of each shell in its session. Bash passes the signal on by itself, and so spares what was disowned.
const HANG_UP: &str = r#"shell=$1 started=$2
facts() { read -r stat <"/proc/$1/stat" && set -- ${stat##*) } && parent=$2 group=$3 session=$4 front=$6 start=${20}; }
facts "$shell" && [ "$start" = "$started" ] || exit
groups=$front
for folder in /proc/[0-9]*; do
facts "${folder#/proc/}" && [ "$session" = "$shell" ] && job=$group && facts "$parent" && [ "$session" = "$shell" ] &&
[ "$group" != "$job" ] && case $stat in *" (bash) "*) ;; *) groups="$groups $job" ;; esac
done
kill -HUP "$shell"
for group in $groups; do [ "$group" -gt 1 ] && kill -HUP "-$group" && kill -CONT "-$group"; done"#;
const HANG_UP_TIMEOUT: Duration = Duration::from_secs(30);
/// Bash can complain of a missing locale before it runs anything, and does so again once it is the shell.
const MAX_COMPLAINTS: usize = 16;
const START_TIMEOUT: Duration = Duration::from_secs(25);
/// How many messages of input may wait for a program that does not read.
const WAITING_INPUTS: usize = 1024;

pub struct Terminal {
    pub shell: Shell,
    /// The one that opened it, which also covers hanging it up.
    permit: Permit,
    container: ContainerRef,
    process: Process,
    /// The shell's process id and start time.
    identity: Option<(String, String)>,
    input: mpsc::Sender<Bytes>,
    _writer: JoinSet<()>,
}

/// With no shell named, starts the first that the container has.
pub async fn open(connection: &Connection, container: &ContainerRef, named: Option<Shell>) -> Result<Terminal, Error> {
    let intent = Intent::Write(AuditEntry::in_container("open-terminal", container, ""));
    connection.gate(intent, |permit| start(permit, container, named)).await
}

async fn start(permit: Permit, container: &ContainerRef, named: Option<Shell>) -> Result<Terminal, Error> {
    let shell = find_shell(&permit, container, named).await?;
    let (program, posix) = (shell.program(), matches!(shell, Shell::Bash | Shell::Sh));
    let command: &[&str] = if posix { &[program, "-c", LAUNCH, program] } else { &[program] };
    let mut process = permit.exec(container, command, Streams::Terminal).await?;
    let identity = if posix { identity(&mut process).await? } else { None };

    // Typing goes on beside reading, since a program that echoes a long paste stops until its output is read.
    let (input, mut typed) = mpsc::channel::<Bytes>(WAITING_INPUTS);
    let mut stdin = process.stdin.take().ok_or_else(|| Error::internal("a terminal has no input"))?;
    let mut writer = JoinSet::new();
    writer.spawn(async move {
        while let Some(bytes) = typed.recv().await
            && stdin.write_all(&bytes).await.is_ok()
        {}
    });

    Ok(Terminal { shell, permit, container: container.clone(), process, identity, input, _writer: writer })
}

async fn find_shell(permit: &Permit, container: &ContainerRef, named: Option<Shell>) -> Result<Shell, Error> {
    match (first_shell(permit, container, named).await, named) {
        (Err(error), Some(shell)) if error.kind == ErrorKind::NoShell => {
            let (missing, other) = (shell.program(), first_shell(permit, container, None).await?.program());
            Err(Error::invalid(text!(
                "This container has no {missing}. It has {other}.",
                "该容器中没有 {missing}，但有 {other}。"
            )))
        }
        (found, _) => found,
    }
}

async fn first_shell(permit: &Permit, container: &ContainerRef, only: Option<Shell>) -> Result<Shell, Error> {
    let mut absent = Error::internal("no shell was tried");
    for shell in Shell::ALL.into_iter().filter(|shell| only.is_none_or(|only| only == *shell)) {
        let probe = [shell.program(), if shell == Shell::Cmd { "/c" } else { "-c" }, "exit 0"];
        match permit.exec(container, &probe, Streams::Output).await?.finish(PIPE_BYTES).await {
            Err(error) if error.kind == ErrorKind::NoShell => absent = error,
            ran => return ran.map(|_| shell),
        }
    }
    Err(absent)
}

/// Reads the line that [`LAUNCH`] prints.
async fn identity(process: &mut Process) -> Result<Option<(String, String)>, Error> {
    let digits = |word: &str| word.parse::<u64>().is_ok().then(|| word.to_owned());
    for _ in 0..=MAX_COMPLAINTS {
        let line = tokio::time::timeout(START_TIMEOUT, process.first_line()).await.map_err(|_| exec::lost())?;
        if let Some(said) = line.strip_prefix("kubridge:") {
            return Ok(said.split_once(' ').and_then(|(pid, started)| digits(pid).zip(digits(started))));
        }
    }
    Ok(None)
}

impl Terminal {
    /// The next output, or `None` at its end, which also comes when the cluster is removed or made read-only. Safe to cancel.
    pub async fn output(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(PIPE_BYTES);
        let read = tokio::select! {
            biased;
            _ = self.permit.connection().closed() => return None,
            read = self.process.stdout.read_buf(&mut bytes) => read,
        };
        read.is_ok_and(|read| read > 0).then_some(bytes)
    }

    /// For after the output has ended.
    pub async fn exit_code(&mut self) -> Result<i32, Error> {
        tokio::select! {
            biased;
            why = self.permit.connection().closed() => Err(why),
            exit = self.process.ending.clone() => Ok(exit?.code),
        }
    }

    pub fn type_in(&mut self, bytes: Bytes) -> Result<(), Error> {
        // A page that shows no more output is not waiting for any, and would not hear of it otherwise.
        if let Some(why) = self.permit.connection().closed().now_or_never() {
            return Err(why);
        }
        self.input.try_send(bytes).map_err(|_| {
            Error::invalid(text!(
                "The container is not reading this much input. Upload large content in the file browser.",
                "容器来不及读取这么多输入。较大的内容请通过文件浏览器上传。"
            ))
        })
    }

    pub async fn resize(&mut self, width: u16, height: u16) {
        if let Some(sizes) = &mut self.process.sizes {
            // The queue is full only while output is stalled, and waiting here would keep it so.
            let _ = tokio::time::timeout(Duration::from_millis(100), sizes.send(TerminalSize { width, height })).await;
        }
    }

    /// Ends the shell, and with it the programs that it started. It is due even after an exit code, since a
    /// broken connection to the node is reported as a 0.
    pub async fn hang_up(mut self) {
        let end = async {
            if let Some((pid, started)) = &self.identity {
                let command = [self.shell.program(), "-c", HANG_UP, "hang-up", pid, started];
                self.permit.exec(&self.container, &command, Streams::Output).await?.finish(PIPE_BYTES).await?;
            } else {
                // Windows has no hang-up signal.
                let _ = self.input.try_send(Bytes::from_static(b"\x03\rexit\r"));
                let _ = tokio::io::copy(&mut self.process.stdout, &mut tokio::io::sink()).await;
            }
            Ok::<_, Error>(())
        };
        let ended = tokio::time::timeout(HANG_UP_TIMEOUT, end).await.unwrap_or_else(|_| Err(exec::lost()));
        let closing = |detail| AuditEntry::in_container("close-terminal", &self.container, detail);
        let mut entry = closing("");
        // Other failures come of a container that is gone, and the shell with it.
        if let Err(Error { kind: ErrorKind::Unreachable | ErrorKind::Forbidden | ErrorKind::Credentials, .. }) = ended {
            tracing::warn!("could not hang up a shell in {}", self.container.pod.qualified_name());
            entry = closing("the shell may still be running").outcome(&ended);
        }
        self.permit.connection().audit(entry).await;
    }
}
