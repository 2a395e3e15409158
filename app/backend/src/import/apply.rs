//! Writes one step of an import, provided that the cluster is still as the plan found it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use kubridge_model::access::Verb;
use kubridge_model::import::{Seen, Takeover, Write, Written};
use kubridge_model::json::Fields;
use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::review::editable;
use kubridge_model::text;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::review::{REPLAYS, Run, findings, named, version};
use crate::{Call, Connection, PatchType, Reply};

/// How long a new CustomResourceDefinition may take to be served, or a new Namespace to get its ServiceAccount.
const SETTLING: Duration = Duration::from_secs(15);
/// How long the API server may go on judging by a definition that was just changed.
const REDEFINING: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(250);
/// No object has this version, and the server ignores it on a new one: with it, an apply can only create.
const ONLY_IF_NEW: &str = "1";

impl Connection {
    pub async fn import(&self, write: Write) -> Result<Written, Problem> {
        let start = Instant::now();
        let reply = loop {
            let sent = match &write.seen {
                Some(seen) => self.change(&write, seen).await,
                None => self.create(&write).await,
            };
            match sent {
                Err(problem) if start.elapsed() < patience(&write, &problem) => sleep(POLL).await,
                other => break other?,
            }
        };
        Ok(Written { object: named(write.object, &reply.body), warnings: findings::of_warnings(&reply.warnings) })
    }

    /// By apply where it can, so that importing the edited file later owns these fields and can change or drop them.
    async fn create(&self, write: &Write) -> Result<Reply, Problem> {
        if write.object.name.is_empty() {
            return self.post(write, Run::Real).await;
        }
        match self.send_strict(apply_call(write, Some(ONLY_IF_NEW)), &write.manifest, Run::Real).await {
            Err(problem) if problem.kind == ProblemKind::Conflict => {
                let name = write.object.qualified_name();
                let message = text!(
                    "{name} was created by someone else after the preview, and was left alone. Import again to compare.",
                    "{name} 在预览之后已被他人创建，未被改动。请重新导入以进行对比。"
                );
                Err(Problem::new(ProblemKind::AlreadyExists, message))
            }
            // An apply needs the right to patch, and refuses some lists with repeats that a plain create takes.
            Err(problem) if problem.kind != ProblemKind::Unreachable || findings::misfits(&problem) => {
                self.post(write, Run::Real).await
            }
            other => other,
        }
    }

    async fn change(&self, write: &Write, seen: &Seen) -> Result<Reply, Problem> {
        let (name, mut force, mut replays) = (write.object.qualified_name(), false, 0);
        loop {
            let current = self.version_if_as_seen(write, seen).await?;
            let problem = match self.apply(write, Run::Real, force, Some(&current)).await {
                Err(problem) if problem.kind == ProblemKind::Conflict && replays < REPLAYS => problem,
                other => return other,
            };
            let contested = takeovers(&problem);
            if !contested.iter().all(|takeover| write.takeovers.contains(takeover)) {
                let message = text!(
                    "Other managers own fields of {name} that the preview could not show, so it was left alone. Import again to see them.",
                    "{name} 的部分字段由其他管理者管理，而预览未能显示，因此未被改动。请重新导入以查看这些字段。"
                );
                return Err(Problem { message, ..problem });
            }
            // With nothing contested, the object only moved between the read and the write.
            force |= !contested.is_empty();
            replays += 1;
        }
    }

    /// The object's resourceVersion, unless more than its status has changed since the plan.
    async fn version_if_as_seen(&self, write: &Write, seen: &Seen) -> Result<String, Problem> {
        let read = |version: &str| self.send(Call::new(Verb::Get, &write.object).version(version));
        let mut now = see(&read(version(&write.manifest)).await?.body);
        // What nobody wrote to is the same, though a new definition may show it with other defaults.
        if now.resource_version == seen.resource_version {
            return Ok(now.resource_version);
        }
        if now.version != seen.version {
            now = see(&read(&seen.version).await?.body);
        }
        if now.uid == seen.uid && now.digest == seen.digest {
            return Ok(now.resource_version);
        }
        let name = write.object.qualified_name();
        let message = text!(
            "{name} was changed by someone else after the preview, and was left alone. Import again to compare.",
            "{name} 在预览之后已被他人修改，未被改动。请重新导入以进行对比。"
        );
        Err(Problem::new(ProblemKind::Conflict, message))
    }

    pub(super) async fn post(&self, Write { object, manifest, .. }: &Write, run: Run) -> Result<Reply, Problem> {
        self.send_strict(Call::new(Verb::Create, object).body(manifest), manifest, run).await
    }

    pub(super) async fn apply(
        &self,
        write: &Write,
        run: Run,
        force: bool,
        resource_version: Option<&str>,
    ) -> Result<Reply, Problem> {
        self.send_strict(apply_call(write, resource_version).parameter("force", force), &write.manifest, run).await
    }
}

pub fn see(live: &Value) -> Seen {
    let mut hasher = DefaultHasher::new();
    editable(live).hash(&mut hasher);
    Seen {
        uid: live.string("metadata.uid").to_owned(),
        resource_version: live.string("metadata.resourceVersion").to_owned(),
        version: version(live).to_owned(),
        digest: format!("{:x}", hasher.finish()),
    }
}

/// An apply that holds only for the object that the plan saw, and only at this resourceVersion.
fn apply_call(write: &Write, resource_version: Option<&str>) -> Call {
    let mut manifest = write.manifest.clone();
    if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.extend(write.seen.as_ref().map(|seen| ("uid".to_owned(), seen.uid.as_str().into())));
        metadata.extend(resource_version.map(|version| ("resourceVersion".to_owned(), version.into())));
    }
    Call::patch(&write.object, PatchType::Apply, &manifest)
}

/// The fields that an apply was refused for, from causes like `conflict with "helm" using apps/v1`.
pub fn takeovers(problem: &Problem) -> Vec<Takeover> {
    let takeovers = problem.causes.iter().filter_map(|cause| {
        let manager = cause.message.strip_prefix("conflict with \"")?.split('"').next()?;
        Some(Takeover { field: cause.field.trim_start_matches('.').to_owned(), manager: manager.to_owned() })
    });
    takeovers.collect()
}

/// For how long a refusal may only mean that an earlier document has not taken effect yet.
fn patience(write: &Write, problem: &Problem) -> Duration {
    let said = problem.detail.as_deref().unwrap_or_default();
    if problem.kind == ProblemKind::NotServed
        || said.contains("could not find the requested resource")
        || said.contains("404 page not found")
        || said.ends_with("serviceaccount \"default\" not found")
    {
        SETTLING
    } else if write.redefined && (problem.kind == ProblemKind::Invalid || findings::misfits(problem)) {
        REDEFINING
    } else {
        Duration::ZERO
    }
}
