//! A workload's containers and their files. Logs, terminals and transfers are streams, which the server routes itself.

#[cfg(feature = "ssr")]
use kubridge_backend::features::containers;
#[cfg(feature = "ssr")]
use kubridge_backend::features::containers::files;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::files::FileChange;
use kubridge_model::features::containers::files::document::Document;
use kubridge_model::features::containers::files::listing::Listing;
use kubridge_model::features::containers::{ContainerRights, PodChoices};
use kubridge_model::kube::container::ContainerRef;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

/// A pod itself, or a workload's pods.
#[server(endpoint = "containers", input = Json, client = ApiClient)]
pub async fn list_containers(object: ObjectRef) -> Result<PodChoices, ApiError> {
    Ok(containers::reachable(&connect(&object.cluster)?, &object).await?)
}

#[server(endpoint = "container-rights", input = Json, client = ApiClient)]
pub async fn rights_in(pod: ObjectRef) -> Result<ContainerRights, ApiError> {
    Ok(containers::rights(&connect(&pod.cluster)?, &pod).await)
}

#[server(endpoint = "debug-container", input = Json, client = ApiClient)]
pub async fn add_debug_container(target: ContainerRef, image: String) -> Result<String, WriteError> {
    Ok(containers::add_debug_container(&connect(&target.pod.cluster)?, &target, &image).await?)
}

#[server(endpoint = "list-folder", input = Json, client = ApiClient)]
pub async fn list_folder(container: ContainerRef, path: String) -> Result<Listing, ApiError> {
    Ok(files::list_folder(&connect(&container.pod.cluster)?, &container, &path).await?)
}

#[server(endpoint = "read-text", input = Json, client = ApiClient)]
pub async fn read_text(container: ContainerRef, path: String) -> Result<Document, ApiError> {
    Ok(files::read_text(&connect(&container.pod.cluster)?, &container, &path).await?)
}

#[server(endpoint = "change-file", input = Json, client = ApiClient)]
pub async fn change_file(container: ContainerRef, path: String, change: FileChange) -> Result<(), WriteError> {
    Ok(files::change_file(&connect(&container.pod.cluster)?, &container, &path, &change).await?)
}
