//! The shell scripts behind the file browser, and words for their failures.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::containers::files::path;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::exec;
use kubridge_model::kube::exec::Exit;
use kubridge_model::text;

use crate::cluster::Permit;
use crate::cluster::exec::{Process, Streams};

/// Ends the output of a script that succeeded. The exit status cannot be trusted for that: the API server also
/// reports success when its connection to the node breaks.
const DONE: &str = "kubridge:done";
const MAX_OUTPUT_BYTES: usize = 32 << 20;

const PRELUDE: &str = include_str!("scripts/prelude.sh");
pub const LIST: &str = include_str!("scripts/list.sh");
pub const INSPECT: &str = include_str!("scripts/inspect.sh");
pub const READ: &str = concat!(include_str!("scripts/inspect.sh"), include_str!("scripts/read.sh"));
pub const WRITE: &str = include_str!("scripts/write.sh");
pub const UNPACK: &str = include_str!("scripts/unpack.sh");
pub const DOWNLOAD: &str = include_str!("scripts/download.sh");
pub const CHANGE: &str = include_str!("scripts/change.sh");

pub async fn start(
    permit: &Permit,
    container: &ContainerRef,
    script: &'static str,
    arguments: &[&str],
    streams: Streams,
) -> Result<Process, Error> {
    // The command travels in a URL, so comments stay behind.
    let bare = |script: &'static str| {
        script.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    };
    let code = format!("{}\n({}\n) && printf {DONE}", bare(PRELUDE), bare(script));
    permit.exec(container, &[&["sh", "-c", &code, "sh"], arguments].concat(), streams).await
}

/// A script's whole output, or the cause of its failure in words about `path`.
pub async fn output(process: Process, path: &str) -> Result<Vec<u8>, Error> {
    match process.finish(MAX_OUTPUT_BYTES).await? {
        (output, Exit { code: 0, .. }) => output.strip_suffix(DONE.as_bytes()).map(Vec::from).ok_or_else(exec::lost),
        (_, exit) => Err(failure(exit, path)),
    }
}

fn failure(Exit { code, stderr }: Exit, path: &str) -> Error {
    use ErrorKind::{AlreadyExists, Conflict, Forbidden, Invalid, NotFound};
    let path = path::visible(path);
    // A tool's reason ends its line, after any name that it quotes.
    let said = |reason: &str| stderr.lines().any(|line| line.ends_with(reason));
    let (kind, message) = if let Some(tool) = stderr.strip_prefix("kubridge:missing:") {
        (
            Invalid,
            text!("The container has no “{tool}” command, which this needs.", "容器中缺少此操作所需的 “{tool}” 命令。"),
        )
    } else if said("Read-only file system") {
        (Invalid, text!("{path} is on a read-only file system.", "{path} 位于只读文件系统上。"))
    } else if said("No space left on device") || said("quota exceeded") {
        (
            Invalid,
            text!(
                "The disk that holds {path} is full. Free some space there.",
                "{path} 所在的磁盘已满，请先释放空间。"
            ),
        )
    } else if said("kubridge:denied") || said("Permission denied") || said("Operation not permitted") {
        (
            Forbidden,
            text!(
                "The container's user has no permission to do this to {path}.",
                "容器内的用户没有对 {path} 执行此操作的权限。"
            ),
        )
    } else if said("kubridge:exists") || said("File exists") {
        (AlreadyExists, text!("{path} already exists.", "{path} 已存在。"))
    } else if let Some(taken) = stderr.strip_prefix("kubridge:taken:").map(path::visible) {
        (AlreadyExists, text!("{taken} already exists.", "{taken} 已存在。"))
    } else if let Some(fixed) = stderr.strip_prefix("kubridge:fixed:").map(path::visible) {
        (
            Invalid,
            text!(
                "An upload cannot change {fixed}, which is read-only, mounted by itself or has other hard links. Nothing was written.",
                "上传无法修改 {fixed}：它是只读的、被单独挂载，或有其他硬链接。未写入任何内容。"
            ),
        )
    } else if said("kubridge:absent") || said("No such file or directory") {
        (NotFound, text!("{path} does not exist in the container.", "容器中不存在 {path}。"))
    } else if said("kubridge:not-folder") || said("Not a directory") {
        (Invalid, text!("{path} is not a folder.", "{path} 不是文件夹。"))
    } else if said("kubridge:special") {
        (Invalid, text!("{path} is not a regular file.", "{path} 不是普通文件。"))
    } else if said("kubridge:mounted") || said("resource busy") || said("Resource busy") {
        (
            Invalid,
            text!(
                "A volume is mounted at or inside {path}, and cannot be moved or removed.",
                "{path} 或其内部挂载了存储卷，无法移动或删除。"
            ),
        )
    } else if said("kubridge:changed") {
        (
            Conflict,
            text!(
                "{path} changed after you opened it, so it was not saved. Copy your text, then open the file again.",
                "{path} 在您打开之后已被修改，因此未保存。请先复制您的内容，再重新打开该文件。"
            ),
        )
    } else if said("kubridge:short") {
        (
            Invalid,
            text!(
                "Only part of {path} arrived, so nothing was written.",
                "{path} 只传输了一部分，因此未写入任何内容。"
            ),
        )
    } else {
        let words = stderr.lines().next().unwrap_or_default();
        (
            Invalid,
            text!(
                "The command on {path} failed with exit code {code}. {words}",
                "对 {path} 执行的命令失败，退出码 {code}。{words}"
            ),
        )
    };
    let detail = Some(stderr).filter(|words| !words.is_empty() && !words.starts_with("kubridge:"));
    Error { detail, ..Error::new(kind, message) }
}

/// The test nodes have only busybox, so this runs on the machine's own GNU tools.
#[cfg(target_os = "linux")]
#[test]
fn a_replaced_file_keeps_its_extended_attributes() {
    let folder = tempfile::tempdir_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
    let [file, content] = ["app.conf", "content"].map(|name| folder.path().join(name));
    std::fs::write(&file, "old").and(std::fs::write(&content, "newer")).unwrap();
    rustix::fs::setxattr(&file, "user.note", b"kept", rustix::fs::XattrFlags::empty()).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{PRELUDE}{WRITE}"), "sh"]).arg(&file).args(["5", "replace", ""]);
    assert!(shell.stdin(std::fs::File::open(&content).unwrap()).output().unwrap().status.success());
    let mut note = [0; 4];
    rustix::fs::getxattr(&file, "user.note", &mut note).unwrap();
    assert_eq!((std::fs::read(&file).unwrap().as_slice(), &note), (&b"newer"[..], b"kept"));

    // As that of coreutils 8.6 to 8.16 does.
    let emptying = r#"cp() { for last; do :; done; : >"$last"; }"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{emptying}\n{PRELUDE}{WRITE}"), "sh"]).arg(&file).args(["3", "replace", ""]);
    assert!(shell.stdin(std::fs::File::open(content).unwrap()).output().unwrap().status.success());
    assert_eq!(std::fs::read(&file).unwrap(), b"new");
}
