//! Importing a text of manifests of any kinds. Each document is tried as a dry run first, and gets its own result.

mod address;
mod apply;
mod convert;

use futures::{StreamExt, TryStreamExt};
use kubridge_model::access::Verb;
use kubridge_model::import::{Effect, Plan, Request, Step};
use kubridge_model::json::Fields;
use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::review::{Finding, Notice, editable, notices};
use kubridge_model::text;
use serde_json::Value;

use crate::review::{Run, findings, hides, sides, version};
use crate::{Call, Connection, manifest, pool};

const CONCURRENT_DRY_RUNS: usize = 8;

impl Connection {
    /// Writes nothing. A text that cannot be read is answered without asking the cluster.
    pub async fn plan_import(&self, Request { namespace, text, reveal, .. }: Request) -> Result<Plan, Problem> {
        let (read, text) = pool::run_blocking(move || (manifest::read_objects(&text), text)).await?;
        let (documents, warnings) = match read {
            Ok(read) => read,
            Err(error) => return Ok(Plan { findings: vec![error], ..Plan::default() }),
        };
        let mut discovery = self.discovery().await?;
        let is_served = |value: &Value| discovery.by_kind(value.string("apiVersion"), value.string("kind")).is_some();
        if !documents.iter().all(|document| is_served(&document.value)) {
            discovery = self.rediscover().await?;
        }

        let trials = address::steps(&documents, &discovery, self.cluster_id(), &namespace);
        let trials = futures::stream::iter(trials).map(|step| self.try_step(step, reveal));
        let tried: Vec<_> = trials.buffered(CONCURRENT_DRY_RUNS).try_collect().await?;

        let mut steps: Vec<Step> = Vec::new();
        for ((mut step, refusal), document) in tried.into_iter().zip(&documents) {
            step.write.redefined = steps.iter().any(|earlier| redefines(earlier, &step));
            let exists = step.write.seen.is_some();
            match refusal {
                Some(refusal) if step.write.redefined || steps.iter().any(|earlier| lacks(&refusal, earlier)) => {
                    step.effect = if exists { Effect::ChangeLater } else { Effect::CreateLater };
                }
                Some(refusal) => {
                    step.effect = Effect::Refused;
                    step.sides.take_if(|_| exists);
                    let whole = |problem: Problem| vec![Finding::error("", problem.message)];
                    step.findings.extend(findings::of_refusal(refusal, &step.write.manifest).unwrap_or_else(whole));
                }
                None => {}
            }
            document.locate(&mut step.findings);
            step.findings.iter_mut().for_each(|finding| _ = finding.place.get_or_insert(document.place()));
            steps.push(step);
        }
        let conversion = match documents.iter().any(|one| convert::converted(&one.value, &discovery).is_some()) {
            true => pool::run_blocking(move || convert::offer(&text, &discovery)).await?,
            false => None,
        };
        Ok(Plan { findings: warnings, steps, conversion })
    }

    /// The step with what its dry run showed, and the cluster's refusal if there was one.
    async fn try_step(&self, mut step: Step, reveal: bool) -> Result<(Step, Option<Problem>), Problem> {
        let hidden = hides(&step.write.object, reveal);
        if step.effect.writes() {
            step.sides = Some(sides(None, &step.write.manifest, hidden)?);
        }
        // The manifest's version is not served yet, but the object may exist in another.
        if step.effect == Effect::CreateLater
            && let Ok(live) = self.get(&step.write.object).await
        {
            (step.effect, step.write.seen) = (Effect::ChangeLater, Some(apply::see(&live)));
        }
        if step.effect != Effect::Create {
            return Ok((step, None));
        }
        let call = Call::new(Verb::Get, &step.write.object).version(version(&step.write.manifest));
        let tried = match self.send(call).await {
            Ok(live) => self.try_change(&mut step, &live.body, hidden).await,
            Err(problem) if problem.kind == ProblemKind::Unreachable => Err(problem),
            // Whoever may not read, or gave no name, may still create.
            Err(_) => self.try_create(&mut step).await,
        };
        match tried {
            Err(problem) if matches!(problem.kind, ProblemKind::ReadOnly | ProblemKind::Credentials) => Err(problem),
            other => Ok((step, other.err())),
        }
    }

    async fn try_create(&self, step: &mut Step) -> Result<(), Problem> {
        if let Some(owner) = step.write.manifest.items("metadata.ownerReferences").first() {
            let (kind, name) = (owner.string("kind"), owner.string("name"));
            step.notices.push(Notice::Warning(text!(
                "It names {kind} {name} as its owner. Unless that very object is in this cluster, Kubernetes deletes it again.",
                "它以 {kind} {name} 为所有者。如果该对象不在此集群中，Kubernetes 会将它再次删除。"
            )));
        }
        step.findings.extend(findings::of_warnings(&self.post(&step.write, Run::Dry).await?.warnings));
        Ok(())
    }

    async fn try_change(&self, step: &mut Step, live: &Value, hidden: bool) -> Result<(), Problem> {
        step.write.seen = Some(apply::see(live));
        let reply = match self.apply(&step.write, Run::Dry, false, None).await {
            Err(problem) if !apply::takeovers(&problem).is_empty() => {
                step.write.takeovers = apply::takeovers(&problem);
                self.apply(&step.write, Run::Dry, true, None).await?
            }
            other => other?,
        };
        step.findings.extend(findings::of_warnings(&reply.warnings));
        if editable(live) == editable(&reply.body) {
            (step.effect, step.sides) = (Effect::Unchanged, None);
            step.write.takeovers.clear();
        } else {
            step.effect = Effect::Change;
            step.notices = notices(&step.write.object.resource, live, &reply.body);
            step.sides = Some(sides(Some(live), &reply.body, hidden)?);
        }
        Ok(())
    }
}

/// Whether `earlier` writes the definition of `step`'s kind.
fn redefines(earlier: &Step, step: &Step) -> bool {
    earlier.kind == address::DEFINITION
        && earlier.effect.writes()
        && earlier.write.object.name == step.write.object.resource
}

/// Whether a dry run failed only for want of what `earlier` will create: a Namespace, a ServiceAccount, a
/// PriorityClass.
fn lacks(refusal: &Problem, earlier: &Step) -> bool {
    let name = &earlier.write.object.name;
    let said = refusal.detail.as_deref().unwrap_or_default();
    // What comes before is the refused object's own kind and name.
    let reason = said.split_once(" is forbidden: ").map_or(said, |(_, reason)| reason);
    matches!(earlier.effect, Effect::Create | Effect::CreateLater)
        && matches!(refusal.kind, ProblemKind::NotFound | ProblemKind::Forbidden)
        && reason.ends_with(" found")
        && reason.to_lowercase().contains(&earlier.kind.to_lowercase())
        && reason.split([' ', '"']).any(|word| word == name)
}
