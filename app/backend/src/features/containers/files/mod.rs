//! A container's files, through `sh` and the tools that busybox has.

mod script;
mod transfer;

use std::time::Duration;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::containers::files;
use kubridge_model::features::containers::files::document::Document;
use kubridge_model::features::containers::files::listing::{Listing, STAT_FORMAT};
use kubridge_model::features::containers::files::saving::{FileFacts, SaveMethod};
use kubridge_model::features::containers::files::{FileChange, MAX_ENTRIES, MAX_TEXT_BYTES, path};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::text;

pub use self::transfer::{Download, Overwrite, check_download, download, upload, upload_folder};
use crate::Connection;
use crate::cluster::exec::Streams;
use crate::cluster::{Intent, Permit};
use crate::store::audit::AuditEntry;

const TIMEOUT: Duration = Duration::from_secs(60);

pub async fn list_folder(connection: &Connection, container: &ContainerRef, folder: &str) -> Result<Listing, Error> {
    let (folder, limit) = (path::checked(folder)?, (MAX_ENTRIES + 1).to_string());

    Ok(Listing::parse(
        &run_to_read(connection, container, script::LIST, &[&folder, &limit, STAT_FORMAT], &folder).await?,
    ))
}

pub async fn read_text(connection: &Connection, container: &ContainerRef, file: &str) -> Result<Document, Error> {
    let (file, limit) = (path::checked(file)?, (MAX_TEXT_BYTES + 1).to_string());
    let output = run_to_read(connection, container, script::READ, &[&file, &limit], &file).await?;
    let (saving, rest) = inspection(&output)?;
    let end = rest.iter().position(|byte| *byte == 0).ok_or_else(|| Error::internal("a file has no version"))?;
    Document::read(&rest[end + 1..], String::from_utf8_lossy(&rest[..end]).into_owned(), saving)
}

pub async fn change_file(
    connection: &Connection,
    container: &ContainerRef,
    at: &str,
    change: &FileChange,
) -> Result<(), Error> {
    let (action, more) = match change {
        FileChange::NewFolder(name) => ("create-folder", format!("path={at}, name={name}")),
        FileChange::Rename(name) => ("rename-file", format!("path={at}, name={name}")),
        FileChange::Chmod(mode) => ("chmod-file", format!("path={at}, mode={mode}")),
        FileChange::Delete => ("delete-file", format!("path={at}")),
    };
    let intent = Intent::Write(AuditEntry::in_container(action, container, &more));
    connection.gate(intent, |permit| run_change(permit, container, at, change)).await
}

async fn run_change(permit: Permit, container: &ContainerRef, at: &str, change: &FileChange) -> Result<(), Error> {
    let at = path::checked(at)?;
    let (tool, first, second) = match change {
        FileChange::NewFolder(name) => ("mkdir", path::child(&at, name)?, String::new()),
        _ if at == "/" => {
            return Err(Error::invalid(text!("The root folder cannot be changed.", "无法修改根目录。")));
        }
        FileChange::Rename(name) => ("mv", at.clone(), path::child(path::split(&at).0, name)?),
        // With fewer than five digits, GNU chmod leaves a folder's set-id bits as they are.
        FileChange::Chmod(mode) => ("chmod", at, format!("{:05o}", files::mode(mode)?)),
        FileChange::Delete => ("rm", at, String::new()),
    };
    run(&permit, container, script::CHANGE, &[tool, &first, &second], &first).await.map(drop)
}

async fn saving(permit: &Permit, container: &ContainerRef, file: &str) -> Result<SaveMethod, Error> {
    Ok(inspection(&run(permit, container, script::INSPECT, &[file], file).await?)?.0)
}

async fn run(
    permit: &Permit,
    container: &ContainerRef,
    script: &'static str,
    arguments: &[&str],
    about: &str,
) -> Result<Vec<u8>, Error> {
    let process = script::start(permit, container, script, arguments, Streams::Output).await?;
    tokio::time::timeout(TIMEOUT, script::output(process, about)).await.map_err(|_| too_slow())?
}

/// Read-only refuses an exec, since one can change anything. The scripts that only read are the exception.
async fn run_to_read(
    connection: &Connection,
    container: &ContainerRef,
    script: &'static str,
    arguments: &[&str],
    about: &str,
) -> Result<Vec<u8>, Error> {
    connection.gate(Intent::Read, |permit| async move { run(&permit, container, script, arguments, about).await }).await
}

fn too_slow() -> Error {
    let seconds = TIMEOUT.as_secs();
    let message = text!(
        "The container has not finished after {seconds} s, and may still be working. Refresh to see.",
        "{seconds} 秒后容器仍未完成，可能还在执行。请刷新查看。"
    );
    Error::new(ErrorKind::Unreachable, message)
}

/// Reads what `inspect.sh` printed, and gives back what follows it.
fn inspection(output: &[u8]) -> Result<(SaveMethod, &[u8]), Error> {
    let parts: Vec<_> = output.splitn(7, |byte| *byte == 0).collect();
    let [path, owner, writable, folder_writable, process, mounts, rest] = parts[..] else {
        return Err(Error::internal("a file's facts are incomplete"));
    };
    let [path, owner, process, mounts] = [path, owner, process, mounts].map(String::from_utf8_lossy);
    let mut owner = owner.split(' ');
    let facts = FileFacts {
        path: &path,
        uid: owner.next().unwrap_or_default(),
        gid: owner.next().unwrap_or_default(),
        hard_links: owner.next().and_then(|count| count.parse().ok()).unwrap_or(1),
        writable: !writable.is_empty(),
        folder_writable: !folder_writable.is_empty(),
        process: &process,
        mounts: &mounts,
    };
    Ok((facts.saving(), rest))
}
