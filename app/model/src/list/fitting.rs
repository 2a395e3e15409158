//! What a table gives up, and in which order, until it fits its width.

use super::ListQuery;
use super::columns::{Choice, Content, STATES};
use super::row::Column;

/// The id of a column of sentences. It wraps, and tells more than the name.
const PROSE: &str = "message";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Hides the column at this place.
    Hide(usize),
    /// Lets long names wrap.
    WrapNames,
    /// Hides the rows' buttons.
    HideActions,
    /// Lets whatever is left wrap.
    WrapAll,
}

/// The first to go comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    OnlyCluster,
    OnlyNamespace,
    Detail,
    WrapNames,
    Count,
    HideActions,
    Place,
    Vital,
    Asked,
    WrapAll,
}

/// The name and the state always stay. Of equals, the column on the right goes first.
pub fn steps(shown: &[(Content, Column)], query: &ListQuery, choice: &Choice) -> Vec<Step> {
    let cells = || shown.iter().filter(|(content, _)| matches!(content, Content::Cell(_))).map(|(_, one)| &*one.id);
    let state = cells().find(|id| STATES.contains(id)).or(cells().next());
    let is_event = cells().any(|id| id == "last-seen") && cells().any(|id| id == PROSE);
    let priority = |(content, Column { id, .. }): &(Content, Column)| {
        let is_asked = choice.adds(id) || query.sort.trim_start_matches('-') == id || query.having.as_ref() == Some(id);
        Some(match (content, id.as_str()) {
            (Content::Name, _) if !is_event => return None,
            (_, id) if Some(id) == state || (is_event && id == PROSE) => return None,
            _ if is_asked => Priority::Asked,
            (Content::Cluster, _) if query.clusters.len() == 1 => Priority::OnlyCluster,
            (Content::Namespace, _) if query.namespaces.len() == 1 => Priority::OnlyNamespace,
            (Content::Cluster | Content::Namespace, _) => Priority::Place,
            (Content::Age, _) if !is_event => Priority::Vital,
            (_, "restarts" | "last-seen" | "object") => Priority::Vital,
            (_, id) if STATES.contains(&id) || id == "count" => Priority::Count,
            _ => Priority::Detail,
        })
    };
    let columns = shown.iter().enumerate().rev().filter_map(|(at, column)| Some((priority(column)?, Step::Hide(at))));
    let mut steps = vec![
        (Priority::WrapNames, Step::WrapNames),
        (Priority::HideActions, Step::HideActions),
        (Priority::WrapAll, Step::WrapAll),
    ];
    columns.for_each(|step| steps.insert(steps.partition_point(|(priority, _)| *priority <= step.0), step));
    steps.into_iter().map(|(_, step)| step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::{self, ColumnSpec};
    use crate::list::Page;
    use crate::list::columns::offered;

    fn order(query: &ListQuery, choice: &str) -> String {
        let columns = kinds::kind(&query.resource).table.unwrap().columns.iter().map(ColumnSpec::column).collect();
        let (mut shown, choice) =
            (offered(&Page { columns, namespaced: true, ..Page::default() }, None, false), Choice::parse(choice));
        shown.retain(|(_, column)| choice.shows(column));
        let word = |step| if let Step::Hide(at) = step { shown[at].1.id.clone() } else { format!("{step:?}") };
        steps(&shown, query, &choice).into_iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_only_cluster_goes_first_and_the_name_and_status_never() {
        let pods = ListQuery::of("pods", "prod", None);
        assert_eq!(order(&pods, ""), "cluster node ip WrapNames ready HideActions namespace age restarts WrapAll");
        let wide = ListQuery { clusters: vec!["a".into(), "b".into()], namespaces: vec!["shop".into()], ..pods };
        assert_eq!(order(&wide, ""), "namespace node ip WrapNames ready HideActions cluster age restarts WrapAll");
    }

    #[test]
    fn what_the_user_turned_on_or_sorts_by_goes_last() {
        let pods = ListQuery { sort: "-ip".into(), ..ListQuery::of("pods", "prod", None) };
        assert!(order(&pods, "+images").ends_with("restarts images ip WrapAll"));
    }

    #[test]
    fn an_event_keeps_its_message_rather_than_its_name() {
        let events = ListQuery::of("events", "prod", None);
        assert_eq!(
            order(&events, ""),
            "cluster age name WrapNames count HideActions namespace last-seen object WrapAll"
        );
    }
}
