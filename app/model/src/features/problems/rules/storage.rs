//! Why a volume claim does not bind, by the rules of the volume controller.

use crate::base::text::Text;
use crate::cache::snapshot::Rows;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row, suggest, suggest_or_list};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{ClaimFacts, VolumeFacts};
use crate::kube::conditions::second_of;
use crate::kube::requests::thousandths;
use crate::kube::resources::{PODS, STORAGE_CLASSES, VOLUME_CLAIMS, VOLUMES};
use crate::kube::views::StorageClass;
use crate::text;

/// Of a class whose volumes are all made by hand.
const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";
/// The rest of a manifest may still be on its way.
const SETTLING_SECONDS: i64 = 5;
const RETRYING_SECONDS: i64 = 15;
const PROVISIONING_SECONDS: i64 = 30;
/// The nearest volume is sought among so many of the likeliest.
const MAX_COMPARED: usize = 50;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let claims = context.each(VOLUME_CLAIMS);
    let unbound = claims.with::<ClaimFacts>().filter(|(row, claim)| !claim.is_bound() && !row.is_deleting());
    unbound.filter_map(|(row, claim)| Some(diagnose(context, row, claim)?.since(row.created))).collect()
}

fn diagnose(context: &Context, row: &Row, claim: &ClaimFacts) -> Option<Diagnosis> {
    let (name, class, volume) = (&row.name, claim.class.as_deref().unwrap_or_default(), &claim.volume);
    if claim.phase == "Lost" {
        let sentence =
            text!("Volume {volume} of claim {name} no longer exists.", "声明 {name} 的存储卷 {volume} 已不存在。");
        return Some(Diagnosis::new(Code::VolumeLost, row, sentence));
    }
    if !context.has_lasted(row.created, SETTLING_SECONDS) {
        return None;
    }
    let (Some(classes), Some(volumes)) = (context.list(STORAGE_CLASSES), context.list(VOLUMES)) else {
        return from_events(context, row, class);
    };
    let object = classes.named(class).map(|class| context.object(class));
    let spec = object.as_deref().map(StorageClass::of);
    let is_delayed = spec.is_some_and(|spec| spec.volume_binding_mode() == "WaitForFirstConsumer") && volume.is_empty();
    if is_delayed && !claim.has_node && !has_consumer(context, row) {
        return Some(waiting(row));
    }
    if matching(row, claim, &volumes).next().is_some() {
        return None;
    }
    let mismatch = || nearest(context, row, claim, &volumes);
    let has_own_volumes = volumes.with::<VolumeFacts>().any(|(_, one)| one.class == class && one.claim.is_none());
    match spec.map(StorageClass::provisioner) {
        _ if !volume.is_empty() => Some(mismatch()),
        Some(NO_PROVISIONER) => {
            let sentence = text!(
                "Storage class {class} has no provisioner, so its volumes are made by hand.",
                "存储类 {class} 没有供应程序，其存储卷需要手动创建。"
            );
            Some(mismatch().detail(sentence))
        }
        // The scheduler has yet to pick a node, and the pod's own problem says why.
        Some(_) if is_delayed && !claim.has_node => None,
        Some(provisioner) => unprovisioned(context, row, class, provisioner),
        None if claim.class.is_none() && !has_own_volumes => no_default(context, row, &classes),
        // Volumes that are made by hand need only agree on the name of a class.
        None if class.is_empty() || volumes.with::<VolumeFacts>().any(|(_, one)| one.class == class) => {
            Some(mismatch())
        }
        None => {
            let of_volumes =
                volumes.with::<VolumeFacts>().map(|(_, one)| one.class.as_str()).filter(|class| !class.is_empty());
            let known: std::collections::BTreeSet<_> = classes.names().chain(of_volumes).collect();
            let sentence =
                text!("Storage class {class} of claim {name} does not exist.", "声明 {name} 的存储类 {class} 不存在。");
            Some(Diagnosis::new(Code::ClassMissing, row, sentence.then(suggest_or_list(class, known.into_iter()))))
        }
    }
}

fn waiting(row: &Row) -> Diagnosis {
    let sentence = text!(
        "It waits for the first pod that uses it. That is normal for its class.",
        "它在等待第一个使用它的容器组。对其存储类而言这是正常的。"
    );
    Diagnosis::new(Code::Note, row, sentence)
}

fn has_consumer(context: &Context, claim: &Row) -> bool {
    // An ephemeral volume's claim is owned by its pod, and named after it.
    let is_owner = |(end, _)| {
        context.each(PODS).named(&claim.name[..end]).is_some_and(|pod| claim.owner.as_deref() == Some(&pod.uid))
    };
    context.users_of(claim).next().is_some() || (claim.owner.is_some() && claim.name.match_indices('-').any(is_owner))
}

/// The volumes that a claim could get, if it may only get one that is made by hand. `None` if any node will do.
pub fn candidates(context: &Context, row: &Row, claim: &ClaimFacts) -> Option<Vec<Row>> {
    let class = context.object(context.list(STORAGE_CLASSES)?.named(claim.class.as_deref()?)?);
    let volumes = context.list(VOLUMES).filter(|_| StorageClass::of(&class).provisioner() == NO_PROVISIONER)?;
    Some(matching(row, claim, &volumes).cloned().collect())
}

fn matching<'a>(row: &'a Row, claim: &'a ClaimFacts, volumes: &'a Rows) -> impl Iterator<Item = &'a Row> {
    let named = volumes.iter().filter(|volume| claim.volume.is_empty() || *volume.name == claim.volume);
    // Most volumes are another claim's, which is quickly told.
    let is_taken = |volume: &Row| {
        volume.facts::<VolumeFacts>().and_then(|one| one.claim.as_ref()).is_some_and(|[_, name, _]| **name != *row.name)
    };
    named.filter(move |volume| !is_taken(volume) && differences(row, claim, volume).is_empty())
}

/// How a volume fails a claim. One that is asked for by name need not match the selector, and one that is reserved for
/// the claim need not match that or the class.
fn differences(row: &Row, claim: &ClaimFacts, volume_row: &Row) -> Vec<Text> {
    let Some(volume) = volume_row.facts::<VolumeFacts>() else { return Vec::new() };
    let is_own = |[namespace, name, uid]: &[String; 3]| {
        **namespace == *row.namespace && **name == *row.name && (uid.is_empty() || **uid == *row.uid)
    };
    let (is_reserved, is_named) = (volume.claim.as_ref().is_some_and(is_own), !claim.volume.is_empty());
    let mut found = Vec::new();
    if is_reserved && is_named {
        return found;
    }
    let (has, needs) = (&volume.size, &claim.size);
    if thousandths(has) < thousandths(needs) {
        found.push(text!("it has {has}, and the claim asks for {needs}", "它的容量为 {has}，而声明需要 {needs}"));
    }
    let (has, needs) = (volume.access_modes.join(","), claim.access_modes.join(","));
    if !claim.access_modes.iter().all(|mode| volume.access_modes.contains(mode)) {
        found.push(text!(
            "its access mode is {has}, and the claim asks for {needs}",
            "它的访问模式为 {has}，而声明需要 {needs}"
        ));
    }
    let (has, needs) = (&volume.volume_mode, &claim.volume_mode);
    if has != needs {
        found.push(text!(
            "its volume mode is {has}, and the claim asks for {needs}",
            "它的卷模式为 {has}，而声明需要 {needs}"
        ));
    }
    let (has, needs) = (&volume.class, claim.class.as_deref().unwrap_or_default());
    if has != needs && !is_reserved {
        found.push(text!(
            "its class is “{has}”, and the claim asks for “{needs}”",
            "它的存储类为“{has}”，而声明需要“{needs}”"
        ));
    }
    let (labels, selector) = (&volume_row.labels, &claim.selector);
    if !is_reserved && !is_named && !selector.matches(|key| labels.get(key)) {
        found.push(text!(
            "its labels “{labels}” do not match the selector {selector}",
            "它的标签“{labels}”不匹配选择器 {selector}"
        ));
    }
    match &volume.claim {
        _ if volume_row.is_deleting() => found.push(text!("it is being deleted", "它正在删除中")),
        Some([namespace, name, _]) if !is_reserved => found.push(match volume.phase.as_str() {
            "Released" | "Failed" => text!(
                "it is released, and its claimRef still names the deleted claim {namespace}/{name}",
                "它已被释放，但其 claimRef 仍指向已删除的声明 {namespace}/{name}"
            ),
            _ => text!("it belongs to claim {namespace}/{name}", "它属于声明 {namespace}/{name}"),
        }),
        _ => {}
    }
    found
}

fn nearest(context: &Context, row: &Row, claim: &ClaimFacts, volumes: &Rows) -> Diagnosis {
    let (name, wanted, size, modes) = (&row.name, &claim.volume, &claim.size, claim.access_modes.join(","));
    let considered = volumes.with::<VolumeFacts>().filter(|(volume, _)| wanted.is_empty() || *volume.name == **wanted);
    let rank =
        |facts: &VolumeFacts| (facts.class != claim.class.as_deref().unwrap_or_default(), facts.phase == "Bound");
    let mut considered: Vec<_> = considered.collect();
    considered.sort_by_key(|(_, facts)| rank(facts));
    let ranked = considered
        .iter()
        .take(MAX_COMPARED)
        .map(|(volume, facts)| (rank(facts), differences(row, claim, volume), volume));
    let Some((_, differences, volume)) = ranked.min_by_key(|(rank, differences, _)| (*rank, differences.len())) else {
        let sentence = match wanted.is_empty() {
            true => text!(
                "Claim {name} asks for {size}, {modes}, and there is no volume.",
                "声明 {name} 需要 {size}、{modes}，但没有任何存储卷。"
            ),
            false => text!(
                "Volume {wanted}, which claim {name} names, does not exist.",
                "声明 {name} 指定的存储卷 {wanted} 不存在。"
            )
            .then(suggest(wanted, volumes.names())),
        };
        return Diagnosis::new(Code::NoVolumeMatches, row, sentence);
    };
    let (en, zh): (Vec<_>, Vec<_>) = differences.into_iter().map(|one| (one.en, one.zh)).unzip();
    let (near, en, zh) = (&volume.name, en.join("; "), zh.join("；"));
    let sentence = match wanted.is_empty() {
        true => text!(
            "No volume matches claim {name}. The nearest is {near}: {en}.",
            "没有存储卷匹配声明 {name}。最接近的是 {near}：{zh}。"
        ),
        false => text!("Claim {name} names volume {near}, but {en}.", "声明 {name} 指定了存储卷 {near}，但{zh}。"),
    };
    Diagnosis::new(Code::NoVolumeMatches, row, sentence).linking([context.link(volume)])
}

/// `None` if there is a default, which the controller is about to give to the claim.
fn no_default(context: &Context, row: &Row, classes: &Rows) -> Option<Diagnosis> {
    let is_default = |class: &Row| {
        let object = context.object(class);
        let mut annotations = StorageClass::of(&object).metadata().annotations().iter();
        annotations.any(|(key, value)| key.ends_with("kubernetes.io/is-default-class") && value == "true")
    };
    let name = &row.name;
    let sentence = text!(
        "Claim {name} names no storage class, and the cluster has no default one.",
        "声明 {name} 未指定存储类，集群也没有默认存储类。"
    );
    let sentence = sentence.then((!classes.is_empty()).then(|| suggest_or_list("", classes.names())));
    (!classes.iter().any(is_default)).then(|| Diagnosis::new(Code::NoDefaultClass, row, sentence))
}

fn unprovisioned(context: &Context, row: &Row, class: &str, provisioner: &str) -> Option<Diagnosis> {
    let (name, events) = (&row.name, context.events(row));
    if let Some(event) = events.iter().find(|event| event.reason == "ProvisioningFailed") {
        let sentence = text!(
            "Provisioner {provisioner} of class {class} fails to make a volume for claim {name}.",
            "存储类 {class} 的供应程序 {provisioner} 无法为声明 {name} 创建存储卷。"
        );
        // Its next attempt often succeeds.
        let is_due = context.has_lasted(second_of(&event.first), RETRYING_SECONDS);
        return is_due.then(|| Diagnosis::new(Code::NoProvisioner, row, sentence).quoting(&event.message));
    }
    let sentence = text!(
        "Provisioner {provisioner} of class {class} has made no volume for claim {name}, and has reported no error.",
        "存储类 {class} 的供应程序 {provisioner} 没有为声明 {name} 创建存储卷，也没有报告错误。"
    );
    // A provisioner says so when it starts on a volume, and some take many minutes.
    if events.iter().any(|event| event.reason == "Provisioning") {
        let sentence =
            text!("Provisioner {provisioner} is making its volume.", "供应程序 {provisioner} 正在为它创建存储卷。");
        return Some(Diagnosis::new(Code::Note, row, sentence));
    }
    // A delayed claim's time begins when the controller first asks for its volume.
    let asked =
        events.iter().filter(|event| event.reason == "ExternalProvisioning").map(|event| second_of(&event.first));
    let first_use = || context.users_of(row).map(|pod| pod.created).min();
    let since = asked.min().or_else(first_use).unwrap_or_default().max(row.created);
    context.has_lasted(since, PROVISIONING_SECONDS).then(|| Diagnosis::new(Code::NoProvisioner, row, sentence))
}

/// For a reader who may not list classes or volumes.
fn from_events(context: &Context, row: &Row, class: &str) -> Option<Diagnosis> {
    let (name, events) = (&row.name, context.events(row));
    let said = events.iter().find(|event| event.warning).or(events.first()).map_or("", |event| &event.message);
    if said.starts_with("storageclass") && said.ends_with("not found") {
        let sentence =
            text!("Storage class {class} of claim {name} does not exist.", "声明 {name} 的存储类 {class} 不存在。");
        return Some(Diagnosis::new(Code::ClassMissing, row, sentence));
    }
    let sentence = text!(
        "Claim {name} is not bound. Why is not known without the right to list storage classes and volumes.",
        "声明 {name} 尚未绑定。没有列出存储类和存储卷的权限，无法得知原因。"
    );
    let is_overdue =
        (!said.is_empty() || has_consumer(context, row)) && context.has_lasted(row.created, PROVISIONING_SECONDS);
    is_overdue.then(|| Diagnosis::new(Code::NotReady, row, sentence).quoting(said))
}
