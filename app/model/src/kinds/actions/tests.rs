//! What holds across the table of actions.

use serde_json::json;

use super::*;
use crate::actions::delete::Propagation;
use crate::features::pipelines::PipelineAction;

#[test]
fn an_audit_code_has_one_meaning() {
    for (code, label) in audit_labels() {
        assert_eq!(audit_label(code), Some(label), "{code}");
    }
}

#[test]
fn each_write_carries_its_targets_uid() {
    let requests: [ActionRequest; AUDIT_LABELS.len()] = [
        Cordon.into(),
        Uncordon.into(),
        PauseRollout.into(),
        ResumeRollout.into(),
        Evict.into(),
        RunAgain.into(),
        SetLabels(Default::default()).into(),
        SetTaints::default().into(),
        RunNow.into(),
        Suspend.into(),
        Resume.into(),
        Delete(Propagation::Background).into(),
        RemoveGates(Vec::new()).into(),
        Restart.into(),
        Scale(1).into(),
        SetImages(Vec::new()).into(),
    ];
    let object = ObjectRef { resource: "deployments.apps".into(), ..ObjectRef::default() };
    let target = Target { object, uid: "the-uid".into() };
    let failed = json!({"conditions": [{"type": "Failed", "status": "True"}]});
    for request in requests {
        // A target that is always read first has been compared by then.
        let current = (request.reading() == ReadFirst::Always)
            .then(|| json!({"metadata": {"uid": target.uid}, "status": failed}));
        let write = request.write(&target, &current.unwrap_or_default(), Timestamp::UNIX_EPOCH).unwrap();
        assert!(write.body.to_string().contains(&target.uid), "{request:?}");
    }
}

#[test]
fn a_pipelines_call_is_recorded_under_the_code_of_the_same_action_in_the_console() {
    assert_eq!(PipelineAction::ALL.map(PipelineAction::name), [SetImages::AUDIT_CODE, Restart::AUDIT_CODE]);
}

#[test]
fn a_shared_console_needs_a_further_right_to_change_images_and_none_to_restart() {
    let workload = ObjectRef { resource: "deployments.apps".into(), ..ObjectRef::default() };
    let resources = |action: Action, shared| -> Vec<_> {
        let groups = action.rights(&workload, shared).into_groups();
        groups.iter().map(|group| group[0].object.resource.clone()).collect()
    };
    assert_eq!(resources(Action::SetImages, true), ["deployments.apps", "update-image-tag.cd.kuboard.cn"]);
    assert_eq!(resources(Action::SetImages, false), ["deployments.apps"]);
    assert_eq!(resources(Action::Restart, true), ["deployments.apps"]);
}
