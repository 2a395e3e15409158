//! Cutting one long reply into parts as it arrives, so that it is never held whole. serde reads a stream a byte at a
//! time, so the list's own punctuation is read here, and each value from a buffer.

use std::mem;
use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use futures::{Stream, StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use kubridge_model::base::error::Error;
use kubridge_model::kube::failure;
use serde::de::{DeserializeOwned, Error as _, IgnoredAny};

use super::part::{BATCH_SIZE, Part, Sender};
use crate::cluster::kube_error;
use crate::{Call, Connection};

const SILENCE: Duration = Duration::from_secs(30);
/// gzip is unpacked 4 kB at a time, which is less than a pod, and each object that is cut short is read twice.
const JOINED_CHUNKS: usize = 32;

/// Sends all parts but the last, which it returns, and which alone has the list's metadata.
pub(super) async fn read(connection: &Connection, call: &Call, parts: &Sender) -> Result<Part, Error> {
    let cluster = connection.cluster_id();
    let chunks = connection.open(call).await?.into_body().into_data_stream();
    let chunks = chunks.try_ready_chunks(JOINED_CHUNKS).map_ok(|ready| Bytes::from(ready.concat()));
    let chunks = chunks.map_err(|error| kube_error::from_kube(cluster, &error.1, Some(&call.permission)));
    Reader { chunks: chunks.fuse(), unread: BytesMut::new(), cluster }.cut(parts).await
}

struct Reader<'a, Chunks> {
    chunks: Chunks,
    unread: BytesMut,
    cluster: &'a str,
}

impl<Chunks: Stream<Item = Result<Bytes, Error>> + Unpin> Reader<'_, Chunks> {
    async fn cut(mut self, parts: &Sender) -> Result<Part, Error> {
        let (mut part, mut metadata) = (Part::default(), serde_json::Value::Null);
        self.expect(b'{').await?;
        while !self.takes(b'}').await? {
            let key: String = self.value().await?;
            self.expect(b':').await?;
            match key.as_str() {
                "apiVersion" => part.api_version = self.value().await?,
                "kind" => part.kind = self.value().await?,
                "metadata" => metadata = self.value().await?,
                "columnDefinitions" => part.column_definitions = self.value().await?,
                "items" | "rows" if self.takes(b'[').await? => self.members(key == "rows", &mut part, parts).await?,
                _ => _ = self.value::<IgnoredAny>().await?,
            }
            self.takes(b',').await?;
        }
        Ok(Part { metadata, ..part })
    }

    /// The rows of a Table, or the items of a list.
    async fn members(&mut self, rows: bool, part: &mut Part, parts: &Sender) -> Result<(), Error> {
        while !self.takes(b']').await? {
            let gathered = if rows { &mut part.rows } else { &mut part.items }.get_or_insert_default();
            gathered.push_back(self.value().await?);
            if gathered.len() == BATCH_SIZE {
                let next = Part { api_version: part.api_version.clone(), kind: part.kind.clone(), ..Part::default() };
                parts.send(Ok(Part { cut: true, ..mem::replace(part, next) })).await.map_err(Error::internal)?;
            }
            self.takes(b',').await?;
        }
        Ok(())
    }

    async fn value<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        loop {
            let mut values = serde_json::Deserializer::from_slice(&self.unread).into_iter();
            let (value, length) = (values.next(), values.byte_offset());
            // serde calls a number that is cut after one of these invalid.
            let open_number = self.unread.last().is_some_and(|last| b"+-.eE".contains(last));
            match value {
                // With nothing after it, a number may go on.
                Some(Ok(value)) if length < self.unread.len() => {
                    self.unread.advance(length);
                    return Ok(value);
                }
                Some(Err(cause)) if !cause.is_eof() && !open_number => {
                    return Err(failure::garbled(self.cluster, &cause));
                }
                _ => self.read_on().await?,
            }
        }
    }

    async fn takes(&mut self, mark: u8) -> Result<bool, Error> {
        while self.unread.trim_ascii_start().is_empty() {
            self.read_on().await?;
        }
        let spaces = self.unread.len() - self.unread.trim_ascii_start().len();
        let found = self.unread[spaces] == mark;
        self.unread.advance(spaces + usize::from(found));
        Ok(found)
    }

    async fn expect(&mut self, mark: u8) -> Result<(), Error> {
        if self.takes(mark).await? { Ok(()) } else { Err(self.garbled("it is not a list or a Table")) }
    }

    /// Doubles what is unread, so that a large object is not tried again after each chunk.
    async fn read_on(&mut self) -> Result<(), Error> {
        let before = self.unread.len();
        while self.unread.len() <= 2 * before {
            let chunk = tokio::time::timeout(SILENCE, self.chunks.next()).await;
            match chunk.map_err(|_| failure::silent(self.cluster, SILENCE, None))? {
                Some(chunk) => self.unread.extend_from_slice(&chunk?),
                None if self.unread.len() > before => break,
                None => return Err(self.garbled("the list ends early")),
            }
        }
        Ok(())
    }

    fn garbled(&self, why: &str) -> Error {
        failure::garbled(self.cluster, &serde_json::Error::custom(why))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    async fn cut(json: &str, chunk_size: usize) -> Result<Vec<Part>, Error> {
        let chunks = json.as_bytes().chunks(chunk_size).map(|chunk| Ok(Bytes::copy_from_slice(chunk)));
        let (parts, mut sent) = tokio::sync::mpsc::channel(9);
        let reader = Reader { chunks: futures::stream::iter(chunks).fuse(), unread: BytesMut::new(), cluster: "prod" };
        let last = reader.cut(&parts).await?;
        Ok(std::iter::from_fn(|| sent.try_recv().ok()).map(Result::unwrap).chain([last]).collect())
    }

    #[tokio::test]
    async fn a_chunk_may_end_anywhere() {
        let object = r#"{"n": [-1.5e+3, 20, true], "s": "\u540d名\\"}"#;
        let table = format!("{{ \"size\": 125, \"items\": null,\n \"rows\": [ {{\"object\": {object}}} ] }}\n");
        for size in 1..=table.len() {
            let rows = cut(&table, size).await.unwrap()[0].take_batch(false).unwrap();
            assert_eq!(rows[0].object, object.parse::<Value>().unwrap(), "{size}");
        }
        for garbled in ["<html>", r#"{"items": [{"a": nope}]}"#, r#"{"items": [}"#] {
            assert!(cut(garbled, 3).await.is_err(), "{garbled}");
        }
    }

    #[tokio::test]
    async fn a_reply_is_cut_without_loss_and_only_a_whole_one_has_a_last_part() {
        for count in [0, 1, BATCH_SIZE, 2 * BATCH_SIZE + 1] {
            let items: Vec<Value> = (0..count).map(|index| json!({"name": format!("名\"]{index}")})).collect();
            let list = format!(r#"{{"kind":"PodList","metadata":{{"resourceVersion":"7"}},"items":{}}}"#, json!(items));
            let mut parts = cut(&list, 7).await.unwrap();
            assert_eq!(parts.iter().position(Part::is_last), Some(parts.len() - 1));
            assert_eq!(parts.last().unwrap().metadata["resourceVersion"], "7");
            let read: Vec<_> = parts.iter_mut().flat_map(|part| part.take_batch(false).unwrap()).collect();
            assert!(read.iter().map(|item| &item.object["name"]).eq(items.iter().map(|item| &item["name"])));
            assert!(read.iter().all(|item| item.object["kind"] == "Pod"));
            assert!(cut(&list[..list.len() - 2], 7).await.is_err());
        }
    }
}
