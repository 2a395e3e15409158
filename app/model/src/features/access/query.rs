//! A question about RBAC, and its answer.

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::base::route::Query;
use crate::base::text::Text;
use crate::detail::Section;

pub const VERBS: &[&str] = &["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "*"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessQuery {
    pub cluster: String,
    /// `None` asks about every namespace.
    pub namespace: Option<String>,
    pub question: Question,
}

impl LiveQuery for AccessQuery {
    type Answer = Access;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    /// `resource` is spelt as for kubectl, as in `deploy` or `pods/exec`. An empty `name` stands for any.
    WhoCan {
        verb: String,
        resource: String,
        name: String,
    },
    /// A user, with the groups that the asker knows them to be in.
    User {
        name: String,
        groups: Vec<String>,
    },
    Group(String),
    Account {
        namespace: String,
        name: String,
    },
}

impl Question {
    /// `None` until the URL says enough. An account is `name`, `namespace/name`, or its user name.
    pub fn from_url(url: &Query, namespace: &str) -> Option<Self> {
        let given = |key| url.get(key).unwrap_or_default().trim().to_owned();
        let subject = given("subject");
        Some(match given("of").as_str() {
            "" if given("resource").is_empty() => return None,
            "" => {
                let verb =
                    Some(given("verb").to_lowercase()).filter(|verb| !verb.is_empty()).unwrap_or("get".to_owned());
                Self::WhoCan { verb, resource: given("resource"), name: given("name") }
            }
            _ if subject.is_empty() => return None,
            "group" => Self::Group(subject),
            "account" => {
                let subject = subject.trim_start_matches("system:serviceaccount:");
                let (namespace, name) = subject.split_once(['/', ':']).unwrap_or((namespace, subject));
                Self::Account { namespace: namespace.to_owned(), name: name.to_owned() }
            }
            _ => {
                let groups = given("groups");
                let groups = groups.split([',', '，']).map(str::trim).filter(|group| !group.is_empty());
                Self::User { name: subject, groups: groups.map(str::to_owned).collect() }
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub grants: Section,
    /// What could not be read, or how the question was understood.
    pub warnings: Vec<Text>,
}
