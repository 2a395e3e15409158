//! Asking the cluster for one container's log.

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use kubridge_model::base::error::Error;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::container::ContainerRef;

use crate::cluster::kube_error;
use crate::{Call, Connection};

/// The bytes that `kubectl logs` prints.
pub async fn download(
    connection: &Connection,
    container: &ContainerRef,
    previous: bool,
) -> Result<BoxStream<'static, Result<Bytes, Error>>, Error> {
    open_log(connection, log_call(container).parameter("previous", previous)).await
}

/// The last lines, as far as they fit in a few kilobytes.
pub async fn tail(
    connection: &Connection,
    container: &ContainerRef,
    previous: bool,
    lines: usize,
) -> Result<String, Error> {
    const MAX_BYTES: usize = 8 << 10;
    let call = log_call(container)
        .parameter("previous", previous)
        .parameter("tailLines", lines)
        .parameter("limitBytes", MAX_BYTES);
    let chunks: Vec<Bytes> = open_log(connection, call).await?.try_collect().await?;
    Ok(String::from_utf8_lossy(&chunks.concat()).into_owned())
}

pub(super) async fn open_log(
    connection: &Connection,
    call: Call,
) -> Result<BoxStream<'static, Result<Bytes, Error>>, Error> {
    let cluster = connection.cluster_id().to_owned();
    let chunks = connection.open(&call).await?.into_body().into_data_stream();
    Ok(chunks.map_err(move |error| kube_error::from_kube(&cluster, &error, None)).boxed())
}

pub(super) fn log_call(ContainerRef { pod, container }: &ContainerRef) -> Call {
    Call::new(Verb::Get, pod).subresource("log").accept("*/*").parameter("container", container)
}
