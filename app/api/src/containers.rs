//! A workload's containers and their files. Logs, terminals and transfers are streams, which the server routes itself.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::files::Change;
use kubridge_model::features::containers::files::document::Document;
use kubridge_model::features::containers::files::listing::Listing;
use kubridge_model::features::containers::{ContainerRef, Reachable, Rights};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

/// A pod itself, or a workload's pods.
#[server(endpoint = "containers", input = Json)]
pub async fn list_containers(object: ObjectRef) -> Result<Reachable, ApiError> {
    Ok(Caller::current()?.connect(&object.cluster)?.reachable(&object).await?)
}

#[server(endpoint = "container-rights", input = Json)]
pub async fn rights_in(pod: ObjectRef) -> Result<Rights, ApiError> {
    Ok(Caller::current()?.connect(&pod.cluster)?.rights(&pod).await)
}

#[server(endpoint = "debug-container", input = Json)]
pub async fn add_debug_container(target: ContainerRef, image: String) -> Result<String, WriteError> {
    Ok(Caller::current()?.connect(&target.pod.cluster)?.add_debug_container(&target, &image).await?)
}

#[server(endpoint = "list-folder", input = Json)]
pub async fn list_folder(container: ContainerRef, path: String) -> Result<Listing, ApiError> {
    Ok(Caller::current()?.connect(&container.pod.cluster)?.list_folder(&container, &path).await?)
}

#[server(endpoint = "read-text", input = Json)]
pub async fn read_text(container: ContainerRef, path: String) -> Result<Document, ApiError> {
    Ok(Caller::current()?.connect(&container.pod.cluster)?.read_text(&container, &path).await?)
}

#[server(endpoint = "change-file", input = Json)]
pub async fn change_file(container: ContainerRef, path: String, change: Change) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&container.pod.cluster)?.change_file(&container, &path, &change).await?)
}
