//! Questions about the console and its clusters.

#[cfg(feature = "ssr")]
use kubridge_backend::shell;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::kube::access::{Permission, Verdict};
use kubridge_model::shell::console::ConsoleInfo;
use kubridge_model::shell::menu::Menu;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "console", input = Json, client = ApiClient)]
pub async fn describe_console() -> Result<ConsoleInfo, ApiError> {
    let Caller { console, principal, .. } = Caller::current()?;
    // The clusters stay in reach while the database is not.
    let menu = shell::read_menu(&console).await.unwrap_or_default();
    Ok(ConsoleInfo { user: principal.user().cloned(), menu, ..console.info() })
}

#[server(endpoint = "menu", input = Json, client = ApiClient)]
pub async fn read_menu() -> Result<Menu, ApiError> {
    Ok(shell::read_menu(&Caller::current()?.console).await?)
}

/// Gives the menu as it is now.
#[server(endpoint = "save-menu", input = Json, client = ApiClient)]
pub async fn save_menu(menu: Edit<Menu>) -> Result<Menu, WriteError> {
    let caller = Caller::current()?;
    Ok(shell::edit_menu(&caller.console, &caller.principal, &menu).await?)
}

/// Each resource of a cluster, in its preferred version. Unless `is_fresh`, callers within one second share an answer.
#[server(endpoint = "resources", input = Json, client = ApiClient)]
pub async fn served_resources(cluster: String, is_fresh: bool) -> Result<Vec<ApiResource>, ApiError> {
    let connection = connect(&cluster)?;
    let discovery = match is_fresh {
        true => connection.discovery_within(std::time::Duration::ZERO).await,
        false => connection.rediscover().await,
    };
    Ok(discovery?.preferred())
}

/// One verdict for each permission, all of which are about `cluster`.
#[server(endpoint = "verdicts", input = Json, client = ApiClient)]
pub async fn verdicts(cluster: String, permissions: Vec<Permission>) -> Result<Vec<Verdict>, ApiError> {
    Ok(connect(&cluster)?.verdicts(permissions).await)
}
