//! The changes just before a problem began. They are a fact about time, and no verdict.

use kubridge_api::changes::changes_before;
use kubridge_model::features::changes::{Author, ChangeKind, EarlierChange};
use kubridge_model::features::problems::Problem;
use leptos::prelude::*;

use super::parts::author;
use crate::runtime::language::Localize;
use crate::widgets::{asked, cell_view};

/// Nothing for a hint, or if there were none. A failure to read them is no part of the problem.
pub fn before(problem: Memo<Option<Problem>>) -> AnyView {
    // It is asked again only if the problem begins anew.
    let first = Memo::new(move |last: Option<&Option<Problem>>| {
        let now = problem.get().filter(|one| one.severity.is_problem() && one.since.is_some())?;
        Some(last.cloned().flatten().filter(|last| last.since == now.since).unwrap_or(now))
    });
    let found = asked(move || first.get(), |problem| Box::pin(changes_before(problem)));
    let list = move || {
        let (all, was_only_seen) = (found.get().ready().filter(|all| !all.is_empty())?, first.get()?.may_be_older);
        let items = all.iter().map(|one| item(one, was_only_seen)).collect_view();
        Some(
            view! { <div class="earlier-changes" role="group" aria-label=t!("Changes just before", "此前的变更")>{items}</div> },
        )
    };
    list.into_any()
}

fn item(EarlierChange { seconds_before: seconds, change }: &EarlierChange, was_only_seen: bool) -> AnyView {
    let (minutes, began) =
        (seconds / 60, if was_only_seen { t!("First seen", "首次发现") } else { t!("Began", "开始") });
    let span = match seconds {
        0 => t!("within a second", "1 秒内"),
        ..120 => t!("{seconds} s", "{seconds} 秒"),
        _ => t!("{minutes} min", "{minutes} 分钟"),
    };
    let span = if change.may_be_older && *seconds > 0 { t!("at least {span}", "至少 {span}") } else { span };
    let by = (change.author != Author::Unknown).then(|| view! { <span class="muted">{t!("by", "操作者")}</span> });
    let what = match &change.kind {
        ChangeKind::Created => t!("the creation of", "创建"),
        ChangeKind::Edited => t!("an edit of", "修改"),
        ChangeKind::Scaled => t!("the scaling of", "伸缩"),
        ChangeKind::Revision(number) => t!("revision {number} of", "版本 {number} "),
        ChangeKind::Action(label) => {
            let label = label.localize();
            t!("“{label}” on", "“{label}”")
        }
    };
    let words = change.words.as_ref().map(|words| view! { <span>{words.localize()}</span> });
    view! {
        <p>
            <span class="muted">{t!("{began} {span} after {what}", "{began}于{what}之后 {span}：")}</span>
            {cell_view(&change.link, &change.object)}
            {words}
            {by}
            {author(&change.author)}
        </p>
    }
    .into_any()
}
