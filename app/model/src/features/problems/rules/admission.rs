//! Why the API server refuses the pods that a controller tries to create.

use super::webhooks;
use crate::base::text::{Label, Text};
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Lookup, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::WorkloadFacts;
use crate::features::problems::remedy::Remedy;
use crate::kube::requests::thousandths;
use crate::kube::resources::{LIMIT_RANGES, NAMESPACES, QUOTAS, SERVICE_ACCOUNTS, WORKLOADS};
use crate::kube::views::{LimitRange, LimitRangeItem, ResourceQuota};
use crate::text;

/// A rollout's surge can ask for a pod a moment before an old one is stopped.
const SURGE_SECONDS: i64 = 5;
const EXCEEDED: &str = "exceeded quota: ";

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let diagnose = |(row, workload): (&Row, &WorkloadFacts)| {
        let (said, since) = workload.refusal(|| context.events(row)).filter(|_| !row.is_deleting())?;
        // A controller waits ever longer between its attempts, so its last refusal can outlive the cause.
        let found = explain(context, row, &said).unwrap_or_else(|| {
            let sentence = text!(
                "Its pods were refused for a cause that has since changed. The controller will try again, within about 17 minutes.",
                "其容器组曾被拒绝，但原因已发生变化。控制器会在约 17 分钟内重试。"
            );
            Diagnosis::new(Code::Note, row, sentence)
        });
        let found = found.since(since).quoting(&said);
        if found.code == Code::Quota && said.contains(EXCEEDED) {
            unless_passing(context, row, found, since)
        } else {
            Some(found)
        }
    };
    WORKLOADS
        .iter()
        .flat_map(|resource| context.each(resource).with().filter_map(diagnose).collect::<Vec<_>>())
        .collect()
}

/// A pod counts against a quota until it is gone.
fn unless_passing(context: &Context, row: &Row, found: Diagnosis, since: i64) -> Option<Diagnosis> {
    let pods = context.pods_of(&context.top(row));
    let leaving: Vec<_> = pods.iter().filter(|pod| pod.is_deleting()).collect();
    if !leaving.is_empty() {
        return Some(found.caused_by(Role::Symptom, leaving));
    }
    (pods.is_empty() || context.has_lasted(since, SURGE_SECONDS)).then_some(found)
}

/// What lies between `start` and the first of `ends`.
fn between<'a>(text: &'a str, start: &str, ends: &[char]) -> Option<&'a str> {
    text.split_once(start)?.1.split(ends).next()
}

/// `None` if the cause is gone.
fn explain(context: &Context, row: &Row, said: &str) -> Option<Diagnosis> {
    if let Some(name) = between(said, EXCEEDED, &[',']) {
        return exceeded(context, row, name, said);
    }
    if let Some((name, rest)) =
        said.split_once("failed quota: ").and_then(|(_, rest)| rest.split_once(": must specify "))
    {
        let sentence = text!(
            "The quota {name} does not admit the new pods. They must specify {rest}.",
            "资源配额 {name} 不允许创建新的容器组，它们必须设置 {rest}。"
        );
        let container = between(rest, "for: ", &[',', ';']);
        let edit = edit_resources(context, row, container, rest.split([' ', ',']).next().unwrap_or_default());
        return Some(context.diagnose(Code::Quota, row, sentence).linking(quota(context, name)?.1).step(edit));
    }
    if let Some(level) = between(said, "violates PodSecurity \"", &['"']) {
        let (namespace, lacks) =
            (context.namespace, said.split_once(&format!("{level}\": ")).map_or("", |(_, rest)| rest));
        let own = context.snapshot.peek(NAMESPACES, None).and_then(|all| all.named(namespace).cloned());
        let enforced = own.as_ref().and_then(|own| own.label("pod-security.kubernetes.io/enforce"));
        let lacks = without_parentheses(lacks);
        let sentence = match enforced {
            Some(now) if !level.starts_with(now) => return None,
            None if own.is_some() => text!(
                "The Pod Security level {level} refused the pods: {lacks}. Namespace {namespace} names no level, so that is the cluster's default, or its label has since been removed.",
                "Pod 安全级别 {level} 拒绝了容器组：{lacks}。名称空间 {namespace} 未指定级别，因此这是集群的默认级别，或其标签已被移除。"
            ),
            _ => text!(
                "Namespace {namespace} enforces the Pod Security level {level}, which the pods violate: {lacks}.",
                "名称空间 {namespace} 强制执行 Pod 安全级别 {level}，而容器组违反了：{lacks}。"
            ),
        };
        let label = Label("Edit the security context", "修改安全上下文");
        let edit = context.edit_template(row, label, |spec| {
            Some(format!("{}.securityContext", spec.container_path(&spec.containers.last()?.name)?))
        });
        return Some(context.diagnose(Code::PodSecurity, row, sentence).step(edit));
    }
    if let Some(name) = between(said, "failed calling webhook \"", &['"']) {
        return webhooks::refusing(context, row, name, said);
    }
    if let Some(name) = between(said, "serviceaccount \"", &['"']).filter(|_| said.ends_with("not found")) {
        let suggestion = match context.find(SERVICE_ACCOUNTS, name) {
            Lookup::Found(_) => return None,
            // A new namespace gets this one in a moment.
            _ if name == "default" && !context.has_lasted(row.created, 30) => return None,
            Lookup::Absent(suggestion) => Some(suggestion),
            Lookup::Unreadable => None,
        };
        let sentence = text!("Service account {name} does not exist.", "服务账号 {name} 不存在。").then(suggestion);
        let edit = context
            .edit_template(row, Label("Edit the account", "修改服务账号"), |_| Some("serviceAccountName".into()));
        return Some(context.diagnose(Code::AccountMissing, row, sentence).step(edit));
    }
    let cause = ["is forbidden: ", "is invalid: ", "Error creating: ", " error: "]
        .iter()
        .find_map(|mark| said.rsplit_once(mark));
    let cause = cause.map_or(said, |(_, cause)| cause).trim_matches(['[', ']']).trim_end_matches('.');
    if let Some(sentence) = limit_range(context, cause) {
        return Some(context.diagnose(Code::LimitRange, row, sentence?).step(edit_resources(context, row, None, "")));
    }
    let sentence = text!("The cluster refuses to admit the new pods: {cause}.", "集群拒绝创建新的容器组：{cause}。");
    let edit = context.edit_template(row, Label("Edit the class", "修改类"), |_| {
        let classes = [("PriorityClass", "priorityClassName"), ("RuntimeClass", "runtimeClassName")];
        classes.iter().find(|(kind, _)| cause.contains(kind)).map(|(_, field)| (*field).to_owned())
    });
    Some(context.diagnose(Code::Refused, row, sentence).step(edit))
}

/// `resource` is in a quota's spelling, in which a bare name is a request.
fn edit_resources(context: &Context, row: &Row, container: Option<&str>, resource: &str) -> Option<Remedy> {
    let field = match resource.split_once('.') {
        Some(("requests" | "limits", _)) => format!("resources.{resource}"),
        _ if resource.is_empty() => "resources".to_owned(),
        _ => format!("resources.requests.{resource}"),
    };
    context.edit_template(row, Label("Edit the resources", "修改资源"), |spec| {
        Some(format!("{}.{field}", spec.container_path(container.or(spec.containers.last().map(|one| &*one.name))?)?))
    })
}

fn without_parentheses(text: &str) -> String {
    let mut parts = text.split(" (");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |kept, part| kept + part.rsplit_once(')').map_or("", |(_, after)| after))
}

/// The quota and a link to it, unless it may not be read. `None` if it is gone.
fn quota(context: &Context, name: &str) -> Option<(Option<Row>, Option<crate::list::row::Cell>)> {
    match context.find(QUOTAS, name) {
        Lookup::Found(row) => Some((Some(row.clone()), Some(context.link(&row)))),
        Lookup::Absent(_) => None,
        Lookup::Unreadable => Some((None, None)),
    }
}

/// Of `exceeded quota: small, requested: cpu=2,pods=1, used: cpu=1,pods=3, limited: cpu=2,pods=3`.
fn exceeded(context: &Context, row: &Row, name: &str, said: &str) -> Option<Diagnosis> {
    let amounts =
        |mark: &str| between(said, mark, &[' ']).unwrap_or_default().split(',').filter_map(|pair| pair.split_once('='));
    let (found, link) = quota(context, name)?;
    let object = found.as_ref().map(|found| context.object(found));
    let is_claim = said.contains("persistentvolumeclaims \"");
    let Label(en, zh) = if is_claim { Label("volume claim", "存储卷声明") } else { Label("pod", "容器组") };
    let now = object.as_deref().map(|object| ResourceQuota::of(object).status());
    let shortages = amounts("requested: ").filter_map(|(resource, asked)| {
        let then = |mark| amounts(mark).find(|(own, _)| *own == resource).map(|(_, amount)| amount);
        let (used, limit) = match now {
            Some(now) => (now.used().get(resource).or(then("used: "))?, now.hard().get(resource)?),
            None => (then("used: ")?, then("limited: ")?),
        };
        (thousandths(asked) + thousandths(used) > thousandths(limit)).then(|| {
            let sentence = text!(
                "A {en} asks for {asked} of {resource}, and {used} is used of a limit of {limit}.",
                "一个{zh}需要 {asked} 的 {resource}，而上限 {limit} 中已使用 {used}。"
            );
            (resource, sentence)
        })
    });
    let (resources, shortages): (Vec<_>, Vec<_>) = shortages.unzip();
    let shortages = shortages.into_iter().reduce(Text::then)?;
    let of_containers = resources.iter().find(|resource| !is_claim && !resource.ends_with("pods"));
    let edit = of_containers.and_then(|resource| edit_resources(context, row, None, resource));
    let raise = found.map(|quota| Remedy::edit(&quota, "spec.hard", Label("Edit the quota", "修改配额")));
    let sentence = text!("The quota {name} does not admit the new pods.", "资源配额 {name} 不允许创建新的容器组。");
    Some(
        context.diagnose(Code::Quota, row, sentence.then(shortages)).variant(name).linking(link).step(edit).step(raise),
    )
}

/// `None` if the words are not a LimitRange's, and nothing inside if no range has that bound any more.
fn limit_range(context: &Context, cause: &str) -> Option<Option<Text>> {
    type Bound = for<'a> fn(LimitRangeItem<'a>) -> crate::kube::views::StringMap<'a>;
    let words: Vec<_> = cause.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let (bound, resource, amount): (Bound, _, _) = match words[..] {
        ["maximum", resource, "usage", "per", _, "is", amount, ..] => (|item| item.max(), resource, amount),
        ["minimum", resource, "usage", "per", _, "is", amount, ..] => (|item| item.min(), resource, amount),
        [resource, "max", "limit", "to", "request", "ratio", "per", _, "is", amount, ..] => {
            (|item| item.max_limit_request_ratio(), resource, amount)
        }
        // The template passed this check, so the limit is a range's default.
        [.., "less", "than", "or", "equal", "to", resource, "limit", "of", amount] => {
            (|item| item.default_(), resource, amount)
        }
        _ => return None,
    };
    let Some(ranges) = context.list(LIMIT_RANGES) else {
        return Some(Some(text!(
            "A LimitRange refuses the new pods: {cause}.",
            "LimitRange 拒绝了新的容器组：{cause}。"
        )));
    };
    let has_it = |range: &&Row| {
        let object = context.object(range);
        let mut bounds = LimitRange::of(&object).spec().limits().iter().filter_map(|item| bound(item).get(resource));
        bounds.any(|own| thousandths(own) == thousandths(amount.trim_end_matches('.')))
    };
    Some(ranges.iter().find(has_it).map(|range| {
        let name = &range.name;
        text!("LimitRange {name} refuses the new pods: {cause}.", "LimitRange {name} 拒绝了新的容器组：{cause}。")
    }))
}
