//! One running operation: its user, its record, and whether it may go on.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::identity::user::User;
use kubridge_model::kinds::operations::LASTING;
use kubridge_model::kube::access::Permission;
use kubridge_model::operations::{ItemState, OperationState};
use kubridge_model::text;
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::store::operations::{Heartbeat, NewItem, NewOperation, Operations, SILENCE};
use crate::{Connection, Console, Principal, identity};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// For how long a read is tried again while the cluster cannot be reached.
const OUTAGE: Duration = Duration::from_secs(60);

/// Why an operation ends before it has tried every item.
#[derive(Clone)]
pub(crate) struct Halt {
    state: OperationState,
    pub error: Error,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self { state: OperationState::Stopped, error }
    }
}

impl From<Text> for Halt {
    fn from(why: Text) -> Self {
        Error::new(ErrorKind::Conflict, why).into()
    }
}

impl Halt {
    fn interrupted() -> Self {
        let why = text!("The operation was interrupted before this was sent.", "操作在发送此项之前被中断。");
        Self { state: OperationState::Interrupted, ..why.into() }
    }
}

pub(crate) struct Run {
    console: Console,
    principal: Principal,
    id: String,
    /// Whether its writes name it in the audit log. A single action's has nothing to be read together with.
    is_named: bool,
    items: AtomicUsize,
    told: Mutex<Option<Text>>,
    halt: OnceLock<Halt>,
    halted: CancellationToken,
}

impl Run {
    pub(super) fn new(console: Console, principal: Principal, id: String, new: &NewOperation) -> Self {
        let (is_named, items) = (new.items.len() > 1 || LASTING.contains(&new.kind), new.items.len().into());
        let (told, halt, halted) = Default::default();
        Self { console, principal, id, is_named, items, told, halt, halted }
    }

    fn records(&self) -> &Operations {
        &self.console.operations
    }

    pub(super) async fn complete(&self, work: impl Future<Output = Result<(), Halt>>) {
        let beating = async {
            loop {
                if tokio::time::timeout(HEARTBEAT, self.records().closing.cancelled()).await.is_ok() {
                    self.halt(Halt::interrupted());
                    return std::future::pending().await;
                }
                // A beat that fails is made up for by the next, or the silence ends the operation.
                let _ = self.beat().await;
            }
        };
        let halt = tokio::select! {
            result = work => result.err(),
            never = beating => never,
        };
        let (state, note) =
            halt.map_or((OperationState::Finished, None), |halt| (halt.state, Some(halt.error.message)));
        if let Err(error) = persist(|| self.records().end(&self.id, state, note.as_ref())).await {
            tracing::error!(operation = self.id, "cannot record the end of an operation: {error}");
        }
    }

    async fn beat(&self) -> Result<(), Halt> {
        match self.records().beat(&self.id).await? {
            Heartbeat::Continue => Ok(()),
            Heartbeat::Stop(why) => Err(self.halt(why.into())),
            Heartbeat::TooLate => Err(self.halt(Halt::interrupted())),
        }
    }

    /// The first cause counts.
    pub fn halt(&self, halt: Halt) -> Halt {
        let first = self.halt.get_or_init(|| halt).clone();
        self.halted.cancel();
        first
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.halt.get().cloned().map_or(Ok(()), Err)
    }

    /// As its user and the cluster's marks are now. A group that the user has gained since the start does not count.
    pub async fn connect(&self, cluster: &str) -> Result<Connection, Halt> {
        self.check()?;
        let principal = match self.principal.user() {
            None => Principal::Console,
            Some(then) => {
                let now = persist(|| identity::present_identity(&self.console, &then.name)).await?;
                let groups = then.groups.iter().filter(|group| now.groups.contains(group)).cloned().collect();
                Principal::User(Arc::new(User { groups, ..User::clone(&now) }))
            }
        };
        let connection = self.console.connect(&principal, cluster)?;
        Ok(if self.is_named { connection.with_origin(&format!("operation {}", self.id)) } else { connection })
    }

    /// For what only reads or waits, and so may be dropped half-way.
    pub async fn unless_halted<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        self.halted.run_until_cancelled(work).await.ok_or_else(|| self.halt(Halt::interrupted()))
    }

    pub async fn pause(&self, time: Duration) -> Result<(), Halt> {
        self.unless_halted(tokio::time::sleep(time)).await
    }

    /// Bears a short outage, and a watch that lists again. Any other failure halts.
    pub async fn read<T, Reading: Future<Output = Result<T, Error>>>(
        &self,
        cluster: &str,
        read: impl Fn(Connection) -> Reading,
    ) -> Result<T, Halt> {
        let began = Instant::now();
        loop {
            match self.unless_halted(read(self.connect(cluster).await?)).await? {
                Err(Error { kind: ErrorKind::Unreachable | ErrorKind::Expired, .. }) if began.elapsed() < OUTAGE => {
                    self.pause(HEARTBEAT).await?
                }
                other => return Ok(other?),
            }
        }
    }

    /// Comes before each write, so that one whose answer is never recorded counts as unknown.
    pub async fn begin(&self, position: usize) -> Result<(), Halt> {
        self.check()?;
        if persist(|| self.records().claim_item(&self.id, position)).await? {
            return Ok(());
        }
        Err(self.beat().await.err().unwrap_or_else(Halt::interrupted))
    }

    pub async fn record(&self, position: usize, state: ItemState, note: impl Into<Option<Text>>) -> Result<(), Halt> {
        let note = note.into();
        Ok(persist(|| self.records().set_item(&self.id, position, state, note.as_ref())).await?)
    }

    pub async fn rename(&self, position: usize, object: &ObjectRef) -> Result<(), Halt> {
        Ok(persist(|| self.records().set_item_object(&self.id, position, object)).await?)
    }

    /// Gives the position of the first.
    pub async fn add(&self, items: &[NewItem]) -> Result<usize, Halt> {
        let first = self.items.fetch_add(items.len(), Ordering::Relaxed);
        persist(|| self.records().add_items(&self.id, first, items)).await?;
        Ok(first)
    }

    /// What it is doing. That is not worth halting for.
    pub async fn tell(&self, note: Option<Text>) {
        let before = std::mem::replace(&mut *self.told.lock(), note.clone());
        if note != before {
            let _ = persist(|| self.records().set_note(&self.id, note.as_ref())).await;
        }
    }

    /// So many at a time. After a halt nothing more begins, and what has begun is seen through.
    pub async fn each<Step: Future<Output = Result<(), Halt>>>(
        &self,
        steps: Vec<Step>,
        at_once: usize,
    ) -> Result<(), Halt> {
        let (mut results, mut outcome) = (futures::stream::iter(steps).buffer_unordered(at_once), Ok(()));
        while let Some(result) = results.next().await {
            outcome = outcome.and(result.map_err(|halt| self.halt(halt)));
        }
        outcome
    }

    /// Those of these rights that its user holds now. Losing one halts a batch, where never having had it fails one item.
    pub async fn held(&self, rights: HashSet<Permission>) -> HashSet<Permission> {
        let mut held = HashSet::new();
        for right in rights {
            let Ok(connection) = self.connect(&right.object.cluster).await else { continue };
            if matches!(self.unless_halted(connection.require(&right)).await, Ok(Ok(()))) {
                held.insert(right);
            }
        }
        held
    }
}

/// Bears an outage of the database for as long as the operation counts as alive. `query` must be safe to repeat.
async fn persist<T, Query: Future<Output = Result<T, Error>>>(query: impl Fn() -> Query) -> Result<T, Error> {
    let began = Instant::now();
    loop {
        match query().await {
            Err(error) if error.kind == ErrorKind::Internal && began.elapsed() < SILENCE => {
                tokio::time::sleep(HEARTBEAT).await
            }
            other => return other,
        }
    }
}
