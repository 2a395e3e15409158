//! The rows of a list. A row keeps its elements while its cells change, so the focus is never lost.

use std::time::Duration;

use kubridge_model::base::resource::Target;
use kubridge_model::kube::health::Health;
use kubridge_model::list::DEFAULT_PAGE_SIZE;
use kubridge_model::list::columns::Content;
use kubridge_model::list::row::{Cell, Column, Row};
use leptos::prelude::*;

use super::fitting::{self, cell_style};
use super::state::List;
use crate::actions::ActionButtons;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Age, Icon, Pager, cell_view, icon, log_link};

const PAGE_SIZES: [usize; 4] = [20, DEFAULT_PAGE_SIZE, 100, 200];

#[component]
pub fn Table(list: List, title: Signal<String>) -> impl IntoView {
    let targets = Memo::new(move |_| list.targets());
    let all_selected =
        move || list.selection.with(|selection| targets.get().iter().all(|target| selection.contains(target)));
    let frame = NodeRef::new();
    let left_out = fitting::fit(list, frame);
    // The rows' buttons take as long to make as all the rest, so they follow the first frame.
    let painted = RwSignal::new(false);
    request_animation_frame(move || set_timeout(move || _ = painted.try_set(true), Duration::ZERO));
    view! {
        <div class="table-scroll" node_ref=frame>
            <table class="table list-table" data-resource=list.resource() aria-label=title>
                <thead>
                    <tr>
                        <th class="select">
                            <input
                                type="checkbox"
                                aria-label=t!("Select all on this page", "选择本页全部")
                                prop:checked=all_selected
                                on:change=move |event| select(list, &targets.get_untracked(), event_target_checked(&event))
                            />
                        </th>
                        {move || list.columns.shown.get().into_iter().enumerate().map(|(at, (content, column))| heading(list, at, content, column)).collect_view()}
                        <th class="actions"><span class="visually-hidden">{t!("Actions", "操作")}</span></th>
                    </tr>
                </thead>
                <tbody><For each=move || targets.get() key=Target::clone children=move |target| line(list, target, painted) /></tbody>
            </table>
        </div>
        <Footer list=list left_out=left_out />
    }
}

fn select(list: List, targets: &[Target], selected: bool) {
    list.selection.update(|selection| {
        selection.retain(|target| !targets.contains(target));
        selection.extend(targets.iter().filter(|_| selected).cloned());
    });
}

/// Presses go round: ascending, descending, and back to unhealthy first.
fn heading(list: List, at: usize, content: Content, Column { id, title, .. }: Column) -> AnyView {
    // Only the rows on screen are measured, so there is nothing to sort the others by.
    if matches!(content, Content::Usage(..)) {
        return view! { <th scope="col" style=cell_style(at)>{title.localize()}</th> }.into_any();
    }
    let state = Memo::new(move |_| match list.query.with(|query| query.sort.clone()) {
        sort if sort == id => (Some("ascending"), format!("-{id}")),
        sort if sort.strip_prefix('-') == Some(&id) => (Some("descending"), String::new()),
        _ => (None, id.clone()),
    });
    let press = move |_| router::update_query(|query| query.with("sort", &state.get_untracked().1).with("page", ""));
    view! {
        <th scope="col" style=cell_style(at) aria-sort=move || state.get().0>
            <button type="button" on:click=press>{title.localize()}{icon(Icon::CHEVRON_DOWN)}</button>
        </th>
    }
    .into_any()
}

fn line(list: List, target: Target, painted: RwSignal<bool>) -> AnyView {
    let (object, name) = (target.object.clone(), target.object.name.clone());
    let key = StoredValue::new(target);
    // A row that has left the page keeps its last value for the moment until its elements go.
    let row = Memo::new(move |last: Option<&Option<Row>>| {
        let Target { object, uid } = &*key.read_value();
        let same = |row: &&Row| {
            (&row.uid, &row.name, &row.cluster, &row.namespace)
                == (uid, &object.name, &object.cluster, &object.namespace)
        };
        list.page().rows.iter().find(same).cloned().or_else(|| last.cloned().flatten())
    });
    let shown = list.columns.shown;
    let places = move || {
        let object = &key.read_value().object;
        let place = |(at, (content, _)): (usize, &(Content, Column))| {
            let words = match content {
                Content::Cluster => untrack(|| crate::runtime::console::cluster_name(&object.cluster)),
                Content::Namespace => object.namespace.clone().unwrap_or_default(),
                _ => return None,
            };
            Some(
                view! { <td class="muted" style=cell_style(at)><span class="cell-text place" title=words.clone()>{words.clone()}</span></td> },
            )
        };
        shown.with(|shown| shown.iter().enumerate().filter_map(place).collect_view())
    };
    let cells = move || {
        let Row { cells, created, .. } = row.get()?;
        let cell = |(at, (content, column)): (usize, &(Content, Column))| {
            let value = match *content {
                Content::Cluster | Content::Namespace | Content::Name => return None,
                Content::Cell(at) => cell_view(cells.get(at).unwrap_or(&Cell::Empty), &key.read_value().object),
                Content::Usage(measure, whole) => {
                    let whole = if let Some(Cell::Number(whole)) = whole.and_then(|at| cells.get(at)) {
                        Some(*whole)
                    } else {
                        None
                    };
                    list.usage.get_value()?.cell(key.get_value(), measure, whole)
                }
                Content::Age => view! { <Age time=created.clone() /> }.into_any(),
            };
            Some(view! { <td data-column=column.id.clone() style=cell_style(at)>{value}</td> })
        };
        Some(shown.with(|shown| shown.iter().enumerate().filter_map(cell).collect_view()))
    };
    let deleting =
        move || row.get()?.deleting.then(|| view! { <span class="badge warning">{t!("Deleting", "删除中")}</span> });
    let problem = Memo::new(move |_| row.with(|row| Some((row.as_ref()?.health, row.as_ref()?.problem.clone()?))));
    let mark = move || {
        let (health, sentence) = problem.get()?;
        let (words, shape) = (
            format!("{}: {}", health.label().localize(), sentence.localize()),
            if health == Health::Failing { Icon::CROSS } else { Icon::WARNING },
        );
        Some(
            view! { <span class="row-problem" class:failing=health == Health::Failing role="img" aria-label=words.clone() title=words>{icon(shape)}</span> },
        )
    };
    let selected = move || list.selection.with(|selection| selection.contains(&key.read_value()));
    let name_style =
        move || shown.with(|shown| shown.iter().position(|(content, _)| *content == Content::Name).map(cell_style));
    let (actions, letters) = (list.kind.row_actions, format!("--letters:{}", name.len()));
    let buttons = move || match painted.get() {
        true => untrack(|| view! { <ActionButtons target=key.get_value() actions compact=true /> }.into_any()),
        false => view! { <div class="buttons-to-come" style=format!("--buttons:{}", actions.len())></div> }.into_any(),
    };
    view! {
        <tr class:selected=selected>
            <td class="select">
                <input
                    type="checkbox"
                    aria-label=t!("Select {name}", "选择 {name}")
                    prop:checked=selected
                    on:change=move |event| select(list, &[key.get_value()], event_target_checked(&event))
                />
            </td>
            {places}
            <td style=name_style><div class="name-cell" style=letters><a class="name" href=router::detail_href(&object)>{name.clone()}</a>{mark}{deleting}</div></td>
            {cells}
            <td class="actions"><div>{log_link(&object)}{buttons}</div></td>
        </tr>
    }
    .into_any()
}

#[component]
fn Footer(list: List, left_out: Signal<usize>) -> impl IntoView {
    let mode = router::parameter(fitting::PARAMETER);
    let shows_all = move || mode.get() == fitting::ALL;
    let switch = move |_| {
        router::update_query(|query| query.with(fitting::PARAMETER, if untrack(shows_all) { "" } else { fitting::ALL }))
    };
    let words = move || match left_out.get() {
        _ if shows_all() => t!("Fit the columns", "按宽度显示列"),
        1 => t!("Show 1 more column", "显示另外 1 列"),
        count => t!("Show {count} more columns", "显示另外 {count} 列"),
    };
    let size = Signal::derive(move || list.query.with(|query| query.page_size()));
    let resize = |event| router::update_query(|query| query.with("size", &event_target_value(&event)).with("page", ""));
    let turn = router::page_setter("page");
    let odd_size = Some(size.get_untracked()).filter(|size| !PAGE_SIZES.contains(size));
    let sizes = odd_size.into_iter().chain(PAGE_SIZES).map(|one| {
        view! { <option value=one.to_string() prop:selected=move || size.get() == one>{t!("{one} a page", "每页 {one} 项")}</option> }
    });
    view! {
        <div class="list-footer">
            <select aria-label=t!("Page size", "每页条数") on:change=resize>{sizes.collect_view()}</select>
            <button type="button" class="button quiet small" hidden=move || left_out.get() == 0 && !shows_all() on:click=switch>{words}</button>
            <Pager page=Signal::derive(move || list.page().page) size=size total=Signal::derive(move || list.page().total) on_turn=turn />
        </div>
    }
}
