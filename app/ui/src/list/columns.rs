//! Which columns a list shows. This browser remembers the choice, for each resource.

use kubridge_model::list::ListQuery;
use kubridge_model::list::columns::{Choice, Content};
use kubridge_model::list::row::Column;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::preferences;
use crate::widgets::deferred::Deferred;
use crate::widgets::{Dialog, Icon, dialog, icon};

const COLUMNS: Icon = Icon("M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10");

pub static COLUMNS_DIALOG: Deferred<fn(Columns)> = Deferred::empty();

#[derive(Clone, Copy)]
pub struct Columns {
    pub shown: Memo<Vec<(Content, Column)>>,
    offered: Memo<Vec<(Content, Column)>>,
    pub(super) choice: RwSignal<Choice>,
    preference: StoredValue<String>,
}

impl Columns {
    pub(super) fn new(query: &ListQuery, offered: Memo<Vec<(Content, Column)>>) -> Self {
        let preference = match &query.having {
            Some(column) => format!("columns.{}/{column}", query.resource),
            None => format!("columns.{}", query.resource),
        };
        let choice = RwSignal::new(Choice::parse(&preferences::get(&preference).unwrap_or_default()));
        let shown = Memo::new(move |_| {
            let (mut all, choice) = (offered.get(), choice.get());
            all.retain(|(_, column)| choice.shows(column));
            all
        });
        Self { shown, offered, choice, preference: StoredValue::new(preference) }
    }

    /// Whether any of these would show, if the list had them.
    pub(super) fn wants_any(self, ids: &[&str]) -> bool {
        self.choice.with(|choice| ids.iter().any(|id| !choice.hides(id)))
    }

    pub(super) fn button(self) -> AnyView {
        let (label, ask) = (t!("Choose columns", "选择列"), move |_| COLUMNS_DIALOG.run(move |open| open(self)));
        view! {
            <button type="button" class="icon-button" aria-haspopup="dialog" aria-label=label.clone() title=label on:click=ask>
                {icon(COLUMNS)}
            </button>
        }
        .into_any()
    }

    /// Called through [`COLUMNS_DIALOG`]. The dialog can outlive its list, as when a page's object is replaced.
    pub fn open_dialog(self) {
        dialog::open(move |close| {
            let offered = move || self.offered.try_get().unwrap_or_default();
            view! {
                <Dialog title=t!("Columns", "显示的列") on_close=close class="column-choice">
                    <div class="dialog-body">
                        <ul><For each=offered key=|(_, column)| column.id.clone() children=move |(content, column)| self.checkbox(content, column) /></ul>
                        <p class="hint">{t!("This browser remembers the choice for this kind.", "此浏览器会为该类型记住您的选择。")}</p>
                    </div>
                    <footer>
                        <button type="button" class="button" on:click=move |_| self.change(|choice| *choice = Choice::default())>{t!("Restore defaults", "恢复默认")}</button>
                        {dialog::done_button(close)}
                    </footer>
                </Dialog>
            }
            .into_any()
        });
    }

    fn checkbox(self, content: Content, column: Column) -> AnyView {
        let (title, own) = (column.title.localize(), column.clone());
        let shown = move || self.choice.try_with(|choice| choice.shows(&own)).unwrap_or_default();
        let toggle = move |event| self.change(|choice| choice.set(&column, event_target_checked(&event)));
        view! {
            <li><label class="check"><input type="checkbox" prop:checked=shown disabled={content == Content::Name} on:change=toggle />{title}</label></li>
        }
        .into_any()
    }

    fn change(self, edit: impl FnOnce(&mut Choice)) {
        self.choice.try_update(|choice| {
            // Another tab may have changed it since this list opened.
            if let Some(stored) = preferences::get(&self.preference.read_value()) {
                *choice = Choice::parse(&stored);
            }
            edit(choice);
            preferences::set(&self.preference.read_value(), &choice.to_string());
        });
    }
}
