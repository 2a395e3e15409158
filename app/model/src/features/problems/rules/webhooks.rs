//! An admission webhook whose Service has no endpoints.

use super::selection::unserved;
use crate::base::text::Text;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::WebhookFacts;
use crate::features::problems::{Code, Severity};
use crate::kube::resources::WEBHOOKS;
use crate::text;

/// An operator's webhook is often installed with the pods that serve it.
const INSTALLING_SECONDS: i64 = 30;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for configurations in WEBHOOKS.map(|resource| context.each(resource)) {
        for (row, webhooks) in configurations.with::<Vec<WebhookFacts>>() {
            let down = webhooks.iter().filter_map(|webhook| diagnose(context, row, webhook));
            found.extend(down.filter(|_| context.has_lasted(row.created, INSTALLING_SECONDS)));
        }
    }
    found
}

fn diagnose(context: &Context, configuration: &Row, webhook: &WebhookFacts) -> Option<Diagnosis> {
    let WebhookFacts { name, namespace, service, is_required } = webhook;
    let (why, cause) = unserved(context, namespace, service)?;
    let (severity, effect) = match is_required {
        true => (
            Severity::Failing,
            text!(
                "Webhook {name} cannot answer, so whatever it checks is refused.",
                "Webhook {name} 无法响应，因此它检查的请求都会被拒绝。"
            ),
        ),
        false => (
            Severity::Hint,
            text!("Webhook {name} cannot answer, so it is passed over.", "Webhook {name} 无法响应，因此会被跳过。"),
        ),
    };
    let found = Diagnosis::new(Code::WebhookDown, configuration, effect.then(why)).severity(severity);
    let found = found.variant(format!("{namespace}/{service} {is_required}"));
    Some(found.caused_by(Role::Either, cause.iter().filter(|_| *is_required)))
}

/// Of a workload whose pods were refused for want of an answer. `None` if the webhook is gone, or has endpoints again.
pub fn refusing(context: &Context, workload: &Row, name: &str, said: &str) -> Option<Diagnosis> {
    let configurations = WEBHOOKS.map(|resource| context.list(resource));
    let all = configurations.iter().flatten().flat_map(|rows| rows.with::<Vec<WebhookFacts>>());
    let known = all.filter_map(|(row, webhooks)| Some((row, webhooks.iter().find(|one| one.name == name)?))).next();
    if let Some(found) = known.and_then(|(row, webhook)| diagnose(context, row, webhook)) {
        return found.severity.is_problem().then(|| found.affecting(context.lineage(workload)));
    }
    let service = ["no endpoints available for service \"", "service \""]
        .iter()
        .find_map(|mark| said.split_once(mark)?.1.split('"').next());
    let is_mended = match known {
        Some((_, webhook)) => {
            service.is_some() && super::selection::is_served(context, &webhook.namespace, &webhook.service)
        }
        None => configurations.iter().all(Option::is_some) && said.contains(".svc:"),
    };
    let sentence = text!(
        "Webhook {name} does not answer, so the new pods are refused.",
        "Webhook {name} 没有响应，因此新的容器组被拒绝。"
    );
    let why: Option<Text> =
        service.map(|service| text!("Its Service {service} has no endpoints.", "它的服务 {service} 没有端点。"));
    (!is_mended).then(|| context.diagnose(Code::WebhookDown, workload, sentence.then(why)))
}
