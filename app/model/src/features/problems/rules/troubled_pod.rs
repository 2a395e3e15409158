//! A pod that is not ready or whose container has failed, with all that its rules read.

use std::cell::OnceCell;
use std::rc::Rc;

use serde_json::Value;

use crate::base::text::{Label, Text};
use crate::features::devices::facts::DeviceFacts;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{EventFacts, PodFacts, PodTrouble, Scheduling};
use crate::features::problems::remedy::Remedy;
use crate::features::problems::{Code, LogSource};
use crate::kube::container::ContainerRef;
use crate::kube::dra::CLASSES;
use crate::kube::pod::containers;
use crate::kube::requests::is_extended;
use crate::kube::views::{Container, PodSpec};

pub struct TroubledPod<'a> {
    pub context: &'a Context<'a>,
    pub row: &'a Row,
    pub facts: &'a PodFacts,
    pub trouble: &'a PodTrouble,
    spec: OnceCell<Rc<Value>>,
    events: OnceCell<Vec<EventFacts>>,
}

/// An extended resource that a DeviceClass stands for.
pub struct ClassRequest<'a> {
    pub resource: &'a str,
    pub class: String,
    pub count: i64,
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

    pub fn is_refused(&self) -> bool {
        matches!(self.trouble.scheduling, Scheduling::Refused(_)) && !self.row.is_deleting()
    }

    pub fn class_requests(&self) -> Vec<ClassRequest<'a>> {
        let class_of = |resource: &str| {
            if let Some(class) = resource.strip_prefix("deviceclass.resource.kubernetes.io/") {
                return Some(class.to_owned());
            }
            let classes = is_extended(resource).then(|| self.context.snapshot.peek(CLASSES, None))??;
            let (row, _) = classes
                .with()
                .find(|(_, one)| matches!(one, DeviceFacts::Class { extended, .. } if extended == resource))?;
            Some(row.name.to_string())
        };
        let request = |(resource, amount): &'a (Box<str>, i128)| {
            let count = i64::try_from(amount / 1000).ok().filter(|count| *count > 0)?;
            Some(ClassRequest { class: class_of(resource)?, resource, count })
        };
        self.facts.spec.requests.iter().filter_map(request).collect()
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

    pub fn edit(&self, container: &str, field: &str, label: Label) -> Option<Remedy> {
        self.context.edit_container(self.row, container, field, label)
    }

    /// Where the template names an object.
    pub fn edit_reference(&self, resource: &str, name: &str) -> Option<Remedy> {
        let label = Label("Edit the reference", "修改引用");
        self.context.edit_template(self.row, label, |spec| Some(spec.reference(resource, name)?.field.path()))
    }

    pub fn log(&self, container: &str, previous: bool, restarts: i64) -> Option<Box<LogSource>> {
        let container = ContainerRef { pod: self.context.place(self.row), container: container.to_owned() };
        Some(Box::new(LogSource { container, previous, restarts }))
    }
}
