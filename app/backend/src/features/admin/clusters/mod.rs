//! What administrators do with clusters: test, import, mark, renew and remove.

mod import;

use jiff::Timestamp;
use kubridge_model::base::cluster::{ClusterMarks, ConnectionReport, ManagedCluster};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::admin::clusters;
use kubridge_model::features::admin::clusters::{ContextChoice, CredentialInput};
use kubridge_model::kube::failure;
use kubridge_model::text;
use sqlx::Any;
use sqlx::any::AnyArguments;
use sqlx::query::Query;

use crate::base::pool;
use crate::cluster::connection_test;
use crate::store::audit::AuditEntry;
use crate::{Console, Principal, store};

/// Contacts no cluster.
pub async fn list(console: &Console, who: &Principal) -> Result<Vec<ManagedCluster>, Error> {
    who.require_administrator()?;
    console.registry.reload(console.store()).await?;
    let mut all = Vec::new();
    for cluster in console.registry.all() {
        all.push(cluster.describe().await);
    }
    Ok(all)
}

pub async fn test_connection(console: &Console, who: &Principal, id: &str) -> Result<ConnectionReport, Error> {
    who.require_administrator()?;
    connection_test::of_cluster(&*console.cluster(id)?, who.user()).await
}

pub async fn contexts_in(who: &Principal, text: String) -> Result<Vec<ContextChoice>, Error> {
    who.require_administrator()?;
    pool::run_blocking(move || import::contexts(&text)).await?.map_err(Error::invalid)
}

/// Tests a credential without keeping it. `id` is the cluster that it is meant for.
pub async fn test_credential(
    console: &Console,
    who: &Principal,
    id: &str,
    offer: CredentialInput,
) -> Result<ConnectionReport, Error> {
    who.require_administrator()?;
    let stored = console.registry.find(id);
    let credential = import::read(offer, stored.as_ref().and_then(|cluster| cluster.imported_credential())).await?;
    connection_test::of_credential(credential, who.user()).await
}

/// The cluster need not be within reach.
pub async fn import(
    console: &Console,
    who: &Principal,
    id: &str,
    marks: &ClusterMarks,
    offer: CredentialInput,
) -> Result<(), Error> {
    let read = async {
        who.require_administrator()?;
        Ok::<_, Error>((import::read(offer, None).await?, clusters::checked_id(id)?, marks.checked()?))
    };
    let read = read.await;
    let detail =
        read.as_ref().map(|(credential, _, marks)| format!("server={}, {}", credential.server, describe_marks(marks)));
    let entry = entry("import-cluster", id.trim()).detail(&detail.unwrap_or_default());
    let work = async {
        let (credential, id, marks) = read?;
        // The row of a context that the kubeconfig no longer has is in no one's way.
        let sql = "INSERT INTO clusters (id, label, read_only, production, credential, created)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE SET label = $2, read_only = $3,
            production = $4, credential = $5, created = $6 WHERE clusters.credential = ''";
        let query = marked(sql, &id, marks).bind(credential.seal(console.store().secret(), &id));
        if !console.registry.is_context(&id) && change(console, query.bind(Timestamp::now().as_microsecond())).await? {
            return Ok(());
        }
        let message = text!(
            "There already is a cluster with the id “{id}”. Choose another id.",
            "已存在 ID 为 “{id}” 的集群。请换一个 ID。"
        );
        Err(Error::new(ErrorKind::AlreadyExists, message))
    };
    console.audited(who, entry, work).await
}

pub async fn mark(console: &Console, who: &Principal, id: &str, edit: &Edit<ClusterMarks>) -> Result<(), Error> {
    let work = async {
        who.require_administrator()?;
        let mut transaction = console.store().pool().begin().await.map_err(store::failed)?;
        // A write comes first, because that takes the lock in both databases.
        let lock = if console.registry.is_context(id) {
            "INSERT INTO clusters (id, label, read_only, production, credential, created) VALUES ($1, '', 0, 0, '', 0)
            ON CONFLICT (id) DO UPDATE SET label = clusters.label"
        } else {
            "UPDATE clusters SET label = label WHERE id = $1 AND credential <> ''"
        };
        if sqlx::query(lock).bind(id).execute(&mut *transaction).await.map_err(store::failed)?.rows_affected() == 0 {
            return Err(failure::no_such_cluster(id));
        }
        let read = sqlx::query_as("SELECT label, read_only, production FROM clusters WHERE id = $1").bind(id);
        let (label, read_only, production): (String, i64, i64) =
            read.fetch_one(&mut *transaction).await.map_err(store::failed)?;
        let marks = ClusterMarks { label, read_only: read_only != 0, production: production != 0 }.merge(edit)?;
        let sql = "UPDATE clusters SET label = $2, read_only = $3, production = $4 WHERE id = $1";
        marked(sql, id, marks).execute(&mut *transaction).await.map_err(store::failed)?;
        transaction.commit().await.map_err(store::failed)?;
        reload_after_commit(console).await
    };
    console.audited(who, entry("mark-cluster", id).detail(&touched(edit)), work).await
}

/// Refuses if the cluster's address is no longer the one that a page showed. A new credential from that page
/// would move the cluster back, and a removal would take another cluster than was meant.
pub async fn require_address(console: &Console, who: &Principal, id: &str, shown: &str) -> Result<(), Error> {
    let clusters = list(console, who).await?;
    let Some(ManagedCluster { server, .. }) = clusters.iter().find(|one| one.info.id == id && one.server != shown)
    else {
        return Ok(());
    };
    let message = text!(
        "The address of cluster {id} was changed to {server} after you opened this, so nothing was done. Close this dialog and open it again.",
        "集群 {id} 的地址在您打开之后已被改为 {server}，因此未执行任何操作。请关闭此对话框后重新打开。"
    );
    Err(Error::new(ErrorKind::Conflict, message))
}

pub async fn replace_credential(
    console: &Console,
    who: &Principal,
    id: &str,
    offer: CredentialInput,
) -> Result<(), Error> {
    let read = async {
        who.require_administrator()?;
        console.registry.reload(console.store()).await?;
        import::read(offer, console.cluster(id)?.imported_credential()).await
    };
    let read = read.await;
    let detail = read.as_ref().map(|credential| format!("server={}", credential.server)).unwrap_or_default();
    let work = async {
        let query = sqlx::query("UPDATE clusters SET credential = $2 WHERE id = $1 AND credential <> ''");
        let changed = change(console, query.bind(id).bind(read?.seal(console.store().secret(), id))).await?;
        changed.then_some(()).ok_or_else(|| not_imported(console, id))
    };
    console.audited(who, entry("replace-credential", id).detail(&detail), work).await
}

/// Nothing in the cluster itself changes.
pub async fn remove(console: &Console, who: &Principal, id: &str) -> Result<(), Error> {
    let work = async {
        who.require_administrator()?;
        let query = sqlx::query("DELETE FROM clusters WHERE id = $1 AND credential <> ''").bind(id);
        change(console, query).await?.then_some(()).ok_or_else(|| not_imported(console, id))
    };
    console.audited(who, entry("remove-cluster", id), work).await
}

/// Whether a row changed. On this replica the change holds by the time that it is acknowledged.
async fn change(console: &Console, query: Query<'_, Any, AnyArguments>) -> Result<bool, Error> {
    let changed = query.execute(console.store().pool()).await.map_err(store::failed)?.rows_affected() > 0;
    reload_after_commit(console).await.map(|()| changed)
}

/// The change is made by now, so the audit log must not call an error here a failure.
async fn reload_after_commit(console: &Console) -> Result<(), Error> {
    console.registry.reload(console.store()).await.map_err(|error| Error { kind: ErrorKind::Unreachable, ..error })
}

fn not_imported(console: &Console, id: &str) -> Error {
    if !console.registry.is_context(id) {
        return failure::no_such_cluster(id);
    }
    Error::invalid(text!(
        "Cluster {id} was not imported: Kubridge found it at its start. Change it in the kubeconfig.",
        "集群 {id} 不是导入的，而是 Kubridge 启动时发现的。请在 kubeconfig 中修改。"
    ))
}

fn marked(sql: &'static str, id: &str, marks: ClusterMarks) -> Query<'static, Any, AnyArguments> {
    sqlx::query(sql).bind(id).bind(marks.label).bind(i64::from(marks.read_only)).bind(i64::from(marks.production))
}

fn entry(action: &str, id: &str) -> AuditEntry {
    AuditEntry::new(action, id).cluster(id)
}

fn describe_marks(ClusterMarks { label, read_only, production }: &ClusterMarks) -> String {
    format!("label={}, read-only={read_only}, production={production}", label.trim())
}

fn touched(edit: &Edit<ClusterMarks>) -> String {
    let fields = [
        edit.field(|marks| marks.label.trim()).changed().map(|label| format!("label={label}")),
        edit.field(|marks| marks.read_only).changed().map(|on| format!("read-only={on}")),
        edit.field(|marks| marks.production).changed().map(|on| format!("production={on}")),
    ];
    fields.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
