//! The logins of a registry Secret, as fields that write its Docker configuration.

use kubridge_model::features::configuration::registry::{self, Login};
use kubridge_model::form::{Draft, Node};
use kubridge_model::kube::views::Secret;
use kubridge_model::review::secret::is_concealed;
use kubridge_model::text;
use leptos::prelude::*;

use crate::form::Editor;
use crate::widgets::{Icon, icon};

type Part = fn(&mut Login) -> &mut String;

fn started_hidden(draft: &Draft, _: &Node) -> bool {
    draft.original().and_then(|secret| Secret::of(secret).data().get(".dockerconfigjson")).is_some_and(is_concealed)
}

pub fn logins(editor: Editor, _: &Node) -> AnyView {
    let Some(field) = editor.peek().locate("data[.dockerconfigjson]").filter(|field| !field.locked) else {
        return ().into_any();
    };
    let (text, is_hidden) = (editor.text(&field), editor.layout(&field, started_hidden));
    // A half-typed login has no place in the configuration, so the rows follow it only when it changes by other means.
    let (rows, written) = (RwSignal::new(Vec::<Login>::new()), StoredValue::new(None));
    Effect::new(move || {
        if written.read_value().as_ref() != Some(&*text.read()) {
            let found = registry::logins(&text.read());
            rows.set(found.map(|all| if all.is_empty() { vec![Login::default()] } else { all }).unwrap_or_default());
            written.set_value(None);
        }
    });
    let write = Callback::new(move |()| {
        if let Some(server) = registry::repeated(&rows.read_untracked()) {
            let why = text!("{server} has two logins. Remove one.", "{server} 有两条登录信息，请移除一条。");
            return editor.refuse(&field, why);
        }
        let configuration = registry::with_logins(&text.read_untracked(), &rows.read_untracked());
        written.set_value(Some(configuration.clone()));
        editor.enter(&field, &configuration);
    });
    let input = move |index: usize, label: String, hint: &'static str, part: Part| {
        let value = move || rows.get().get_mut(index).map(|login| part(login).clone()).unwrap_or_default();
        let enter = move |event| {
            rows.update(|rows| {
                rows.get_mut(index).into_iter().for_each(|login| *part(login) = event_target_value(&event))
            });
            write.run(());
        };
        view! {
            <label class="form-field">
                <span>{label}</span>
                <input autocomplete="off" spellcheck="false" placeholder=hint prop:value=value on:input=enter />
            </label>
        }
    };
    let row = move |index: usize| {
        let (number, remove) = (index + 1, move |_| {
            rows.update(|rows| drop(rows.remove(index)));
            write.run(());
        });
        let title = t!("Login {number}", "登录信息 {number}");
        view! {
            <div class="form-row" role="group" aria-label=title.clone()>
                <div><div class="form-grid">
                    {input(index, t!("Registry", "镜像仓库"), registry::DOCKER_HUB, |login| &mut login.server)}
                    {input(index, t!("Username", "用户名"), "", |login| &mut login.username)}
                    {input(index, t!("Password or token", "密码或令牌"), "", |login| &mut login.password)}
                </div></div>
                <div class="form-tools">
                    <button type="button" class="icon-button danger" aria-label=t!("Remove: {title}", "移除：{title}") on:click=remove>{icon(Icon::CLOSE)}</button>
                </div>
            </div>
        }
    };
    view! {
        <div class="form-list" role="group" aria-label=t!("Logins", "登录信息")>
            <div class="form-heading">{t!("Logins", "登录信息")}</div>
            <p class="hint" hidden=move || !is_hidden.get()>
                {t!(
                    "While the configuration is hidden, what you type here replaces all its logins. Reveal it to change one.",
                    "配置处于隐藏状态时，在此填写的内容会替换其中的全部登录信息。如需只修改其中一项，请先显示配置。"
                )}
            </p>
            <div class="form-items"><For each=move || 0..rows.read().len() key=|index| *index children=row /></div>
            <div class="form-adds">
                <button type="button" class="button quiet small form-add" on:click=move |_| rows.update(|rows| rows.push(Login::default()))>
                    {icon(Icon::PLUS)}{t!("Add login", "添加登录信息")}
                </button>
            </div>
        </div>
    }
    .into_any()
}
