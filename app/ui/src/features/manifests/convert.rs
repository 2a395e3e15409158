//! The offer to convert a text whose API version the cluster does not serve.

use kubridge_model::features::manifests::Conversion;
use leptos::prelude::*;

use super::import::Import;
use crate::widgets::editor::DiffEditor;
use crate::widgets::{Dialog, Notice, dialog};

pub(super) fn dialog(import: Import, Conversion { version, text }: Conversion) -> AnyView {
    let (before, after) = (Signal::stored(import.planned.get_value()), RwSignal::new(text));
    let close = Callback::new(move |()| import.conversion.set(None));
    let accept = move |_| {
        import.text.set(after.get_untracked());
        close.run(());
        import.plan(false);
    };
    let cluster = import.cluster.get();
    let words = t!(
        "Cluster {cluster} does not serve the API version of some documents. Here they are in {version}. You still see a preview before anything is saved.",
        "集群 {cluster} 不提供部分文档所用的 API 版本，以下是转换为 {version} 后的内容。保存之前仍会先显示预览。"
    );
    let (title, label) = (t!("Convert to {version}", "转换为 {version}"), t!("Converted YAML", "转换后的 YAML"));
    view! {
        <Dialog title=title class="full review" on_close=close>
            <div class="dialog-body">
                <Notice>{words}</Notice>
                <p class="review-sides" aria-hidden="true">
                    <span>{t!("Your text", "您的文本")}</span>
                    <span>{t!("Converted", "转换后")}</span>
                </p>
                <DiffEditor before=before after=after label=label read_only=true />
            </div>
            <footer>
                {dialog::cancel_button(close)}
                <button type="button" class="button primary" on:click=accept>{t!("Convert", "转换")}</button>
            </footer>
        </Dialog>
    }
    .into_any()
}
