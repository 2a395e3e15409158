//! The buttons that lead from a problem to its remedy.

use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::base::route::{ObjectPage, Query, Route};
use kubridge_model::features::problems::{LogSource, Step};
use kubridge_model::kinds::Action;
use leptos::prelude::*;

use super::log::may_read;
use crate::actions;
use crate::features::network::ports;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{GuardedButton, Icon, icon};

/// A workload's own page has the buttons of its rollout already.
pub fn steps(steps: Memo<Vec<Step>>, log: Memo<Option<LogSource>>, here: Option<ObjectRef>) -> AnyView {
    let allowed = may_read(log);
    let log_link = move || {
        let LogSource { container, previous, restarts } = log.get().filter(|_| allowed.get())?;
        let query = Query::default()
            .with("container", &container.container)
            .with("previous", if previous { "true" } else { "" });
        // Between two runs the kubelet still files the last as the current one.
        let words =
            if previous || restarts > 0 { t!("Previous log", "上一次运行的日志") } else { t!("Log", "日志") };
        Some(
            view! { <a class="button small" target="_blank" href=router::page_href(&container.pod, ObjectPage::Logs, query)>{words}</a> },
        )
    };
    let buttons = move || {
        let all = steps.get();
        untrack(|| all.into_iter().filter_map(|step| button(step, here.as_ref())).collect_view())
    };
    view! { <div class="row">{log_link}{buttons}</div> }.into_any()
}

fn button(step: Step, here: Option<&ObjectRef>) -> Option<AnyView> {
    let is_on_rollout =
        here.is_some_and(|here| kubridge_model::features::rollouts::WorkloadKind::of(&here.resource).is_some());
    let (action, target, shape, words, href) = match step {
        Step::RollBack(_) | Step::Replace(_) if is_on_rollout => return None,
        Step::RollBack(object) => {
            let href = router::href(&Route::detail(&object), Query::default().with("rollback", "true"));
            (
                Action::SetImages,
                Target { object, uid: String::new() },
                Icon::RESTART,
                t!("Roll back", "回滚"),
                Some(href),
            )
        }
        Step::Replace(pod) => {
            let name = &pod.object.name;
            (Action::Delete, pod.clone(), Icon::RESTART, t!("Replace pod {name}", "重建容器组 {name}"), None)
        }
        Step::Restart(workload) => (Action::Restart, workload, Icon::RESTART, t!("Restart them", "重启它们"), None),
        Step::TestPort(service, port) => return Some(ports::test_button(&service, port)),
        Step::Edit { target, field, label } if !field.starts_with("metadata.") => {
            let href = router::href(
                &Route::Object(target.object.clone(), ObjectPage::Edit),
                Query::default().with("field", &field),
            );
            (Action::Edit, target, Icon::PENCIL, label.localize(), Some(href))
        }
        Step::Edit { target, label, .. } => (Action::Yaml, target, Icon::PENCIL, label.localize(), None),
    };
    let needs = actions::rights(action, &target);
    let press = Callback::new(move |()| match &href {
        Some(href) => router::go(href),
        None => actions::open(action, vec![target.clone()], None),
    });
    Some(
        view! { <GuardedButton needs=needs on_press=press class="button small">{icon(shape)}{words}</GuardedButton> }
            .into_any(),
    )
}
