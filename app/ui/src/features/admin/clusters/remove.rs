//! Taking an imported cluster out of the console.

use futures::FutureExt;
use kubridge_api::admin::clusters::remove_cluster;
use kubridge_model::base::cluster::ManagedCluster;
use kubridge_model::base::error::Error;
use kubridge_model::text;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::state::ClustersState;
use crate::widgets::{Dialog, Request, dialog, text_field, toast};

pub fn open(list: ClustersState, cluster: ManagedCluster) {
    dialog::open(move |close| {
        let (id, name) = (cluster.info.id.clone(), cluster.info.name());
        let (typed, request) = (RwSignal::new(String::new()), Request::default());
        let (title, clusters) = (t!("Remove {name}", "移除 {name}"), vec![id.clone()]);
        let field = text_field(t!("Type its id, {id}, to confirm", "请输入其 ID {id} 以确认"), String::new(), typed);
        let server = cluster.server.clone();
        let submit = move |event: SubmitEvent| {
            let (id, server, typed) = (id.clone(), server.clone(), typed.get_untracked());
            let work = async move {
                if typed.trim() != id {
                    return Err(Error::invalid(text!("That is not “{id}”.", "输入的内容不是 “{id}”。")));
                }
                remove_cluster(id.clone(), Some(server)).await.inspect_err(|_| list.read())?;
                toast::success(t!("Removed cluster {id}.", "已移除集群 {id}。"));
                list.changed(&id);
                close.try_run(());
                Ok(())
            };
            request.submit(&event, work.boxed_local());
        };
        view! {
            <Dialog title=title clusters=clusters on_close=close>
                <form on:submit=submit>
                    <div class="dialog-body">
                        <p>{t!(
                            "Kubridge forgets its credential. Its open pages and terminals end, and pipelines that name it fail. Nothing in the cluster changes.",
                            "Kubridge 将删除其凭据。已打开的页面和终端会中断，使用它的流水线会失败。集群本身不受影响。"
                        )}</p>
                        {field}
                        {request.notice()}
                    </div>
                    <footer>{request.buttons(Signal::stored(t!("Remove", "移除")), true, close)}</footer>
                </form>
            </Dialog>
        }
        .into_any()
    });
}
