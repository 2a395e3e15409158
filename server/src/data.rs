//! Where the console keeps its own data.

use kubridge_backend::store::{Location, Store};

use crate::settings::Settings;

/// What was asked for must work. A console that was asked for nothing also runs where it has no home to write in.
pub async fn open(settings: &Settings) -> anyhow::Result<Store> {
    let (database_url, key_file) = (settings.database_url.clone(), settings.key_file.clone());
    let folder = settings.data_dir.clone().or_else(|| Some(dirs::data_local_dir()?.join("kubridge")));
    let asked = settings.data_dir.is_some() || settings.config.is_some() || database_url.is_some();
    let out_of_reach = || folder.as_deref().and_then(|one| one.parent()).is_none_or(|parent| !writable(parent));
    if !asked && key_file.is_none() && out_of_reach() {
        tracing::warn!(
            "cannot use the default data folder; settings and sign-ins last until a restart unless --data-dir is set"
        );
        return Ok(Store::temporary().await?);
    }
    let needs_none = database_url.is_some() && key_file.is_some();
    anyhow::ensure!(folder.is_some() || needs_none, "this system has no data folder; name one with --data-dir");
    Ok(Store::open(Location { folder: folder.unwrap_or_default(), database_url, key_file }).await?)
}

fn writable(folder: &std::path::Path) -> bool {
    std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
}
