//! A container that has exited: by itself, for lack of memory, or because of a probe or a hook.

use super::probes;
use super::troubled_pod::TroubledPod;
use crate::base::text::{Label, Text};
use crate::features::problems::Code;
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{Exit, UNKNOWN_CODE};
use crate::kube::conditions::second_of;
use crate::text;

/// How long an OOM kill is worth a hint, once the container runs well again.
const REMEMBERED_SECONDS: i64 = 3600;

pub fn diagnose(pod: &TroubledPod, container: &str, exit: &Exit, message: &str) -> Option<Diagnosis> {
    let is_mended = exit.mended_at.is_some_and(|second| pod.context.snapshot.has_come(second));
    if exit.out_of_memory {
        let found = out_of_memory(pod, container, if is_mended { Code::RecentOutOfMemory } else { Code::OutOfMemory });
        return match is_mended {
            true => (!pod.context.has_lasted(exit.at, REMEMBERED_SECONDS)).then(|| found.since(exit.at)),
            false => Some(found),
        };
    }
    if is_mended {
        return None;
    }
    let stopped = stopped_by_hook(pod, container, exit).or_else(|| probes::of_restart(pod, container, exit));
    let found = stopped.unwrap_or_else(|| {
        let code = exit.code;
        let sentence = match (code, pod.facts.finished) {
            (UNKNOWN_CODE, _) => text!("Container {container} keeps exiting.", "容器 {container} 反复退出。"),
            (_, true) => {
                text!("Container {container} exited with code {code}.", "容器 {container} 已退出，退出码为 {code}。")
            }
            _ => text!(
                "Container {container} keeps exiting with code {code}.",
                "容器 {container} 反复退出，退出码为 {code}。"
            ),
        };
        let label = Label("Edit the command", "修改命令");
        let edit = matches!(code, 0 | 126 | 127).then(|| pod.edit(container, "command", label)).flatten();
        pod.diagnose(Code::Crash, sentence.then(meaning(code))).quoting(message).step(edit)
    });
    // The pod stops being ready anew at each crash.
    let since = if exit.restarts > 1 && exit.mended_at.is_some() { 0 } else { pod.trouble.since };
    Some(Diagnosis { log: pod.log(container, exit.is_previous, exit.restarts), ..found.since(since) })
}

/// A hook also fails in a container that has crashed under it, whose exit code then tells more.
fn stopped_by_hook(pod: &TroubledPod, container: &str, exit: &Exit) -> Option<Diagnosis> {
    if !exit.may_be_a_stop() || !pod.container(container).lifecycle().post_start().exists() {
        return None;
    }
    let event = pod.events().iter().find(|event| event.reason == "FailedPostStartHook")?;
    exit.may_follow_from(second_of(&event.last)).then(|| hook(pod, container, &event.message))
}

pub fn hook(pod: &TroubledPod, container: &str, said: &str) -> Diagnosis {
    let sentence = text!(
        "The postStart hook of container {container} fails, so the kubelet stops the container.",
        "容器 {container} 的 postStart 钩子执行失败，因此 kubelet 终止了该容器。"
    );
    let command = pod.container(container).lifecycle().post_start().exec().command();
    let command = command.iter().collect::<Vec<_>>().join(" ");
    let runs = (!command.is_empty()).then(|| text!("Its command is: {command}", "其命令为：{command}"));
    let edit = pod.edit(container, "lifecycle.postStart", Label("Edit the hook", "修改钩子"));
    pod.diagnose(Code::PostStartHook, sentence.then(runs)).quoting(said).step(edit)
}

fn meaning(code: i64) -> Option<Text> {
    Some(match code {
        0 => text!(
            "Its program ends, and this pod restarts whatever ends.",
            "程序正常结束，而此容器组会重启任何结束的容器。"
        ),
        126 => text!(
            "A shell gives that code for a command that it may not run.",
            "命令无法执行时，Shell 会返回此退出码。"
        ),
        127 => {
            text!("A shell gives that code for a command that it cannot find.", "找不到命令时，Shell 会返回此退出码。")
        }
        137 => text!("That code stands for SIGKILL.", "此退出码表示 SIGKILL。"),
        139 => text!("That code stands for a segmentation fault.", "此退出码表示段错误。"),
        _ => return None,
    })
}

fn out_of_memory(pod: &TroubledPod, container: &str, code: Code) -> Diagnosis {
    let sentence = match pod.container(container).resources().limits().get("memory") {
        Some(limit) => text!(
            "Container {container} was killed for lack of memory. Its limit is {limit}.",
            "容器 {container} 因内存不足被终止，其内存限制为 {limit}。"
        ),
        None => text!(
            "Container {container} was killed for lack of memory. It has no limit of its own.",
            "容器 {container} 因内存不足被终止，它自身没有内存限制。"
        ),
    };
    pod.diagnose(code, sentence).step(pod.edit(
        container,
        "resources.limits.memory",
        Label("Edit the memory limit", "修改内存限制"),
    ))
}
