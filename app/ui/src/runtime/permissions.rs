//! What the user may do. The questions of a whole page go out together, and again from time to time.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use kubridge_model::base::error::ErrorKind;
use kubridge_model::kube::access::{Permission, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

const REFRESH: Duration = Duration::from_secs(10);

type Check = (Permission, RwSignal<Option<Verdict>>);

thread_local! {
    static CHECKS: RefCell<Vec<Check>> = const { RefCell::new(Vec::new()) };
    static SCHEDULED: Cell<bool> = const { Cell::new(false) };
}

/// `None` until the cluster has answered.
pub fn verdict(permission: Permission) -> Signal<Option<Verdict>> {
    let answer = RwSignal::new(None);
    CHECKS.with_borrow_mut(|all| all.push((permission, answer)));
    if !SCHEDULED.replace(true) {
        set_timeout(ask_new, Duration::ZERO);
    }
    answer.into()
}

pub(crate) fn start() {
    set_interval(refresh, REFRESH);
}

pub(crate) fn refresh() {
    if !document().hidden() {
        ask(false);
    }
}

fn ask_new() {
    SCHEDULED.set(false);
    ask(true);
}

/// Each cluster gets a request of its own, so that a slow one delays no other.
fn ask(only_new: bool) {
    let mut checks = CHECKS.with_borrow_mut(|all| {
        all.retain(|(_, answer)| !answer.is_disposed());
        all.clone()
    });
    checks.retain(|(_, answer)| !only_new || answer.with_untracked(Option::is_none));
    while let Some(cluster) = checks.first().map(|(permission, _)| permission.object.cluster.clone()) {
        let (permissions, answers): (Vec<_>, Vec<_>) =
            checks.extract_if(.., |(permission, _)| permission.object.cluster == cluster).unzip();
        spawn_local(async move {
            let verdicts = kubridge_api::shell::verdicts(cluster, permissions).await;
            // The old answers stand until the user is back, so that no page drops its draft.
            if verdicts.as_ref().is_err_and(|error| error.0.kind == ErrorKind::SignedOut) {
                return;
            }
            let verdicts = verdicts.unwrap_or_else(|error| vec![Verdict::Refused(error.0.message); answers.len()]);
            for (answer, verdict) in answers.into_iter().zip(verdicts) {
                answer.try_maybe_update(|old| (old.replace(verdict.clone()) != Some(verdict), ()));
            }
        });
    }
}
