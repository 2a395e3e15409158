//! How a command in a container ended.

use crate::base::error::{Error, ErrorKind};
use crate::kube::views::Status;
use crate::text;

#[derive(Clone, Debug)]
pub struct Exit {
    pub code: i32,
    pub stderr: String,
}

pub fn exit(status: Status, stderr: String) -> Result<Exit, Error> {
    let said = status.message();
    let cause = status.details().causes().iter().find(|cause| cause.reason() == "ExitCode");
    let code =
        if status.status() == "Success" { Some(0) } else { cause.and_then(|cause| cause.message().parse().ok()) };
    // runc says so in the status, crun on stderr, and Windows in words of its own.
    let absent = |words: &str| words.contains("executable file") && words.contains("not found in $PATH");
    if code != Some(0) && (absent(said) || absent(&stderr) || said.contains("cannot find the file specified")) {
        let message = text!("This container's image has no shell.", "该容器的镜像中没有 shell。");
        return Err(Error::new(ErrorKind::NoShell, message).with_detail(said));
    }
    let message = || text!("The command could not start: {said}", "命令无法启动：{said}");
    code.map(|code| Exit { code, stderr }).ok_or_else(|| Error::invalid(message()).with_detail(said))
}

pub fn lost() -> Error {
    let message =
        text!("The connection to the container broke before the command ended.", "命令结束之前，与容器的连接已中断。");
    Error::new(ErrorKind::Unreachable, message)
}

pub fn if_not_running(error: Error, container: &str) -> Error {
    const SIGNS: [&str; 5] =
        ["container not found", "completed pod", "have a host assigned", "pod does not exist", "CONTAINER_EXITED"];
    if !error.detail.as_deref().is_some_and(|said| SIGNS.iter().any(|sign| said.contains(sign))) {
        return error;
    }

    let message = text!(
        "Container {container} is not running. Its logs and the pod's events may say why.",
        "容器 {container} 未在运行。请查看其日志和容器组的事件以了解原因。"
    );
    Error { kind: ErrorKind::Conflict, message, ..error }
}
