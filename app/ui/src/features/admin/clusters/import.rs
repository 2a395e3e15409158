//! Importing a cluster, or giving one a new credential. Either is tested first, and can then be saved anyway.

use futures::FutureExt;
use kubridge_api::admin::clusters::{check_credential, import_cluster, replace_credential};
use kubridge_model::base::cluster::{ClusterMarks, ConnectionReport, Impersonation, ManagedCluster};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::admin::clusters;
use kubridge_model::features::admin::clusters::CredentialInput;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::connection_test;
use super::credential::CredentialForm;
use super::marks::MarksForm;
use super::state::ClustersState;
use crate::widgets::{Dialog, ErrorNotice, Request, dialog, text_field, toast};

#[derive(Clone, Copy)]
struct Import {
    credential: CredentialForm,
    /// The cluster that gets a new credential.
    renewed: StoredValue<Option<String>>,
    tested: RwSignal<Option<(CredentialInput, Result<ConnectionReport, Error>)>>,
}

impl Import {
    /// The result for the credential as it is typed now.
    fn result(self) -> Option<Result<ConnectionReport, Error>> {
        self.tested.get().filter(|(offer, _)| *offer == self.credential.offer()).map(|(_, result)| result)
    }

    fn has_warned(self) -> bool {
        self.result().is_some_and(|result| !passes(&result))
    }

    /// A credential that cannot even be read is an error, and cannot be saved anyway.
    async fn test(self, offer: CredentialInput) -> Result<bool, Error> {
        self.tested.try_set(None);
        let id = self.renewed.try_get_value().flatten().unwrap_or_default();
        let result = match check_credential(id, offer.clone()).await {
            Err(error) if matches!(error.0.kind, ErrorKind::Invalid | ErrorKind::Offline | ErrorKind::SignedOut) => {
                return Err(error.0);
            }
            result => result.map_err(Error::from),
        };
        let passed = passes(&result);
        // Whoever cancelled during the test wants no import.
        Ok(self.tested.try_set(Some((offer, result))).is_none() && passed)
    }
}

fn passes(result: &Result<ConnectionReport, Error>) -> bool {
    result.as_ref().is_ok_and(|connection_report| {
        connection_report.verifies_server && connection_report.impersonation != Some(Impersonation::NotYou)
    })
}

pub fn open(list: ClustersState, renewed: Option<ManagedCluster>) {
    dialog::open(move |close| form(list, renewed.clone(), close));
}

fn form(list: ClustersState, renewed: Option<ManagedCluster>, close: Callback<()>) -> AnyView {
    let server = renewed.as_ref().map(|one| one.server.clone());
    let credential = CredentialForm::for_server(server.clone().unwrap_or_default());
    let title = match renewed.as_ref().map(|one| one.info.name()) {
        Some(name) => t!("New credential for {name}", "更换 {name} 的凭据"),
        None => t!("Import a cluster", "导入集群"),
    };
    let renewed = renewed.map(|one| one.info.id);
    let (renewing, clusters) = (renewed.is_some(), Vec::from_iter(renewed.clone()));
    let id = RwSignal::new(renewed.clone().unwrap_or_default());
    let import = Import { credential, renewed: StoredValue::new(renewed), tested: RwSignal::new(None) };
    let (marks, request) = (MarksForm::new(ClusterMarks::default()), Request::default());
    // The id follows the context's name until it is typed over.
    let follow = move |context: &String, before: Option<&String>, _: Option<()>| {
        if !renewing && id.with_untracked(|id| id.is_empty() || Some(id) == before) {
            id.set(context.clone());
        }
    };
    Effect::watch(move || credential.context.get(), follow, false);

    let test =
        move |_| request.send(import.test(untrack(|| credential.offer())).map(|tested| tested.map(drop)).boxed_local());
    let submit = move |event: SubmitEvent| {
        let (offer, forced, id, marks) = untrack(|| (credential.offer(), import.has_warned(), id.get(), marks.marks()));
        let server = server.clone();
        let work = async move {
            if !forced && !import.test(offer.clone()).await? {
                return Ok(());
            }
            let id = clusters::checked_id(&id)?;
            if renewing {
                replace_credential(id.clone(), server, offer).await.inspect_err(|_| list.read())?;
                toast::success(t!("Cluster {id} has its new credential.", "集群 {id} 的凭据已更换。"));
            } else {
                import_cluster(id.clone(), marks, offer).await?;
                toast::success(t!("Imported cluster {id}.", "已导入集群 {id}。"));
            }
            list.changed(&id);
            close.try_run(());
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    let words = Signal::derive(move || match (renewing, import.has_warned()) {
        (false, false) => t!("Import", "导入"),
        (false, true) => t!("Import anyway", "仍然导入"),
        (true, false) => t!("Replace", "更换"),
        (true, true) => t!("Replace anyway", "仍然更换"),
    });
    let result = move || {
        import.result().map(|result| {
            result.map_or_else(|error| view! { <ErrorNotice error=error /> }.into_any(), connection_test::report)
        })
    };
    let naming = (!renewing).then(|| {
        let hint = t!("URLs and pipelines use it. It can never be changed.", "用于 URL 和流水线，导入后不可更改。");
        view! { <div class="stack">{text_field(t!("Id", "ID"), hint, id)}{marks.view()}</div> }
    });
    view! {
        <Dialog title=title clusters=clusters class=if renewing { "" } else { "wide" } on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">
                    <div class="cluster-form"><div class="stack">{credential.view(renewing)}</div>{naming}</div>
                </div>
                <div class="cluster-result stack">{result}{request.notice()}</div>
                <footer>
                    <button type="button" class="button" on:click=test>{t!("Test the connection", "测试连接")}</button>
                    <span class="spacer"></span>
                    {request.buttons(words, false, close)}
                </footer>
            </form>
        </Dialog>
    }
    .into_any()
}
