//! The ports of a pod or a Service, each with Test and Forward.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::ports::{PortRef, Ports};
use kubridge_model::kube::resources::PODS;
use kubridge_model::list::row::Cell;
use leptos::prelude::*;

use super::{forwards, port_test};
use crate::detail::Subject;
use crate::runtime::language::Localize;
use crate::widgets::deferred::Deferred;
use crate::widgets::{Card, GuardedButton, cell_view};

/// A problem on the home page can offer it.
pub static TEST_DIALOG: Deferred<fn(ObjectRef, Option<u16>)> = Deferred::empty();

pub fn panel(Subject { target, object }: Subject) -> AnyView {
    let (place, resource) = (target.object.clone(), target.object.resource.clone());
    let ports = Memo::new(move |_| Ports::of(&resource, &object.get()));
    let table = move || {
        let Ports { head, rows } = ports.get();
        if rows.is_empty() {
            return view! { <p class="section-note">{t!("It declares no ports.", "它没有声明端口。")}</p> }.into_any();
        }
        let rows = untrack(|| rows.iter().map(|(port, cells)| row(&place, *port, cells)).collect_view());
        view! {
            <div class="table-scroll" tabindex="0">
                <table class="table" aria-label=t!("Ports", "端口")>
                    <thead><tr>{head.iter().map(|words| view! { <th>{words.localize()}</th> }).collect_view()}<td></td></tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
        .into_any()
    };
    // A container may listen on a port that it does not declare.
    let other = (target.object.resource == PODS).then(|| {
        view! { <div class="row"><span class="muted">{t!("Another port", "其他端口")}</span>{buttons(&target.object, None)}</div> }
    });
    view! {
        <div class="sections ports">
            <Card title=t!("Ports", "端口") header_end=other.into_any()>{table}{forwards::of_object(target.object)}</Card>
        </div>
    }
    .into_any()
}

fn row(place: &ObjectRef, port: Option<u16>, cells: &[Cell]) -> AnyView {
    let end = match port {
        Some(_) => buttons(place, port),
        None => view! { <span class="hint">{t!("Only TCP can be reached", "只能连接 TCP 端口")}</span> }.into_any(),
    };
    let cells = cells.iter().map(|cell| view! { <td>{cell_view(cell, place)}</td> }).collect_view();
    view! { <tr>{cells}<td><div class="row port-actions">{end}</div></td></tr> }.into_any()
}

fn buttons(place: &ObjectRef, port: Option<u16>) -> AnyView {
    (
        button(place, port, t!("Test", "测试"), port_test::open),
        button(place, port, t!("Forward", "转发"), forwards::open),
    )
        .into_any()
}

pub fn test_button(place: &ObjectRef, port: u16) -> AnyView {
    button(place, Some(port), t!("Test the port", "测试端口"), |place, port| {
        TEST_DIALOG.run(move |open| open(place, port))
    })
}

fn button(place: &ObjectRef, port: Option<u16>, words: String, open: fn(ObjectRef, Option<u16>)) -> AnyView {
    let (needs, place) = (PortRef::rights(place), place.clone());
    let press = Callback::new(move |()| open(place.clone(), port));
    view! { <GuardedButton needs on_press=press class="button small">{words}</GuardedButton> }.into_any()
}
