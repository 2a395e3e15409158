use super::pod;
use crate::base::text::Label;
use crate::features::workloads::forms::previews;
use crate::form::Format;
use crate::form::metadata::{self, NAME_LOCK};
use crate::form::schema::{Field, Form, Lock, Width, choice, flag, group, lock, preview, section, tabs, text, titled};
use crate::form::suggest::Suggest;
use crate::kube::views::Job;

const JOB_FIELDS: &[Field] = &[
    titled(
        "",
        "Work",
        "执行",
        &[
            text("completions", "Completions", "完成次数", Format::COUNT)
                .help("How many pods must succeed.", "需要成功结束的容器组个数。"),
            text("parallelism", "Parallelism", "并行数", Format::COUNT).or("1"),
            choice("completionMode", "Completion mode", "完成模式", &["NonIndexed", "Indexed"]).or("NonIndexed"),
        ],
    ),
    titled(
        "",
        "Failures and clean-up",
        "失败与清理",
        &[
            choice("template.spec.restartPolicy", "Restart policy", "重启策略", &["Never", "OnFailure"])
                .required()
                .help(
                    "Never retries in a new pod, OnFailure in the same one.",
                    "Never 在新容器组中重试，OnFailure 在原容器组中重试。",
                ),
            text("backoffLimit", "Retries", "重试次数", Format::COUNT).or("6"),
            text("activeDeadlineSeconds", "Deadline (s)", "最长运行时间（秒）", Format::LARGE),
            text("ttlSecondsAfterFinished", "Delete when finished for (s)", "结束后保留（秒）", Format::COUNT),
        ],
    ),
];

const SUSPEND: Field = flag("suspend", "Suspended", "暂停").or("false");

const fn fixed(path: &'static str) -> Lock {
    lock(path, Label("Kubernetes refuses to change this on an existing Job.", "Kubernetes 不允许修改已有任务的此项。"))
}

/// Until a suspended Job first starts, it can be sent to other nodes.
const UNSTARTED_TEMPLATE: Lock = Lock {
    except: &[
        "spec.template.metadata",
        "spec.template.spec.nodeSelector",
        "spec.template.spec.tolerations",
        "spec.template.spec.affinity.nodeAffinity",
        "spec.template.spec.schedulingGates",
    ],
    applies: |job| Job::of(job).spec().suspend() && Job::of(job).status().start_time().is_empty(),
    ..fixed("spec.template")
};

/// An Indexed Job's completions can change together with its parallelism.
const COMPLETIONS: Lock =
    Lock { applies: |job| Job::of(job).spec().completion_mode() != "Indexed", ..fixed("spec.completions") };

pub const JOB: Form = Form {
    title: Label("Job", "任务"),
    api_version: "batch/v1",
    kind: "Job",
    blank: r#"{"spec":{"template":{"spec":{"restartPolicy":"Never","containers":[{}]}}}}"#,
    root: tabs(&[
        // The name is a label of its pods.
        metadata::tab(&metadata::fields(Format::Name(63))),
        titled("spec", "Job", "任务", &[SUSPEND, group("", JOB_FIELDS)]),
        pod::template("spec.template"),
    ]),
    locks: &[NAME_LOCK, UNSTARTED_TEMPLATE, fixed("spec.template"), COMPLETIONS, fixed("spec.completionMode")],
    earlier_versions: &[],
    names_app: true,
};

const SCHEDULE: &[Field] = &[
    text("schedule", "Schedule", "时间表", Format::Schedule)
        .required()
        .width(Width::Half)
        .suggest(Suggest::Values(&["*/5 * * * *", "0 * * * *", "0 3 * * *", "0 9 * * 1-5", "0 0 1 * *"]))
        .help("Minute, hour, day of the month, month, day of the week.", "依次为分、时、日、月、星期。"),
    text("timeZone", "Time zone", "时区", Format::Word)
        .width(Width::Half)
        .suggest(Suggest::Values(&[
            "Etc/UTC",
            "Asia/Shanghai",
            "Asia/Tokyo",
            "Europe/Berlin",
            "Europe/London",
            "America/New_York",
            "America/Los_Angeles",
        ]))
        .help("Without one, that of the cluster's controller.", "不填则使用集群控制器的时区。"),
    preview(previews::SCHEDULE),
    choice("concurrencyPolicy", "If the last run is not over", "上次运行未结束时", &["Allow", "Forbid", "Replace"])
        .or("Allow"),
    text("startingDeadlineSeconds", "Start at most so late (s)", "最迟启动期限（秒）", Format::LARGE),
    SUSPEND,
    text("successfulJobsHistoryLimit", "Successful Jobs to keep", "保留的成功任务数", Format::COUNT).or("3"),
    text("failedJobsHistoryLimit", "Failed Jobs to keep", "保留的失败任务数", Format::COUNT).or("1"),
];

pub const CRON_JOB: Form = Form {
    title: Label("CronJob", "定时任务"),
    api_version: "batch/v1",
    kind: "CronJob",
    blank: r#"{"spec":{"jobTemplate":{"spec":{"template":{"spec":{"restartPolicy":"Never","containers":[{}]}}}}}}"#,
    root: tabs(&[
        // Its Jobs' names are 11 characters longer.
        metadata::tab(&metadata::fields(Format::Name(52))),
        titled("spec", "CronJob", "定时任务", SCHEDULE),
        titled(
            "spec.jobTemplate",
            "Job template",
            "任务模板",
            &[
                group("spec", JOB_FIELDS),
                section("metadata", "Labels and annotations", "标签与注解", &[metadata::LABELS, metadata::ANNOTATIONS]),
            ],
        ),
        pod::template("spec.jobTemplate.spec.template"),
    ]),
    locks: &[NAME_LOCK],
    earlier_versions: &[],
    names_app: true,
};
