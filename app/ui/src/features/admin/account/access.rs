//! Who the user is to Kubernetes, and the RoleBinding that would give them rights.

use kubridge_model::identity::accounts::role_binding;
use leptos::prelude::*;

use crate::runtime::{console, scope};
use crate::widgets::{Card, fact, snippet};

pub fn cards() -> AnyView {
    let Some(user) = &console::info().user else { return ().into_any() };
    let (role, group) = (RwSignal::new("view".to_owned()), RwSignal::new(String::new()));
    let namespace = RwSignal::new(untrack(scope::current).namespaces.pop().unwrap_or_else(|| "default".to_owned()));
    let manifest = Signal::derive(move || {
        let (kind, subject) =
            if group.with(String::is_empty) { ("User", user.name.clone()) } else { ("Group", group.get()) };
        role_binding(kind, &subject, &role.get(), &namespace.get().trim().to_lowercase())
    });
    let groups = user
        .groups
        .iter()
        .map(|group| view! { <option value=group.as_str()>{t!("The group {group}", "用户组 {group}")}</option> });
    let console_role = if user.administrator {
        t!("Administrator, which gives no right in any cluster", "管理员（不包含任何集群权限）")
    } else {
        t!("Member", "普通成员")
    };
    view! {
        <div class="identity">
            <Card title=t!("Who you are to Kubernetes", "您在 Kubernetes 中的身份")>
                <dl class="facts card-body">
                    {fact(t!("User", "用户"), view! { <code>{user.name.as_str()}</code> })}
                    {fact(t!("Groups", "用户组"), group_chips(&user.groups))}
                    {fact(t!("In this console", "控制台角色"), console_role)}
                </dl>
            </Card>
            <Card title=t!("Ask for access", "申请权限")>
                <div class="stack card-body">
                    <p class="muted">{t!(
                        "Kubernetes RBAC decides what you can see and do. Send this to an administrator of the cluster, who applies it with kubectl. It takes effect within seconds.",
                        "您能查看和操作的内容由 Kubernetes RBAC 决定。请将以下清单发给集群管理员，由其使用 kubectl 应用，几秒内即可生效。"
                    )}</p>
                    <div class="request-fields">
                        <label class="field">{t!("For", "授权对象")}
                            <select bind:value=group><option value="">{t!("Me alone", "仅我本人")}</option>{groups.collect_view()}</select>
                        </label>
                        <label class="field">{t!("Role", "角色")}
                            <select bind:value=role>
                                <option value="view">{t!("view: read, but not Secrets", "view：只读，不含 Secret")}</option>
                                <option value="edit">{t!("edit: read and change", "edit：查看和修改")}</option>
                                <option value="admin">{t!("admin: also give rights", "admin：还可授予权限")}</option>
                                {user.administrator.then(|| view! { <option value="cluster-admin">{t!("cluster-admin: everything", "cluster-admin：全部权限")}</option> })}
                            </select>
                        </label>
                        <label class="field">{t!("In namespace", "所在名称空间")}
                            <input spellcheck="false" placeholder=t!("All namespaces", "全部名称空间") bind:value=namespace />
                        </label>
                    </div>
                    {snippet(t!("RoleBinding", "RoleBinding"), manifest)}
                </div>
            </Card>
        </div>
    }
    .into_any()
}

pub fn group_chips(groups: &[String]) -> AnyView {
    if groups.is_empty() {
        return view! { <span class="muted">"—"</span> }.into_any();
    }
    let chips = groups.iter().map(|group| view! { <li title=group.clone()>{group.clone()}</li> });
    view! { <ul class="chips">{chips.collect_view()}</ul> }.into_any()
}
