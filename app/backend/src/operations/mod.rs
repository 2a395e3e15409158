//! The runner of operations. Each kind gives it the items and the work, and `runners` is the table of those.

mod follow;
mod run;

use std::sync::Arc;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::operations::{MAX_ITEMS, check_id};
use kubridge_model::text;

pub(crate) use self::follow::{detail, retry_id, viewer};
pub use self::follow::{follow, follow_list};
pub(crate) use self::run::{Halt, Run};
use crate::store::audit::AuditEntry;
use crate::store::operations::{Admission, MAX_RUNNING};
pub(crate) use crate::store::operations::{NewItem, NewOperation};
use crate::{Console, Principal};

/// Of what is stored of a request.
const MAX_MEBIBYTES: usize = 8;

/// Who starts an operation, and under which id.
#[derive(Clone)]
pub struct Starter {
    pub console: Console,
    pub principal: Principal,
    pub id: String,
}

impl Starter {
    /// Returns once it is recorded, and gives whether it is new. A repeated id starts nothing.
    pub(crate) async fn start<Work: Future<Output = Result<(), Halt>> + Send>(
        self,
        new: NewOperation,
        work: impl FnOnce(Arc<Run>) -> Work + Send + 'static,
    ) -> Result<bool, Error> {
        check_id(&self.id)?;
        let size = serde_json::to_vec(&new).map_err(Error::internal)?.len();
        if !(1..=MAX_ITEMS).contains(&new.items.len()) || size > MAX_MEBIBYTES << 20 {
            return Err(Error::invalid(text!(
                "An operation takes 1 to {MAX_ITEMS} objects, whose names and options fill at most {MAX_MEBIBYTES} MiB.",
                "一个操作可包含 1 到 {MAX_ITEMS} 个对象，其名称与选项合计不超过 {MAX_MEBIBYTES} MiB。"
            )));
        }
        let Self { console, principal, id } = self;
        let (records, viewer) = (console.operations.clone(), viewer(&principal));
        let (tell, told) = tokio::sync::oneshot::channel();
        // What is recorded is run, even if the caller hangs up.
        tokio::spawn(async move {
            let _at_work = records.at_work.read().await;
            let admission = records.admit(&id, &viewer.name, &new).await;
            let is_new = admission == Ok(Admission::New);
            let _ = tell.send(admission);
            if is_new {
                let run = Arc::new(Run::new(console, principal, id, &new));
                drop(new);
                run.complete(work(run.clone())).await;
            }
        });
        let refusal = match told.await.map_err(Error::internal)?? {
            Admission::New => return Ok(true),
            Admission::Repeated => return Ok(false),
            Admission::IdTaken => text!(
                "An earlier request with other values did arrive, and this one was not started. Operations shows what that did.",
                "之前带有其他取值的请求已送达，因此本次请求未启动。可在“操作记录”中查看其结果。"
            ),
            Admission::SubjectTaken => {
                text!("Another operation is at work on this object.", "另一个操作正在处理此对象。")
            }
            Admission::TooMany => text!(
                "You have {MAX_RUNNING} operations running. Stop one, or wait for it.",
                "您已有 {MAX_RUNNING} 个操作在进行。请停止其中一个，或等待其结束。"
            ),
        };
        Err(Error::new(ErrorKind::Conflict, refusal))
    }
}

/// The writes that are under way are answered first. An administrator may stop anyone's.
pub async fn stop(console: &Console, principal: &Principal, id: &str) -> Result<(), Error> {
    let operation = console.operations.find(&viewer(principal), id).await?;
    let why = match principal.user().map(|user| &user.name) {
        Some(name) => text!("{name} stopped it.", "{name} 停止了它。"),
        None => text!("You stopped it.", "您已将其停止。"),
    };
    let entry = AuditEntry::about("stop-operation", &operation.object).detail(&format!("operation {id}"));
    console.audited(principal, entry, console.operations.request_stop(id, &why)).await
}
