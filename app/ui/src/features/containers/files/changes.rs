//! New folder, rename, change of mode and delete, each behind a question that says where it acts.

use kubridge_api::containers::change_file;
use kubridge_model::features::containers::files::listing::{DirEntry, EntryKind};
use kubridge_model::features::containers::files::{FileChange, path};
use kubridge_model::kube::container::ContainerRef;
use leptos::prelude::*;

use super::browser::FileBrowser;
use crate::widgets::{Icon, Prompt};

pub fn new_folder(browser: FileBrowser) {
    let field = Some((t!("Name", "名称"), String::new()));
    let prompt = Prompt { title: t!("New folder", "新建文件夹"), words: String::new(), field, dangerous: false };
    ask(browser, browser.folder.get_untracked(), prompt, FileChange::NewFolder);
}

pub fn buttons(browser: FileBrowser, at: &str, entry: &DirEntry) -> Vec<AnyView> {
    let button = |shape, title: String, field: Option<(String, String)>, words: String, change| {
        let (at, dangerous) = (at.to_owned(), field.is_none());
        let prompt = Prompt { title: title.clone(), words, field, dangerous };
        let class = if dangerous { "icon-button danger" } else { "icon-button" };
        browser.button(class, shape, title, Callback::new(move |()| ask(browser, at.clone(), prompt.clone(), change)))
    };
    let (name, mode) = ((t!("Name", "名称"), entry.name.clone()), (t!("Mode", "权限"), entry.octal.clone()));
    let warning = match (entry.kind, &entry.link) {
        (_, Some(_)) => t!("Only the link is deleted, not its target.", "只删除链接，不删除其目标。"),
        (EntryKind::Folder, _) => {
            t!("The folder and everything in it are deleted for good.", "该文件夹及其全部内容将被永久删除。")
        }
        _ => t!("The file is deleted for good.", "该文件将被永久删除。"),
    };
    let octal = t!("Write the mode in octal, such as 644 or 755.", "请用八进制填写权限，例如 644 或 755。");
    // A link has no mode of its own, and chmod would change its target's.
    let chmod = entry
        .link
        .is_none()
        .then(|| button(Icon::LOCK, t!("Change mode", "修改权限"), Some(mode), octal, FileChange::Chmod as fn(_) -> _));
    let rename = button(Icon::PENCIL, t!("Rename", "重命名"), Some(name), String::new(), FileChange::Rename);
    let delete = button(Icon::TRASH, t!("Delete", "删除"), None, warning, |_| FileChange::Delete);
    chmod.into_iter().chain([rename, delete]).collect()
}

fn ask(browser: FileBrowser, at: String, prompt: Prompt, change: fn(String) -> FileChange) {
    let target = browser.container.get_value();
    let ContainerRef { pod, container } = &target;
    let (shown, cluster, pod) = (path::visible(&at), &pod.cluster, pod.qualified_name());
    let place = t!(
        "{shown}\nIn container {container} of pod {pod}, cluster {cluster}. ",
        "{shown}\n位于集群 {cluster} 中容器组 {pod} 的容器 {container}。"
    );
    Prompt { words: place + &prompt.words, ..prompt }.ask(move |typed| {
        let changed = change_file(target.clone(), at.clone(), change(typed));
        Box::pin(async move {
            // Also after a failure, which may have deleted a part.
            let changed = changed.await;
            browser.refresh();
            Ok(changed?)
        })
    });
}
