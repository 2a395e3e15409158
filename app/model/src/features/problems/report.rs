//! The analysis that runs every rule, and what it makes of their diagnoses.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use arcstr::ArcStr;

use super::age::Ages;
use super::context::{Context, Row};
use super::diagnosis::Diagnosis;
use super::folding::{fold, merge};
use super::rules::{self, Memo};
use crate::base::resource::ApiResource;
use crate::cache::analysis::{Analysis, ClusterState, Scope};
use crate::cache::snapshot::Snapshot;
use crate::cache::verdicts::{Verdict, Verdicts};
use crate::kube::dra::SLICES;
use crate::kube::health::Health;
use crate::kube::resources::{CONTROLLER_REVISIONS, ENDPOINT_SLICES, EVENTS};

/// Records that Kubernetes keeps for itself. They change often, and a rule reads one only as evidence.
const NO_SUBJECTS: [&str; 16] = [
    CONTROLLER_REVISIONS,
    ENDPOINT_SLICES,
    EVENTS,
    SLICES,
    "certificatesigningrequests.certificates.k8s.io",
    "csidrivers.storage.k8s.io",
    "csinodes.storage.k8s.io",
    "csistoragecapacities.storage.k8s.io",
    "endpoints",
    "events.events.k8s.io",
    "flowschemas.flowcontrol.apiserver.k8s.io",
    "ipaddresses.networking.k8s.io",
    "leases.coordination.k8s.io",
    "podtemplates",
    "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io",
    "servicecidrs.networking.k8s.io",
];

/// Whether objects of this resource can have problems.
pub fn is_diagnosed(resource: &str) -> bool {
    !NO_SUBJECTS.contains(&resource)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnose(pub Scope);

/// Of one namespace.
#[derive(PartialEq)]
pub struct Part {
    /// Collected in place, a `Vec` would keep the room that the diagnoses themselves took.
    diagnoses: Box<[Arc<Diagnosis>]>,
    /// The rows that look unwell by themselves.
    suspects: Vec<Row>,
    kinds: BTreeMap<ArcStr, String>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// Root causes, the worst first.
    pub diagnoses: Vec<Arc<Diagnosis>>,
    pub verdicts: Arc<Verdicts>,
    /// By resource, for each that is affected.
    pub(super) kinds: BTreeMap<ArcStr, String>,
}

impl Analysis for Diagnose {
    type Memo = (Memo, Ages);
    type Part = Part;
    type Report = Report;

    fn scope(&self) -> &Scope {
        &self.0
    }

    fn memo(cluster: &impl ClusterState) -> Self::Memo {
        (Memo::new(cluster), Ages::default())
    }

    fn is_subject(&self, served: &ApiResource) -> bool {
        is_diagnosed(&served.resource) && served.supports("watch")
    }

    fn begin((memo, _): &mut Self::Memo) {
        memo.begin();
    }

    fn part(&self, snapshot: &dyn Snapshot, (memo, ages): &Self::Memo, namespace: &str) -> Part {
        let context = Context::new(snapshot, namespace);
        // A copy has no spare capacity, which would be about half of what is kept.
        let mut diagnoses: Vec<_> = merge(rules::run(&context, memo)).iter().map(|one| Diagnosis::clone(one)).collect();
        ages.date(namespace, &mut diagnoses, snapshot.now());
        let mut kinds = BTreeMap::new();
        for row in diagnoses.iter().flat_map(|diagnosis| &diagnosis.affected) {
            kinds.entry(row.resource.clone()).or_insert_with(|| context.kind(&row.resource).to_owned());
        }
        let subjects = snapshot.subjects(namespace);
        let suspects = subjects.iter().flat_map(|rows| rows.iter()).filter(|row| row.health < Health::Converging);
        Part { diagnoses: diagnoses.into_iter().map(Arc::new).collect(), suspects: suspects.cloned().collect(), kinds }
    }

    fn report(&self, parts: &[&Part]) -> Report {
        let mut diagnoses = fold(merge(parts.iter().flat_map(|part| &part.diagnoses).cloned()));
        diagnoses.sort_by(|one, other| rank(one).cmp(&rank(other)));
        let mut verdicts = Verdicts::default();
        for diagnosis in &diagnoses {
            let problem = diagnosis.severity.is_problem().then(|| Arc::new(diagnosis.sentence.clone()));
            // A hint or a note explains why a row only looks unwell.
            let is_judged = |row: &&Row| problem.is_some() || row.health < Health::Converging;
            for row in diagnosis.affected.iter().filter(is_judged) {
                verdicts.add(row, || Verdict {
                    health: diagnosis.severity.health().unwrap_or_default(),
                    problem: problem.clone(),
                });
            }
        }
        for row in parts.iter().flat_map(|part| &part.suspects) {
            verdicts.add(row, || Verdict { health: Health::Converging, problem: None });
        }
        let kinds = parts.iter().flat_map(|part| part.kinds.clone()).collect();
        Report { diagnoses, verdicts: Arc::new(verdicts), kinds }
    }
}

/// What affects several times as many objects is worse. One more pod moves nothing.
pub(super) fn rank(diagnosis: &Diagnosis) -> impl Ord {
    (diagnosis.severity, Reverse(diagnosis.affected.len().ilog(4)), diagnosis.object.place())
}
