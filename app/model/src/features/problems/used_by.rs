//! What uses a ConfigMap, a Secret, a volume claim or a service account.

use std::collections::{BTreeMap, BTreeSet};

use super::context::{Context, Row};
use super::facts::{PodFacts, PodSpecFacts, RouteFacts, WorkloadFacts};
use super::{Reader, Readers};
use crate::base::natural::Natural;
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::cache::analysis::{Analysis, Gap, Outcome, Scope};
use crate::cache::snapshot::Snapshot;
use crate::detail::Section;
use crate::kube::references::ReferenceField;
use crate::kube::resources::{
    CONFIG_MAPS, DAEMON_SETS, DEPLOYMENTS, GATEWAYS, INGRESSES, PODS, SECRETS, SERVICE_ACCOUNTS, STATEFUL_SETS,
    VOLUME_CLAIMS, WORKLOADS,
};
use crate::list::row::Cell;
use crate::text;

pub const RESOURCES: [&str; 4] = [CONFIG_MAPS, SECRETS, VOLUME_CLAIMS, SERVICE_ACCOUNTS];
const SHOWN_ROWS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UsedBy {
    pub scope: Scope,
    pub resource: String,
    pub name: String,
}

/// A workload, a pod that has none, or a route.
#[derive(Clone, PartialEq)]
pub struct User {
    target: Target,
    link: Cell,
    ways: BTreeSet<Text>,
    pods: i64,
}

const VOLUME: Label = Label("Volume", "数据卷");
const VARIABLES: Label = Label("Variables", "环境变量");

impl UsedBy {
    fn ways(&self, spec: &PodSpecFacts) -> Vec<Label> {
        let own = spec.references.iter().filter(|one| one.resource == self.resource && *one.name == self.name);
        let ways = own.map(|one| match one.field {
            ReferenceField::Account => Label("Service account", "服务账号"),
            ReferenceField::PullSecret(_) => Label("Pull secret", "镜像拉取密文"),
            ReferenceField::Volume(_) | ReferenceField::ResourceClaim(_) => VOLUME,
            ReferenceField::Variable(..) | ReferenceField::Variables(..) => VARIABLES,
        });
        ways.collect()
    }
}

impl Analysis for UsedBy {
    type Memo = ();
    type Part = Vec<User>;
    type Report = Self::Part;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Self::Part {
        let (context, mut users) = (Context::new(snapshot, namespace), BTreeMap::<_, User>::new());
        let mut add = |row: &Row, ways: Vec<Label>, pods: i64| {
            if !ways.is_empty() {
                let top = context.top(row);
                let new =
                    || User { target: context.target(&top), link: context.link(&top), ways: BTreeSet::new(), pods: 0 };
                let user = users.entry((Natural(top.name.clone()), top.resource.clone())).or_insert_with(new);
                user.pods += pods;
                user.ways.extend(ways.into_iter().map(Text::from));
            }
        };
        for (row, pod) in context.each(PODS).with::<PodFacts>() {
            add(row, self.ways(&pod.spec), i64::from(!pod.finished));
        }
        for rows in WORKLOADS.map(|resource| context.each(resource)) {
            rows.with::<WorkloadFacts>().for_each(|(row, workload)| add(row, self.ways(&workload.spec), 0));
        }
        for rows in [INGRESSES, GATEWAYS].iter().filter(|_| self.resource == SECRETS).map(|one| context.each(one)) {
            for (row, route) in rows.with::<RouteFacts>() {
                let own = route.needs.iter().filter(|need| need.resource == SECRETS && need.name == self.name);
                let here = own.filter(|need| need.namespace.is_empty() || need.namespace == namespace);
                add(row, here.map(|_| Label("TLS certificate", "TLS 证书")).collect(), 0);
            }
        }
        users.into_values().collect()
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.iter().flat_map(|part| part.iter()).cloned().collect()
    }
}

pub fn section(outcome: &Outcome<Vec<User>>) -> Section {
    let more = outcome.report.len().saturating_sub(SHOWN_ROWS);
    let note = match Gap::note(&outcome.gaps) {
        Some(note) => Some(note),
        None if more > 0 => Some(text!("And {more} more.", "另有 {more} 项。")),
        None => outcome.report.is_empty().then(|| {
            text!(
                "No pod, workload or route of this namespace names it. A program may still read it through the API.",
                "此名称空间中没有容器组、工作负载或路由引用它。程序仍可能通过 API 读取它。"
            )
        }),
    };
    let head = [Label("Object", "对象"), Label("As", "用途"), Label("Pods", "容器组数")];
    let row = |user: User| vec![user.link, Cell::words(Text::list(user.ways)), Cell::Number(user.pods)];
    let rows = outcome.report.iter().take(SHOWN_ROWS).cloned().map(row).collect();
    Section { note, ..Section::table(Label("Used by", "使用者"), &head, rows) }
}

pub fn readers(outcome: &Outcome<Vec<User>>) -> Readers {
    let reader = |user: &User| {
        let (as_variables, as_files) = (user.ways.contains(&VARIABLES.into()), user.ways.contains(&VOLUME.into()));
        let can_restart = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS].contains(&&*user.target.object.resource);
        (as_variables || as_files).then(|| Reader {
            target: user.target.clone(),
            link: user.link.clone(),
            as_variables,
            can_restart,
        })
    };
    Readers { workloads: outcome.report.iter().filter_map(reader).collect(), note: Gap::note(&outcome.gaps) }
}
