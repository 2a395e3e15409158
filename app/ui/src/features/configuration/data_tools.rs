//! Adding keys from files, and from the text of a `.env` file.

use kubridge_model::base::text::Text;
use kubridge_model::features::configuration::data::put_all;
use kubridge_model::features::configuration::env_file;
use kubridge_model::form::Node;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::form::Editor;
use crate::runtime::language::Localize;
use crate::widgets::files::{bytes_of, chosen};
use crate::widgets::{Icon, icon};

pub fn data_tools(editor: Editor, _: &Node) -> AnyView {
    let (is_pasting, pasted, outcome) = (RwSignal::new(false), RwSignal::new(String::new()), RwSignal::new(None));
    let put = move |pairs: Result<Vec<(String, Vec<u8>)>, Text>| {
        let result = editor.change(|draft| put_all(draft, &pairs?));
        let is_done = matches!(result, Some(Ok(_)));
        outcome.try_set(result);
        is_done
    };
    let add_files = move |event| {
        let files = chosen(&event);
        spawn_local(async move {
            let read = async |file: &web_sys::File| Ok((file.name(), bytes_of(file).await?));
            put(futures::future::try_join_all(files.iter().map(read)).await);
        });
    };
    let add_pasted = move |_| {
        let pairs = env_file::parse(&pasted.read_untracked());
        if put(pairs.map(|pairs| pairs.into_iter().map(|(key, value)| (key, value.into_bytes())).collect())) {
            pasted.set(String::new());
            is_pasting.set(false);
        }
    };
    let paste_box = move || {
        is_pasting.get().then(|| {
            let area = NodeRef::<leptos::html::Textarea>::new();
            Effect::new(move || drop(area.get().map(|area| area.focus())));
            view! {
                <textarea node_ref=area rows="5" spellcheck="false" aria-label=t!(".env text", ".env 文本") placeholder="KEY=value" bind:value=pasted></textarea>
                <div><button type="button" class="button" on:click=add_pasted>{t!("Add these keys", "添加这些键")}</button></div>
            }
        })
    };
    let told = move || {
        Some(match outcome.get()? {
            Ok(words) => view! { <p class="hint" role="status">{words.localize()}</p> }.into_any(),
            Err(why) => view! { <p class="form-error" role="alert">{why.localize()}</p> }.into_any(),
        })
    };
    view! {
        <div class="form-data-tools" hidden=editor.peek().original().is_some_and(|object| object["immutable"] == true)>
            <div class="form-adds">
                <label class="button quiet small form-add file-button">
                    {icon(Icon::FOLDER)}{t!("Add files", "添加文件")}<input type="file" multiple on:change=add_files />
                </label>
                <button
                    type="button"
                    class="button quiet small form-add"
                    aria-expanded=move || is_pasting.get().to_string()
                    on:click=move |_| is_pasting.update(|shown| *shown = !*shown)
                >
                    {icon(Icon::COPY)}{t!("Paste .env", "粘贴 .env")}
                </button>
            </div>
            {paste_box}
            {told}
        </div>
    }
    .into_any()
}
