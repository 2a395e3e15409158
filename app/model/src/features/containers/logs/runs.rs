//! Which of a container's runs have a log.

use crate::kube::pod;
use crate::kube::views::Pod;

/// A container's runs, which are numbered by its restart count.
#[derive(PartialEq)]
pub struct Runs {
    /// The run that a plain request reads, if one has started.
    pub current: Option<i64>,
    /// The run that `previous` reads. In a crash loop's pauses it is the current one.
    pub previous: Option<i64>,
    pub running: bool,
    pub state: String,
}

impl Runs {
    pub fn of(pod: Pod, container: &str) -> Self {
        let containers = pod::containers(pod.spec());
        let status =
            containers.iter().find(|one| one.name() == container).map(|one| one.status_in(pod)).unwrap_or_default();
        let (running, restarts) = (status.state().running().exists(), status.restart_count());
        let started = running || status.state().terminated().exists();
        let previous = status.last_state().terminated().exists().then_some(restarts - i64::from(started));
        Self {
            current: started.then_some(restarts).or(previous),
            previous,
            running,
            state: pod::container_state(status).1,
        }
    }
}
