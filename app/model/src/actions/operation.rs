//! One-step changes that need at most a number from the user.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::text::{Text, half_width};
use crate::kube::image::ImageChange;
use crate::kube::views::{CronJob, HorizontalPodAutoscaler, RollingWorkload};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Scale(i32),
    /// Suspends a CronJob, or with `false` resumes it.
    Suspend(bool),
    RunNow,
    Evict,
    /// Cordons a node, or with `false` uncordons it.
    Cordon(bool),
}

/// What a dialog needs to know about one workload before it scales it or changes its images.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub replicas: Option<i64>,
    /// Each container as it is now, with an empty `to`.
    pub containers: Vec<ImageChange>,
    pub notices: Vec<Text>,
}

/// A number of replicas as the user typed it.
pub fn replica_count(typed: &str) -> Result<i32, Text> {
    let typed: String = typed.chars().map(half_width).collect();
    let typed = typed.trim();
    typed.parse().ok().filter(|count| *count >= 0).ok_or_else(|| {
        text!(
            "“{typed}” is not a number of replicas. Write a whole number from 0 to 2147483647.",
            "“{typed}” 不是有效的副本数。请填写 0 到 2147483647 之间的整数。"
        )
    })
}

/// Why a change to a workload's pod template would not replace every pod.
pub fn rollout_hold(workload: &Value) -> Option<Text> {
    let workload = RollingWorkload::of(workload);
    let strategy = workload.as_stateful_set().spec().update_strategy();
    if workload.is_paused() {
        return Some(text!(
            "The Deployment is paused, so no pod is replaced until you resume it.",
            "此部署已暂停，容器组只有在您恢复它之后才会被替换。"
        ));
    }
    if let partition @ 1.. = strategy.partition() {
        return Some(text!(
            "The partition is {partition}, so pods with a lower number are not replaced.",
            "分区为 {partition}，序号小于它的容器组不会被替换。"
        ));
    }
    (strategy.type_() == "OnDelete").then(|| {
        text!(
            "The update strategy is OnDelete, so no pod is replaced until you delete it.",
            "更新策略为 OnDelete，容器组只有在被您删除之后才会被替换。"
        )
    })
}

/// The warning for scaling by hand, if `autoscaler` sets the count of the workload with this kind and name.
pub fn autoscaler_notice(autoscaler: &Value, kind: &str, name: &str) -> Option<Text> {
    let autoscaler = HorizontalPodAutoscaler::of(autoscaler);
    let target = autoscaler.spec().scale_target_ref();
    let (owner, max) = (autoscaler.metadata().name(), autoscaler.spec().max_replicas());
    let min = autoscaler.spec().min_replicas().unwrap_or(1);
    (target.kind() == kind && target.name() == name).then(|| {
        text!(
            "The autoscaler {owner} owns the count, between {min} and {max}, and will overrule yours. A count of 0 switches it off.",
            "副本数由自动伸缩 {owner} 在 {min} 到 {max} 之间控制，它会覆盖您设置的值。设为 0 则会停用它。"
        )
    })
}

/// The Job that `kubectl create job --from=cronjob/…` makes.
pub fn manual_job(cron_job: &Value) -> Value {
    let cron_job = CronJob::of(cron_job);
    let (name, template) = (cron_job.metadata().name(), cron_job.spec().job_template());
    let mut annotations = template.metadata().annotations().raw().as_object().cloned().unwrap_or_default();
    annotations.entry("cronjob.kubernetes.io/instantiate").or_insert("manual".into());
    let uid = cron_job.metadata().uid();
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {
            "generateName": format!("{name}-manual-"),
            "labels": template.metadata().labels().raw(),
            "annotations": annotations,
            "ownerReferences": [{"apiVersion": "batch/v1", "kind": "CronJob", "name": name, "uid": uid, "controller": true}],
        },
        "spec": template.spec().raw(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_read_as_people_type_it_or_refused_by_name() {
        assert_eq!((replica_count(" ３ "), replica_count("0")), (Ok(3), Ok(0)));
        for typed in ["-1", "1.5", "two", "2147483648"] {
            assert!(replica_count(typed).unwrap_err().en.starts_with(&format!("“{typed}”")));
        }
    }

    #[test]
    fn a_partition_holds_pods_back_unless_it_is_zero() {
        let hold =
            |partition| rollout_hold(&json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": partition}}}}));
        assert!(hold(2).unwrap().en.starts_with("The partition is 2"));
        assert_eq!(hold(0), None);
    }

    #[test]
    fn an_autoscaler_of_a_namesake_of_another_kind_is_no_reason_to_warn() {
        let autoscaler = json!({"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 5}});
        assert!(autoscaler_notice(&autoscaler, "Deployment", "web").unwrap().en.contains("between 1 and 5"));
        assert_eq!(autoscaler_notice(&autoscaler, "StatefulSet", "web"), None);
    }
}
