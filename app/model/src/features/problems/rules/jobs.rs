//! Jobs that have failed, and CronJobs whose runs fail or are missed.

use std::collections::HashMap;

use jiff::Timestamp;

use super::pods;
use super::troubled_pod::TroubledPod;
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{PodFacts, WorkloadFacts};
use crate::features::problems::remedy::Remedy;
use crate::kube::conditions::second_of;
use crate::kube::cron;
use crate::kube::resources::{CRON_JOBS, JOBS, PODS};
use crate::text;

/// How late the controller may start a run.
const LATE_SECONDS: i64 = 20;
/// Without a time zone, the schedule is read in that of the controller, which is not known.
const ANY_ZONE_SECONDS: i64 = 14 * 3600;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let (jobs, mut found) = (context.each(JOBS), Vec::new());
    let mut runs = HashMap::<_, Vec<_>>::new();
    for (row, job) in jobs.with::<WorkloadFacts>().filter(|(row, _)| !row.is_deleting()) {
        match context.owners(row).into_iter().find(|owner| owner.is(CRON_JOBS)) {
            Some(cron_job) => runs.entry(cron_job.uid.clone()).or_default().push((row, job)),
            None => found.extend(failed(context, Code::JobFailed, row, job)),
        }
        let attempts = if job.has_succeeded() { failed_pods(context, row) } else { Vec::new() };
        if !attempts.is_empty() {
            let sentence =
                text!("Some attempts failed, and then the Job succeeded.", "有些尝试失败了，但任务最终成功。");
            found.push(Diagnosis::new(Code::Note, row, sentence).affecting(attempts));
        }
    }
    for (row, cron_job) in context.each(CRON_JOBS).with::<WorkloadFacts>() {
        let mut own = runs.remove(&row.uid).unwrap_or_default();
        own.sort_by(|(one, _), (other, _)| (&other.created, &other.name).cmp(&(&one.created, &one.name)));
        let (ended, active): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|(_, job)| job.has_succeeded() || job.failure().is_some());
        // A run that has succeeded may not be kept.
        let is_unmended = |job: &WorkloadFacts| job.failure().is_some_and(|one| one.since > cron_job.last_success);
        let (failing, earlier) = ended.split_at(ended.iter().take_while(|(_, job)| is_unmended(job)).count());
        let with_pods = |(run, _): &(&Row, _)| [vec![(*run).clone()], failed_pods(context, run)].concat();
        let last = failing.first().and_then(|(run, job)| failed(context, Code::CronJobFails, run, job));
        found.extend(last.map(|last| last.variant("").affecting(failing.iter().flat_map(with_pods))));
        for run in earlier.iter().filter(|(_, job)| job.failure().is_some()) {
            let sentence =
                text!("This run failed, and a later one has succeeded.", "这次执行失败了，但之后的执行已成功。");
            found.push(Diagnosis::new(Code::Note, run.0, sentence).affecting(with_pods(run)));
        }
        found.extend(missed(context, row, cron_job, active.first().map(|(run, _)| *run)));
    }
    found
}

fn failed_pods(context: &Context, job: &Row) -> Vec<Row> {
    let pods = context.snapshot.owned_by(PODS, context.namespace, &job.uid).unwrap_or_default();
    pods.with::<PodFacts>().filter(|(_, pod)| pod.failure().is_some()).map(|(row, _)| row.clone()).collect()
}

fn failed(context: &Context, code: Code, row: &Row, job: &WorkloadFacts) -> Option<Diagnosis> {
    let (failure, name) = (job.failure()?, &row.name);
    let (reason, seconds) = (&failure.reason, job.deadline.unwrap_or_default());
    let sentence = match reason.as_str() {
        "DeadlineExceeded" => text!(
            "Job {name} has failed: it ran past its deadline of {seconds} s.",
            "任务 {name} 失败：运行时间超过了 {seconds} 秒的期限。"
        ),
        _ => text!("Job {name} has failed: {reason}.", "任务 {name} 失败：{reason}。"),
    };
    let pods = failed_pods(context, row);
    let last =
        pods.iter().max_by_key(|pod| &pod.created).and_then(|pod| pods::on_its_node(&TroubledPod::of(context, pod)?));
    let found = context.diagnose(code, row, sentence.then(last.as_ref().map(|last| last.sentence.clone())));
    let found = found.affecting(pods.iter().cloned()).since(failure.since).quoting(&failure.message);
    let (log, mut steps) = last.map(|last| (last.log, last.steps)).unwrap_or_default();
    if reason == "DeadlineExceeded" {
        let field = "spec.jobTemplate.spec.activeDeadlineSeconds";
        steps.push(Remedy::edit(&found.object, field, Label("Edit the deadline", "修改期限")));
    }
    // A Job's own template cannot be changed.
    Some(Diagnosis { log, steps: if code == Code::CronJobFails { steps } else { Vec::new() }, ..found })
}

fn missed(context: &Context, row: &Row, cron_job: &WorkloadFacts, active: Option<&Row>) -> Option<Diagnosis> {
    let plan = cron_job.schedule.as_deref()?;
    let due = cron::next_run(&plan.expression, &plan.time_zone, Timestamp::from_second(plan.last_run).ok()?)?;
    let slack = if plan.time_zone.is_empty() && !cron::is_hourly(&plan.expression) { ANY_ZONE_SECONDS } else { 0 };
    if !context.has_lasted(due.as_second(), LATE_SECONDS + slack) {
        return None;
    }
    let (expression, events) = (&plan.expression, context.events(row));
    let sentence = text!(
        "By its schedule {expression}, a run was due at {due} and has not started.",
        "按照时间表 {expression}，应在 {due} 执行一次，但并未启动。"
    );
    let said = events.iter().find(|event| event.warning && second_of(&event.last) >= due.as_second());
    let found = Diagnosis::new(Code::CronJobMissed, row, sentence)
        .since(due.as_second())
        .quoting(said.map_or("", |event| &event.message));
    let explained = |found: Diagnosis, why| Diagnosis { sentence: found.sentence.clone().then(why), ..found };
    Some(match (active.filter(|_| plan.forbids_overlap), plan.starting_deadline) {
        (Some(run), _) => {
            let name = &run.name;
            let why = text!(
                "Job {name} is still running, and its concurrency policy is Forbid.",
                "任务 {name} 仍在运行，而其并发策略为 Forbid。"
            );
            explained(found, why).linking([context.link(run)]).caused_by(Role::Either, [run])
        }
        (_, Some(seconds)) if said.is_none_or(|event| event.reason == "MissSchedule") => {
            let why =
                text!("It skips a run that is more than {seconds} s late.", "延迟超过 {seconds} 秒的执行会被跳过。");
            explained(found, why).step(Remedy::edit(
                row,
                "spec.startingDeadlineSeconds",
                Label("Edit the deadline", "修改期限"),
            ))
        }
        _ => found,
    })
}
