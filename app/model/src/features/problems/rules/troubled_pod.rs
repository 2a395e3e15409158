//! A pod that is not ready or whose container has failed, with all that its rules read.

use std::cell::OnceCell;
use std::rc::Rc;

use serde_json::Value;

use crate::base::text::{Label, Text};
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{EventFacts, PodFacts, PodTrouble};
use crate::features::problems::{Code, LogSource, Step};
use crate::kube::container::ContainerRef;
use crate::kube::pod::containers;
use crate::kube::views::{Container, PodSpec};

pub struct TroubledPod<'a> {
    pub context: &'a Context<'a>,
    pub row: &'a Row,
    pub facts: &'a PodFacts,
    pub trouble: &'a PodTrouble,
    spec: OnceCell<Rc<Value>>,
    events: OnceCell<Vec<EventFacts>>,
}

impl<'a> TroubledPod<'a> {
    pub fn of(context: &'a Context<'a>, row: &'a Row) -> Option<Self> {
        let facts: &PodFacts = row.facts()?;
        Some(Self {
            context,
            row,
            facts,
            trouble: facts.trouble.as_ref()?,
            spec: OnceCell::new(),
            events: OnceCell::new(),
        })
    }

    pub fn spec(&self) -> PodSpec<'_> {
        PodSpec::of(self.spec.get_or_init(|| self.context.parse(&self.trouble.spec)))
    }

    pub fn container(&self, name: &str) -> Container<'_> {
        containers(self.spec()).iter().find(|one| one.name() == name).map(|one| **one).unwrap_or_default()
    }

    /// The latest first.
    pub fn events(&self) -> &[EventFacts] {
        self.events.get_or_init(|| self.context.events(self.row))
    }

    pub fn has_lasted(&self, seconds: i64) -> bool {
        self.context.has_lasted(self.trouble.since, seconds)
    }

    pub fn diagnose(&self, code: Code, sentence: Text) -> Diagnosis {
        self.context.diagnose(code, self.row, sentence).since(self.trouble.since)
    }

    pub fn edit(&self, container: &str, field: &str, label: Label) -> Option<Step> {
        self.context.edit_container(self.row, container, field, label)
    }

    /// Where the template names an object.
    pub fn edit_reference(&self, resource: &str, name: &str) -> Option<Step> {
        let label = Label("Edit the reference", "修改引用");
        self.context.edit_template(self.row, label, |spec| Some(spec.reference(resource, name)?.field.path()))
    }

    pub fn log(&self, container: &str, previous: bool, restarts: i64) -> Option<LogSource> {
        let container = ContainerRef { pod: self.context.place(self.row), container: container.to_owned() };
        Some(LogSource { container, previous, restarts })
    }
}
