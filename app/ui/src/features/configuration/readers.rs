//! After a ConfigMap or a Secret has changed: the workloads that read it, and their restart.

use kubridge_model::actions::Rights;
use kubridge_model::features::problems::{Reader, Readers, ReadersQuery};
use kubridge_model::kinds::Action;
use kubridge_model::kube::views::Object;
use leptos::prelude::*;

use crate::actions::{self, Selection};
use crate::detail::Subject;
use crate::form::SAVED;
use crate::runtime::language::Localize;
use crate::runtime::{live, router};
use crate::widgets::{Card, GuardedButton, Icon, cell_view, icon};

/// It shows after a form's save, and when the object changes while its page is open.
pub fn readers(Subject { target, object }: Subject) -> AnyView {
    let version = Memo::new(move |_| Object::of(&object.read()).metadata().resource_version().to_owned());
    let (settled, was_saved) = (RwSignal::new(version.get_untracked()), router::parameter(SAVED));
    let place = StoredValue::new(target.object);
    let is_changed = Memo::new(move |_| !was_saved.read().is_empty() || *version.read() != *settled.read());
    let feed = live::follow(move || is_changed.try_get()?.then(|| ReadersQuery(place.get_value())));
    let found = Memo::new(move |_| feed.get().ready().filter(|found| is_changed.get() && !found.workloads.is_empty()));
    let settle = Callback::new(move |()| {
        settled.set(version.get_untracked());
        router::update_query(|query| query.with(SAVED, ""));
    });
    let card = move |Readers { workloads, note }: Readers| {
        let line = |Reader { link, as_variables, can_restart, .. }: &Reader| {
            let words = match as_variables {
                _ if !can_restart => t!(
                    "It cannot be restarted here. Its next pods get the new values.",
                    "无法在此重启。它之后创建的容器组会得到新值。"
                ),
                true => t!(
                    "Takes variables from it. Only new containers get the new values.",
                    "从中读取环境变量。只有新启动的容器才会得到新值。"
                ),
                false => t!(
                    "Mounts it. The files change by themselves, except under a sub-path, but the program may read them only once.",
                    "挂载了它。文件会自动更新（子路径挂载除外），但程序可能只读取一次。"
                ),
            };
            view! { <dt>{cell_view(link, &place.read_value())}</dt><dd class="muted">{words}</dd> }
        };
        let lines = workloads.iter().map(line).collect_view();
        let targets: Vec<_> =
            workloads.into_iter().filter(|reader| reader.can_restart).map(|reader| reader.target).collect();
        let needs =
            targets.iter().map(|target| actions::rights(Action::Restart, target)).reduce(Rights::or_on_another_object);
        // They were not picked one by one, so the dialog always asks.
        let selection = Selection { clear: settle, is_in_sight: false };
        let on_press = Callback::new(move |()| actions::open(Action::Restart, targets.clone(), Some(selection)));
        let buttons = view! {
            <div class="row">
                <button type="button" class="button" on:click=move |_| settle.run(())>{t!("Not now", "暂不重启")}</button>
                {needs.map(|needs| view! { <GuardedButton needs on_press class="button primary">{icon(Icon::RESTART)}{t!("Restart them", "重启它们")}</GuardedButton> })}
            </div>
        };
        view! {
            <Card title=t!("Changed. These workloads read it", "已修改。以下工作负载会读取它") header_end=buttons.into_any()>
                <dl class="card-body facts">{lines}</dl>
                {note.map(|note| view! { <p class="section-note">{note.localize()}</p> })}
            </Card>
        }
    };
    (move || found.get().map(|found| card(Readers::clone(&found)))).into_any()
}
