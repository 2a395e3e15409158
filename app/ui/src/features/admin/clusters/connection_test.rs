//! The result of a connection test: as one word in the list, and in full.

use kubridge_model::base::cluster::{ConnectionReport, Impersonation, ManagedCluster};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::{ClustersState, ConnectionTest};
use crate::widgets::{Dialog, ErrorNotice, Loading, Notice, Tone, dialog, fact, local_time, status};

pub fn health(test: Option<ConnectionTest>) -> AnyView {
    let (health, words) = match test {
        None => (Health::Neutral, t!("Not contacted", "尚未连接")),
        Some(ConnectionTest::Running) => (Health::Converging, t!("Testing…", "测试中…")),
        Some(ConnectionTest::Finished(Err(error))) => (
            Health::Failing,
            match error.kind {
                ErrorKind::Credentials => t!("Cannot log in", "无法登录"),
                ErrorKind::Unreachable => t!("Unreachable", "无法连接"),
                _ => t!("Test failed", "测试失败"),
            },
        ),
        Some(ConnectionTest::Finished(Ok(ConnectionReport { ready: Some(false), .. }))) => {
            (Health::Warning, t!("Not ready", "未就绪"))
        }
        Some(ConnectionTest::Finished(Ok(ConnectionReport { impersonation: Some(Impersonation::NotYou), .. }))) => {
            (Health::Warning, t!("Cannot impersonate", "无法模拟用户"))
        }
        Some(ConnectionTest::Finished(Ok(ConnectionReport { ready: None, .. }))) => {
            (Health::Healthy, t!("Reachable", "可连接"))
        }
        Some(ConnectionTest::Finished(Ok(_))) => (Health::Healthy, t!("Healthy", "健康")),
    };
    status(health, words)
}

pub fn open(list: ClustersState, cluster: ManagedCluster) {
    let (id, name) = (cluster.info.id.clone(), cluster.info.name().to_owned());
    spawn_local(list.test(id.clone()));
    dialog::open(move |close| {
        let (id, title) = (id.clone(), t!("Connection to {name}", "与 {name} 的连接"));
        let content = move || match list.test_of(&id) {
            Some(ConnectionTest::Finished(Ok(connection_report))) => report(connection_report),
            Some(ConnectionTest::Finished(Err(error))) => view! { <ErrorNotice error=error /> }.into_any(),
            _ => view! { <Loading /> }.into_any(),
        };
        view! {
            <Dialog title=title on_close=close>
                <div class="dialog-body">{content}</div>
                <footer><button type="button" class="button" data-autofocus on:click=move |_| close.run(())>{t!("Close", "关闭")}</button></footer>
            </Dialog>
        }
        .into_any()
    });
}

pub fn report(connection_report: ConnectionReport) -> AnyView {
    let mut facts = vec![
        fact(t!("Health", "健康状态"), health(Some(ConnectionTest::Finished(Ok(connection_report.clone()))))),
        fact(t!("Version", "版本"), connection_report.version),
    ];
    facts.extend(connection_report.identity.map(|name| fact(t!("Credential of", "凭据身份"), name)));
    facts.extend(connection_report.expires.map(|time| fact(t!("Token expires", "令牌过期时间"), local_time(&time))));
    let reads = match connection_report.reads_all {
        true => t!("Every resource", "全部资源"),
        false => t!("Not every resource. Lists of the others will fail.", "部分资源。其余资源的列表将无法显示。"),
    };
    facts.push(fact(t!("May list", "可列出"), reads));
    facts.extend(connection_report.impersonation.map(|reach| {
        let words = match reach {
            Impersonation::Anyone => t!("Any user and group, which equals cluster-admin", "任意用户和用户组，等同于 cluster-admin"),
            Impersonation::ListedWithYou => t!("Listed names only, you and your groups among them", "仅限名单内的名称，其中包括您和您的用户组"),
            Impersonation::NotYou => t!(
                "Not you with your groups. Grant the credential “impersonate” on users and groups, or you cannot work in this cluster.",
                "无法模拟您及您的用户组。请为该凭据授予 users 和 groups 的 “impersonate” 权限，否则您无法使用此集群。"
            ),
        };
        fact(t!("May impersonate", "可模拟"), words)
    }));
    let unverified = (!connection_report.verifies_server).then(|| {
        let words = t!(
            "The API server's certificate is not checked, so anyone on the network can pose as it and take the credential.",
            "未校验 API Server 的证书，网络中的任何人都可以冒充它并获取凭据。"
        );
        view! { <Notice tone=Tone::Warning>{words}</Notice> }
    });
    view! { <section class="stack" role="status" aria-label=t!("Connection test", "连接测试")><dl class="facts">{facts}</dl>{unverified}</section> }
        .into_any()
}
