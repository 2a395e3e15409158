//! Why the store cannot be opened, or a query fails.

use std::fmt;
use std::path::Path;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;

/// Why the store cannot be opened, for whoever starts the console.
#[derive(Debug)]
pub struct StoreError(pub(super) String);

impl fmt::Display for StoreError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for StoreError {}

/// Words for a query's error.
pub fn failed(error: sqlx::Error) -> Error {
    let message = text!(
        "Kubridge cannot use its database now. Try again; if this lasts, tell whoever runs it.",
        "Kubridge 目前无法使用其数据库。请重试；如问题持续，请联系管理员。"
    );
    Error::new(ErrorKind::Internal, message).with_detail(error)
}

pub(super) fn unusable(folder: &Path, cause: impl fmt::Display) -> StoreError {
    StoreError(format!("cannot use the data folder {} (--data-dir names another): {cause}", folder.display()))
}
