//! An extension of the API that does not answer.

use super::selection::unserved;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::kube::conditions::second_of;
use crate::kube::resources::API_SERVICES;
use crate::kube::views::ApiService;
use crate::text;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let diagnose = |row: &Row| {
        let object = context.object(row);
        let (api, name) = (ApiService::of(&object), &row.name);
        let (available, service) =
            (Some(api.condition("Available")).filter(|one| one.is_false())?, api.spec().service());
        let (why, cause) = unserved(context, service.namespace(), service.name()).unwrap_or_else(|| {
            let (namespace, service) = (service.namespace(), service.name());
            (text!("It is served by Service {namespace}/{service}.", "它由服务 {namespace}/{service} 提供。"), None)
        });
        let reason = available.reason();
        let sentence = text!("The API {name} is unavailable: {reason}.", "API {name} 不可用：{reason}。").then(why);
        let found =
            Diagnosis::new(Code::ApiServiceDown, row, sentence).since(second_of(available.last_transition_time()));
        Some(found.quoting(available.message()).caused_by(Role::Either, &cause))
    };
    context.each(API_SERVICES).iter().filter_map(diagnose).collect()
}
