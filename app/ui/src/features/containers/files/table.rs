//! A folder's entries.

use kubridge_model::features::containers::files::listing::{DirEntry, EntryKind, Listing};
use kubridge_model::features::containers::files::{MAX_ENTRIES, path, size};
use leptos::prelude::*;

use super::browser::FileBrowser;
use super::changes;
use crate::features::containers::transfer;
use crate::widgets::{EmptyState, Icon, Notice, Tone, icon, local_time};

const FILE: Icon = Icon("M4 2h5l3 3v9H4zM9 2v3h3");
/// How many rows are drawn at a time.
const PAGE: usize = 200;

pub fn table(browser: FileBrowser, Listing { entries, truncated }: Listing, filter: RwSignal<String>) -> AnyView {
    if entries.is_empty() {
        return view! { <EmptyState shape=Icon::FOLDER title=t!("This folder is empty", "此文件夹为空") /> }.into_any();
    }
    let (limit, folder) = (RwSignal::new(PAGE), browser.folder.get());
    let matching = Memo::new(move |_| {
        let words = filter.read().to_lowercase();
        entries.iter().filter(|entry| entry.name.to_lowercase().contains(&words)).cloned().collect::<Vec<_>>()
    });
    let rows = move || {
        matching.read().iter().take(limit.get()).map(|entry| row(browser, &folder, entry.clone())).collect_view()
    };
    let rest = move || matching.read().len().saturating_sub(limit.get());
    let more = move || {
        let rest = rest();
        t!("Show more ({rest} left)", "显示更多（还有 {rest} 项）")
    };
    let titles = [
        t!("Name", "名称"),
        t!("Size", "大小"),
        t!("Mode", "权限"),
        t!("Owner", "属主"),
        t!("Modified", "修改时间"),
        t!("Actions", "操作"),
    ];
    view! {
        {truncated.then(|| view! {
            <Notice tone=Tone::Warning>{t!(
                "This folder has more than {MAX_ENTRIES} entries, and only that many are listed. A terminal reaches the others.",
                "此文件夹超过 {MAX_ENTRIES} 项，只列出其中 {MAX_ENTRIES} 项。其余请通过终端访问。"
            )}</Notice>
        })}
        <table class="table compact">
            <thead><tr>{titles.map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{rows}</tbody>
        </table>
        <button class="button" hidden=move || rest() == 0 on:click=move |_| *limit.write() += PAGE>{more}</button>
    }
    .into_any()
}

fn row(browser: FileBrowser, folder: &str, entry: DirEntry) -> AnyView {
    let (at, name) = (path::join(folder, &entry.name), path::visible(&entry.name));
    let (shape, key) = match entry.kind {
        EntryKind::Folder => (Icon::FOLDER, Some("path")),
        EntryKind::File => (FILE, Some("file")),
        EntryKind::Special => (Icon::DASH, None),
        EntryKind::Dangling => (Icon::WARNING, None),
    };
    let href = key.filter(|_| entry.addressable).map(|key| browser.href(key, &at));
    let note = match &entry.link {
        _ if !entry.addressable => t!("The name is not UTF-8: use a terminal", "名称不是 UTF-8，请使用终端"),
        Some(target) if entry.kind == EntryKind::Dangling => {
            format!("→ {} {}", path::visible(target), t!("(missing)", "（不存在）"))
        }
        Some(target) => format!("→ {}", path::visible(target)),
        None => String::new(),
    };
    let download = href.is_some().then(|| {
        let query = browser.query(&at);
        view! {
            <button class="icon-button" aria-label=t!("Download", "下载") title=t!("Download", "下载") on:click=move |_| transfer::download("file", &query)>
                {icon(Icon::DOWNLOAD)}
            </button>
        }
    });
    let bytes = if entry.kind == EntryKind::File && entry.link.is_none() { size(entry.size) } else { "—".to_owned() };
    let changes = entry.addressable.then(|| changes::buttons(browser, &at, &entry));
    view! {
        <tr>
            <td><div class="file-entry">{icon(shape)}<a class="file-name" href=href>{name}</a><span class="muted">{note}</span></div></td>
            <td>{bytes}</td>
            <td class="mono">{entry.mode}</td>
            <td>{entry.owner}</td>
            <td>{local_time(&entry.modified)}</td>
            <td>{download}{changes}</td>
        </tr>
    }
    .into_any()
}
