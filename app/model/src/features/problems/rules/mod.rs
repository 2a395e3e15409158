//! The rules, one file for each subject. Each is a pure function of the snapshot.

mod addresses;
mod admission;
mod api_services;
mod autoscalers;
mod conditions;
mod configuration;
mod crashes;
mod devices;
mod helm;
mod images;
mod jobs;
mod network_policies;
mod nodes;
mod pods;
mod probes;
mod quotas;
mod revisions;
mod routes;
pub(super) mod scheduling;
pub(crate) mod selection;
mod services;
mod stale_configuration;
mod storage;
mod terminating;
mod troubled_pod;
mod volumes;
mod webhooks;
mod workloads;

use super::context::Context;
use super::diagnosis::Diagnosis;
use crate::cache::analysis::ClusterState;

type Rule = fn(&Context) -> Vec<Diagnosis>;

const IN_A_NAMESPACE: &[Rule] = &[
    jobs::check,
    admission::check,
    workloads::check,
    storage::check,
    services::check,
    routes::check,
    addresses::check,
    network_policies::check,
    autoscalers::check,
    stale_configuration::check,
    helm::check,
];
const IN_THE_CLUSTER: &[Rule] = &[nodes::check, webhooks::check, api_services::check, terminating::check_namespaces];
const EVERYWHERE: &[Rule] = &[terminating::check, conditions::check];

/// Work that the namespaces share.
#[derive(Default)]
pub struct Memo {
    occupancy: scheduling::OccupancyMemo,
    devices: devices::DeviceMemo,
}

impl Memo {
    pub(super) fn new(cluster: &impl ClusterState) -> Self {
        Self { devices: devices::DeviceMemo { selectors: cluster.shared(), ..Default::default() }, ..Self::default() }
    }

    pub(super) fn begin(&mut self) {
        self.devices.snapshot.take();
        self.occupancy = Default::default();
    }
}

pub(super) fn run(context: &Context, memo: &Memo) -> Vec<Diagnosis> {
    let apply = |rules: &[Rule]| rules.iter().chain(EVERYWHERE).flat_map(|rule| rule(context)).collect::<Vec<_>>();
    if context.namespace.is_empty() {
        return apply(IN_THE_CLUSTER);
    }
    let found = [
        pods::check(context, &memo.occupancy),
        devices::check(context, &memo.devices, &memo.occupancy),
        apply(IN_A_NAMESPACE),
    ];
    revisions::advise(context, found.into_iter().flatten().collect())
}
