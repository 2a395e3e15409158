//! Streaming a file or a folder into or out of a container. No more than a pipe's worth of it is ever held.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::files::path;
use kubridge_model::features::containers::files::saving::SaveMethod;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::exec;
use kubridge_model::text;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{TIMEOUT, run_to_read, saving, script, too_slow};
use crate::Connection;
use crate::cluster::exec::{PIPE_BYTES, Process, Streams};
use crate::cluster::{Intent, Permit};
use crate::store::audit::AuditEntry;

/// The files of /proc and /sys claim a size up to this, whatever they hold.
const UNTRUSTED_SIZE: u64 = 64 << 10;
/// An upload that does not move for this long has lost its browser or its container.
const SILENCE: Duration = Duration::from_secs(60);

pub struct Download {
    pub name: String,
    pub size: Option<u64>,
    /// Ends with an error unless all of it came, so that no part passes for the whole.
    pub content: BoxStream<'static, Result<Bytes, Error>>,
}

/// What an upload may do to a file of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    Atomically,
    /// The user has been told that this file cannot be replaced in one step.
    InPlace,
}

/// Whether [`download`] would start.
pub async fn check_download(connection: &Connection, container: &ContainerRef, at: &str) -> Result<(), Error> {
    let at = path::checked(at)?;
    run_to_read(connection, container, script::DOWNLOAD, &[&at], &at).await.map(drop)
}

/// A file as long as it was at the start, or a folder as a tar archive.
pub async fn download(connection: &Connection, container: &ContainerRef, at: &str) -> Result<Download, Error> {
    let at = path::checked(at)?;
    let (folder, name) = path::split(&at);
    // Random, so that no file holds it.
    let mark = format!("kubridge:end:{:016x}", RandomState::new().hash_one(&at));
    let arguments = [&at, folder, name, &mark];
    let start = |permit| async move {
        script::start(&permit, container, script::DOWNLOAD, &arguments, Streams::InputAndOutput).await
    };
    let mut process = connection.gate(Intent::Read, start).await?;
    let (name, size) = match process.first_line().await.as_str() {
        "" => return script::output(process, &at).await.and(Err(exec::lost())),
        "folder" => (format!("{}.tar", if name.is_empty() { "root" } else { name }), None),
        size => (name.to_owned(), size.parse().ok().filter(|size| *size > UNTRUSTED_SIZE)),
    };
    Ok(Download { name, size, content: content(process, size, mark, at).boxed() })
}

/// The file changes only once `size` bytes have come, and only if it still has `version`, unless that is empty.
/// An error in `content` ends the upload, and is its cause.
pub async fn upload(
    connection: &Connection,
    container: &ContainerRef,
    file: (&str, &str),
    overwrite: Overwrite,
    content: (u64, &mut (impl Stream<Item = Result<Bytes, Error>> + Unpin)),
) -> Result<(), Error> {
    let entry = AuditEntry::in_container("write-file", container, &format!("path={}, bytes={}", file.0, content.0));
    connection.gate(Intent::Write(entry), |permit| write_file(permit, container, file, overwrite, content)).await
}

/// `content` is the archive that `unpack.sh` describes. Unless `overwrite` forbids it, the folder is merged into
/// one of the same name.
pub async fn upload_folder(
    connection: &Connection,
    container: &ContainerRef,
    folder: &str,
    overwrite: Overwrite,
    (size, content): (u64, &mut (impl Stream<Item = Result<Bytes, Error>> + Unpin)),
) -> Result<(), Error> {
    let entry = AuditEntry::in_container("write-file", container, &format!("path={folder}/, bytes={size}"));
    let unpack = |permit| async move {
        let folder = new_path(folder)?;
        let arguments =
            [folder.as_str(), &size.to_string(), if overwrite == Overwrite::Never { "new" } else { "merge" }];
        let process = script::start(&permit, container, script::UNPACK, &arguments, Streams::InputAndOutput).await?;
        feed(process, &folder, size, content).await
    };
    connection.gate(Intent::Write(entry), unpack).await
}

async fn write_file(
    permit: Permit,
    container: &ContainerRef,
    (file, version): (&str, &str),
    overwrite: Overwrite,
    (size, content): (u64, &mut (impl Stream<Item = Result<Bytes, Error>> + Unpin)),
) -> Result<(), Error> {
    let file = new_path(file)?;
    let how = match overwrite {
        Overwrite::Never => "new",
        _ => match saving(&permit, container, &file).await? {
            SaveMethod::Atomic => "replace",
            SaveMethod::InPlace(_) if overwrite == Overwrite::InPlace => "in-place",
            SaveMethod::InPlace(why) => {
                let advice = text!(
                    "It cannot be replaced in one step, and was left as it is. The editor can write over it.",
                    "因此无法一步替换，文件保持不变。可以在编辑器中直接覆盖写入。"
                );
                let message = kubridge_model::base::text::Text {
                    en: format!("{} {}", why.en, advice.en),
                    zh: why.zh + &advice.zh,
                };
                return Err(Error::invalid(message));
            }
            SaveMethod::Impossible(why) => return Err(Error::invalid(why)),
        },
    };
    let arguments = [&file, &size.to_string(), how, version];
    let process = script::start(&permit, container, script::WRITE, &arguments, Streams::InputAndOutput).await?;
    feed(process, &file, size, content).await
}

fn new_path(typed: &str) -> Result<String, Error> {
    let checked = path::checked(typed)?;
    let (folder, name) = path::split(&checked);
    path::child(folder, name)
}

/// Sends `content` to a script that writes to `at`, once it says that it is ready.
async fn feed(
    mut process: Process,
    at: &str,
    size: u64,
    content: &mut (impl Stream<Item = Result<Bytes, Error>> + Unpin),
) -> Result<(), Error> {
    let mut stdin = process.stdin.take().ok_or_else(|| Error::internal("an upload has no input"))?;
    let mut stopped = None;
    if tokio::time::timeout(SILENCE, process.first_line()).await.map_err(|_| too_slow())? == "ready" {
        let send = async {
            let mut sent = 0;
            while let Ok(Some(next)) = tokio::time::timeout(SILENCE, content.next()).await
                && let Ok(chunk) = next.map_err(|why| stopped = Some(why))
                && let Ok(Ok(())) = tokio::time::timeout(SILENCE, stdin.write_all(&chunk)).await
            {
                sent += chunk.len() as u64;
            }
            // The script counts the bytes. On an old protocol, closing its input closes the connection too.
            if sent < size {
                let _ = stdin.shutdown().await;
            }
        };
        tokio::select! {
            () = send => {}
            _ = process.ending.clone() => {}
        }
    }
    let written = tokio::time::timeout(TIMEOUT, script::output(process, at)).await.map_err(|_| too_slow())?;
    written.map(drop).map_err(|error| stopped.unwrap_or(error))
}

/// The output up to `mark`, or its first `size` bytes.
fn content(
    mut process: Process,
    size: Option<u64>,
    mark: String,
    at: String,
) -> impl Stream<Item = Result<Bytes, Error>> {
    async_stream::try_stream! {
        let (mut left, mut unsent) = (size.unwrap_or(u64::MAX), BytesMut::new());
        while left > 0 && unsent != mark.as_bytes() {
            unsent.reserve(PIPE_BYTES);
            if process.stdout.read_buf(&mut unsent).await.map_err(Error::internal)? == 0 {
                break;
            }
            // The last bytes are held back until it is known that they are not the mark.
            let length = left.min(unsent.len().saturating_sub(mark.len()) as u64);
            left -= length;
            yield unsent.split_to(length as usize).freeze();
        }
        if left > 0 && unsent != mark.as_bytes() {
            script::output(process, &at).await.and(Err::<(), _>(exec::lost()))?;
        } else if left > 0 && size.is_some() {
            Err(Error::invalid(text!("{at} shrank during the download.", "{at} 在下载过程中变小了。")))?;
        }
    }
}
