//! What a list asks beside its topic.

use kubridge_model::base::resource::Target;
use kubridge_model::list::{CsvRequest, ListQuery};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
use crate::client::ApiClient;

/// Those of the rows whose objects are gone.
#[server(endpoint = "gone-rows", input = Json, client = ApiClient)]
pub async fn gone(query: ListQuery, rows: Vec<Target>) -> Result<Vec<Target>, ApiError> {
    let caller = crate::caller::Caller::current()?;
    Ok(kubridge_backend::list::gone(query, rows, |cluster| caller.connect(cluster)).await?)
}

#[server(endpoint = "list-csv", input = Json, client = ApiClient)]
pub async fn csv(request: CsvRequest) -> Result<String, ApiError> {
    let caller = crate::caller::Caller::current()?;
    Ok(kubridge_backend::topics::list_csv(request, &|cluster| caller.connect(cluster)).await?)
}
