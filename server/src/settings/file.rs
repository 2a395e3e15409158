//! Reading the configuration file, as people write it.

use std::path::Path;

use anyhow::{Context, anyhow};
use kubridge_model::base::encoding::decode;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

pub fn read<T: Default + DeserializeOwned>(file: &Path) -> anyhow::Result<T> {
    let read = || -> anyhow::Result<Option<T>> {
        let text = decode(&std::fs::read(file)?).map_err(|why| anyhow!(why.en))?;
        serde_yaml::from_str(&text).map_err(|error| anyhow!(without_urls(&error)))
    };
    Ok(read().with_context(|| format!("cannot use the configuration {}", file.display()))?.unwrap_or_default())
}

/// An error quotes the text that it stumbled over, and the database's URL holds its password.
fn without_urls(error: &serde_yaml::Error) -> String {
    let shorten = |word: &str| match word.split_once("://") {
        Some((start, rest)) if !rest.is_empty() => format!("{start}://…"),
        _ => word.to_owned(),
    };
    error.to_string().split(' ').map(shorten).collect::<Vec<_>>().join(" ")
}

/// Takes the words that a switch's variable takes. To serde_yaml, only `true` and `false` are not texts.
pub fn switch<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    let word = String::deserialize(from)?;
    match word.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(D::Error::custom(format!("a switch such as read-only is true or false, not {word:?}"))),
    }
}
