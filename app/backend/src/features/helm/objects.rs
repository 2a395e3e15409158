//! A revision's objects, with their live health.

use futures::{Stream, StreamExt, TryStreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::text::Text;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::cache::unchecked::Unchecked;
use kubridge_model::features::helm::manifest::Manifest;
use kubridge_model::features::helm::objects::{FindMembers, Member};
use kubridge_model::features::helm::{ReleaseObjects, RevisionRef};
use kubridge_model::text;
use serde_json::Value;

use super::stored;
use crate::base::pool::is_cancelled;
use crate::features::problems;
use crate::{Connection, analysis, live};

const MAX_OBJECTS: usize = 2000;

/// Each with what the manifest says of it, and then what was left out.
pub(super) async fn members(
    connection: &Connection,
    revision: &RevisionRef,
) -> Result<(Vec<(Member, Value)>, Vec<Text>), Error> {
    let (served, release) = (connection.discovery().await?.preferred(), revision.release.clone());
    stored::read(connection, revision, move |stored| {
        let manifest = Manifest::read(&stored.manifest, is_cancelled);
        let (unreadable, more) = (manifest.unreadable(), manifest.objects().count().saturating_sub(MAX_OBJECTS));
        let gaps = [
            (
                unreadable,
                text!(
                    "Documents of the manifest that cannot be read: {unreadable}.",
                    "清单中有 {unreadable} 个文档无法读取。"
                ),
            ),
            (
                more,
                text!("Objects after the first {MAX_OBJECTS}: {more}.", "前 {MAX_OBJECTS} 个对象之后还有 {more} 个。"),
            ),
        ];
        let members = manifest.objects().take(MAX_OBJECTS).map(|one| (Member::of(one, &release, &served), one.clone()));
        (members.collect(), gaps.into_iter().filter(|(count, _)| *count > 0).map(|(_, gap)| gap).collect())
    })
    .await
}

pub fn follow_objects(
    connection: Connection,
    revision: RevisionRef,
) -> impl Stream<Item = Result<ReleaseObjects, Error>> + Send {
    let start = async move {
        let (members, gaps) = members(&connection, &revision).await?;
        let scope = Scope::around(revision.release.namespace.as_deref());
        let find = FindMembers { scope, members: members.into_iter().map(|(member, _)| member).collect() };
        let verdicts = find.scopes().into_iter().map(|scope| problems::follow_verdicts(connection.clone(), scope));
        let verdicts = live::latest(verdicts.collect(), |_| true);
        let answers = live::with_latest(analysis::follow(connection, find.clone()), verdicts);
        Ok::<_, Error>(answers.map(move |(found, verdicts)| {
            let items = find.with_verdicts(&found.clone()?.report, &verdicts.unwrap_or_default());
            let mut unchecked = Unchecked::of(&[(revision.release.cluster.clone(), Some(found))]);
            unchecked.gaps.extend(gaps.clone());
            Ok(ReleaseObjects { items, unchecked })
        }))
    };
    futures::stream::once(start).try_flatten()
}
