//! The steps of one review, from the first dry run to the write.

use kubridge_api::review::{commit, review_change};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::review::{Change, Proposal, Resolution, Review};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::widgets::toast;

/// The dialog's ties to whoever opened it.
#[derive(Clone, Copy)]
pub struct Caller {
    pub request: RwSignal<Option<Change>>,
    pub on_saved: Callback<ObjectRef>,
    pub on_edit: Option<Callback<Change>>,
    pub on_findings: Option<Callback<Vec<Finding>, bool>>,
    pub on_unchanged: Option<Callback<()>>,
    pub is_form: bool,
}

/// Why the server is asked.
pub enum CheckReason {
    Start,
    Again,
    Typed,
    Resolved(Resolution),
}

#[derive(Clone, Copy)]
pub struct Flow {
    caller: Caller,
    /// The last change that could be read.
    change: StoredValue<Change>,
    /// Counts the questions, so that a late answer to an old one is dropped.
    asked: StoredValue<u32>,
    /// The text that `review` is about.
    reviewed: RwSignal<String>,
    reveal: StoredValue<bool>,
    /// While closing waits for its answer, a pause in the typing must not ask over it.
    closing: StoredValue<bool>,
    pub review: RwSignal<Review>,
    pub before: RwSignal<String>,
    pub text: RwSignal<String>,
    pub hidden: RwSignal<bool>,
    pub open: RwSignal<bool>,
    pub checking: RwSignal<bool>,
    pub writing: RwSignal<bool>,
    pub error: RwSignal<Option<Error>>,
}

impl Flow {
    pub fn start(caller: Caller, change: Change) -> Self {
        let flow = Self {
            caller,
            change: StoredValue::new(change),
            asked: StoredValue::default(),
            reviewed: RwSignal::default(),
            reveal: StoredValue::default(),
            closing: StoredValue::default(),
            review: RwSignal::default(),
            before: RwSignal::default(),
            text: RwSignal::default(),
            hidden: RwSignal::default(),
            open: RwSignal::default(),
            checking: RwSignal::default(),
            writing: RwSignal::default(),
            error: RwSignal::default(),
        };
        flow.check(CheckReason::Start);
        flow
    }

    /// What would be written. A new object can be renamed in the dialog.
    pub fn object(self) -> ObjectRef {
        self.review.track();
        self.change.with_value(|change| change.object.clone())
    }

    fn is_typed_over(self) -> bool {
        self.text.with(|text| self.reviewed.with(|reviewed| text != reviewed))
    }

    /// Only what the cluster has just accepted as a dry run can be written.
    pub fn can_confirm(self) -> bool {
        !self.checking.get()
            && !self.writing.get()
            && !self.is_typed_over()
            && self.review.with(Review::can_be_confirmed)
    }

    pub fn check_typing(self) {
        if !self.closing.get_value() && untrack(|| self.is_typed_over()) {
            self.check(CheckReason::Typed);
        }
    }

    pub fn retry(self) {
        self.check(if untrack(|| self.is_typed_over()) { CheckReason::Typed } else { CheckReason::Again });
    }

    pub fn reveal(self) {
        self.reveal.set_value(true);
        self.check(CheckReason::Again);
    }

    pub fn check(self, reason: CheckReason) {
        spawn_local(async move { _ = self.ask(reason).await });
    }

    /// None if the dialog has closed, or has asked again, meanwhile.
    async fn ask(self, reason: CheckReason) -> Option<()> {
        let number = self.asked.try_get_value()? + 1;
        self.asked.set_value(number);
        self.checking.set(true);
        let (first, edited) =
            (matches!(reason, CheckReason::Start), matches!(reason, CheckReason::Typed | CheckReason::Resolved(_)));
        let text = matches!(reason, CheckReason::Typed).then(|| self.text.get_untracked());
        let resolution = if let CheckReason::Resolved(resolution) = reason { Some(resolution) } else { None };
        let proposal = Proposal {
            change: self.change.get_value(),
            text: text.clone(),
            resolution,
            reveal: self.reveal.get_value(),
            is_from_form: self.caller.is_form,
        };
        let answer = review_change(proposal).await;
        self.asked.try_get_value().filter(|&latest| latest == number)?;
        self.checking.set(false);
        match answer {
            Ok(review) if first && self.ends_at_once(&review) => return self.end(),
            // What was typed since is newer than this answer, and gets its own.
            Ok(_) if text.as_ref().is_some_and(|sent| self.text.with_untracked(|now| now != sent)) => {}
            Ok(review) => self.show(review, edited),
            Err(error) => self.error.set(Some(error.into())),
        }
        self.open.try_set(true);
        Some(())
    }

    fn ends_at_once(self, review: &Review) -> bool {
        let shown = self.caller.on_findings.is_some_and(|on_findings| on_findings.run(review.findings.clone()));
        if review.unchanged {
            self.caller.on_unchanged.map_or_else(|| toast::success(t!("No changes", "没有改动")), |told| told.run(()));
        }
        review.unchanged || (shown && review.findings.iter().any(Finding::is_error))
    }

    fn show(self, mut review: Review, edited: bool) {
        if let Some(sides) = review.sides.take() {
            self.before.set(sides.before);
            self.text.set(sides.after);
            self.hidden.set(sides.hidden);
        }
        self.reviewed.set(self.text.get_untracked());
        self.error.set(None);
        if let Some(change) = &review.change {
            self.change.set_value(change.clone());
            self.caller.on_edit.filter(|_| edited).inspect(|on_edit| on_edit.run(change.clone()));
        }
        self.review.try_set(review);
    }

    pub fn confirm(self) {
        if !untrack(|| self.can_confirm()) {
            return;
        }
        self.writing.set(true);
        let change = self.change.get_value();
        spawn_local(async move {
            match commit(change).await.map_err(Error::from) {
                Ok(object) => {
                    self.caller.on_saved.try_run(object);
                    self.end();
                }
                Err(error) => {
                    if error.kind == ErrorKind::Conflict {
                        self.ask(CheckReason::Again).await;
                    }
                    if self.review.try_with_untracked(|review| review.conflict.is_none()) == Some(true) {
                        self.error.set(Some(error));
                    }
                    self.writing.try_set(false);
                }
            }
        });
    }

    /// Hands the last keystrokes back first, and asks before dropping a text that cannot be handed back.
    pub fn close(self) {
        if self.writing.get_untracked() || self.closing.get_value() {
            return;
        }
        spawn_local(async move {
            if self.caller.on_edit.is_some() && untrack(|| self.is_typed_over()) {
                self.closing.set_value(true);
                let answered = self.ask(CheckReason::Typed).await;
                self.closing.try_set_value(false);
                if answered.is_none() {
                    return;
                }
            }
            let unreadable =
                self.review.with_untracked(|review| review.change.is_none() && !review.findings.is_empty());
            let question = t!(
                "Your last edits here could not be taken over. Close and lose them?",
                "您在此处的最后几处修改无法保留。仍要关闭并放弃它们吗？"
            );
            let loses = self.caller.on_edit.is_some() && (unreadable || untrack(|| self.is_typed_over()));
            if !loses || window().confirm_with_message(&question).unwrap_or(true) {
                self.end();
            } else {
                self.check_typing();
            }
        });
    }

    fn end(self) -> Option<()> {
        self.caller.request.try_set(None);
        None
    }
}
