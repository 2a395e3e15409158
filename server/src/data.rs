//! Where the console keeps its own data.

use kubridge_backend::store::{Location, Store};

use crate::settings::Settings;

pub async fn open(settings: &Settings) -> anyhow::Result<Store> {
    let (database_url, key_file) = (settings.database_url.clone(), settings.key_file.clone());
    let folder = settings.data_dir.clone().or_else(|| Some(dirs::data_local_dir()?.join("kubridge")));
    let needs_none = database_url.is_some() && key_file.is_some();
    anyhow::ensure!(folder.is_some() || needs_none, "this system has no data folder; name one with --data-dir");
    Ok(Store::open(Location { folder: folder.unwrap_or_default(), database_url, key_file }).await?)
}
