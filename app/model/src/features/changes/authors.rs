//! Putting the people of the audit log in the place of the console's own name as a tool.

use std::collections::{BTreeSet, HashMap};

use super::past::link;
use super::{Author, ChangeKind, ObjectChange};
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::kube::field_manager::{CLIENT_SIDE, CONSOLE};

/// A record is made just before its write, by another clock than the cluster's.
pub const SLACK_SECONDS: i64 = 3;

/// A successful write that the audit log holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuditedWrite {
    pub at: i64,
    pub who: String,
    pub action: String,
    pub label: Text,
    pub object: ObjectRef,
    pub kind: String,
    /// The fields that it changed.
    pub detail: String,
}

impl AuditedWrite {
    fn may_have_made(&self, change: &ObjectChange) -> bool {
        let is_creation = matches!(change.kind, ChangeKind::Created | ChangeKind::Revision(1));
        let fits = match (&change.kind, &change.author) {
            _ if is_creation != (self.action == "create") || self.action == "delete" => false,
            (ChangeKind::Scaled, _) => {
                let size = change.words.as_ref().and_then(|words| words.en.rsplit(' ').next()).unwrap_or_default();
                self.detail.split([',', ';', ' ']).any(|field| field.strip_prefix("spec.replicas=") == Some(size))
            }
            (_, Author::Tool(tool)) if tool != CONSOLE && tool != CLIENT_SIDE => false,
            (ChangeKind::Revision(2..), _) => self.detail.contains("spec.template"),
            _ => true,
        };
        fits && (self.at - change.at).abs() <= SLACK_SECONDS
    }

    fn into_change(self) -> ObjectChange {
        // An operation's id tells a reader nothing.
        let detail = self
            .detail
            .strip_prefix("operation ")
            .and_then(|rest| rest.split_once(';'))
            .map_or(&*self.detail, |(_, rest)| rest.trim());
        ObjectChange {
            words: (!detail.is_empty()).then(|| Text::verbatim(detail)),
            at: self.at,
            may_be_older: false,
            link: link(&self.object, &self.kind),
            object: self.object,
            kind: ChangeKind::Action(self.label),
            author: Author::Person(self.who),
        }
    }
}

/// A change gets a person if only one can have made it. The other records become changes of their own. The newest first.
pub fn attribute(mut changes: Vec<ObjectChange>, records: Vec<AuditedWrite>) -> Vec<ObjectChange> {
    let (mut by_object, mut used) = (HashMap::<_, Vec<_>>::new(), BTreeSet::new());
    records
        .iter()
        .enumerate()
        .for_each(|(index, record)| by_object.entry(&record.object).or_default().push((index, record)));
    for change in &mut changes {
        let own = by_object.get(&change.object).into_iter().flatten();
        let fitting: Vec<_> = own.filter(|(_, record)| record.may_have_made(change)).collect();
        let nearest = fitting
            .iter()
            .filter(|(index, _)| !used.contains(index))
            .min_by_key(|(_, record)| (record.at - change.at).abs());
        if let Some((index, record)) =
            nearest.filter(|(_, nearest)| fitting.iter().all(|(_, other)| other.who == nearest.who))
        {
            used.insert(*index);
            change.author = Author::Person(record.who.clone());
            if change.kind == ChangeKind::Edited && !record.detail.is_empty() {
                change.words = Some(Text::verbatim(&record.detail));
            }
        }
    }
    changes.extend(
        records
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !used.contains(index))
            .map(|(_, record)| record.into_change()),
    );
    changes.sort_by_key(|change| std::cmp::Reverse(change.at));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(at: i64, who: &str) -> AuditedWrite {
        let (action, detail) = ("restart".to_owned(), "spec.template.metadata.annotations".to_owned());
        AuditedWrite {
            at,
            who: who.to_owned(),
            label: Text::verbatim(&action),
            action,
            object: ObjectRef::default(),
            kind: "Deployment".to_owned(),
            detail,
        }
    }

    fn authors(tool: &str, records: Vec<AuditedWrite>) -> Vec<Author> {
        let change = ObjectChange {
            kind: ChangeKind::Revision(2),
            author: Author::Tool(tool.to_owned()),
            ..record(100, "").into_change()
        };
        attribute(vec![change], records).into_iter().map(|change| change.author).collect()
    }

    #[test]
    fn a_person_is_named_only_if_nobody_else_can_have_made_the_change() {
        let (person, tool) = (|who: &str| Author::Person(who.to_owned()), |name: &str| Author::Tool(name.to_owned()));
        assert_eq!(authors(CONSOLE, vec![record(99, "ana")]), [person("ana")]);
        assert_eq!(authors("kubectl-set", vec![record(99, "ana")]), [tool("kubectl-set"), person("ana")]);
        assert_eq!(authors(CONSOLE, vec![record(90, "ana")]), [tool(CONSOLE), person("ana")]);
        assert_eq!(
            authors(CONSOLE, vec![record(99, "ana"), record(98, "bo")]),
            [tool(CONSOLE), person("ana"), person("bo")]
        );
    }
}
