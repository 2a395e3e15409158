//! The cause behind an error of kube's client.

use std::error::Error as StdError;
use std::fmt::{self, Display};

use kubridge_model::base::error::Error;
use kubridge_model::kube::access::Permission;
use kubridge_model::kube::failure::{from_status, through, unreachable};
use kubridge_model::kube::views::Status;
use serde_json::json;

pub fn from_kube(cluster: &str, error: &kube::Error, about: Option<&Permission>) -> Error {
    match error {
        kube::Error::Api(status) => from_status(cluster, Status::of(&json!(status)), about),
        _ => {
            let proxy = causes(error).find_map(|cause| cause.downcast_ref::<Proxied>());
            through(proxy.map(|found| found.proxy.as_str()), unreachable(cluster, root_cause(error), about))
        }
    }
}

/// A request that failed on its way through a proxy.
#[derive(Debug)]
pub struct Proxied {
    pub proxy: String,
    pub cause: Box<dyn StdError + Send + Sync>,
}

impl Display for Proxied {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "through the proxy {}", self.proxy)
    }
}

impl StdError for Proxied {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(&*self.cause)
    }
}

fn causes<'a>(error: &'a (dyn StdError + 'static)) -> impl Iterator<Item = &'a (dyn StdError + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

pub fn root_cause(error: &kube::Error) -> String {
    let root = causes(error).last().unwrap_or(error);
    causes(error).find(|cause| cause.is::<Proxied>()).map_or_else(|| root.to_string(), |way| format!("{root}, {way}"))
}
