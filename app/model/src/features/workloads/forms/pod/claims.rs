//! A pod's device claims, and which containers get them.

use crate::base::text::Text;
use crate::form::checks::unique;
use crate::form::schema::{Field, item, reference, rows, section, text};
use crate::form::suggest::{Suggest, Suggestions};
use crate::form::{Context, Format};
use crate::kube::dra;
use crate::kube::views::{NonEmpty, PodResourceClaim, PodSpec};
use crate::text;

const CLAIM: &str = "resourceClaimName";
const TEMPLATE: &str = "resourceClaimTemplateName";

pub const OF_POD: Field = section(
    "",
    "Device claims (DRA)",
    "设备声明（DRA）",
    &[rows(
        "resourceClaims",
        "",
        "",
        &item(
            "Claim",
            "声明",
            &[
                text("name", "Name in the pod", "容器组内的名称", Format::ShortName).required().check(has_one_source),
                reference(TEMPLATE, "Claim template", "资源声明模板", dra::TEMPLATES),
                reference(CLAIM, "Or an existing claim", "或已有的资源声明", dra::CLAIMS),
            ],
        ),
    )
    .help(
        "A template gives each pod devices of its own; pods share an existing claim's. A container gets them once the name is listed under its Resources.",
        "模板为每个容器组分配各自的设备；已有的声明则由容器组共享。在容器的“资源”中引用该名称之后，容器才能使用这些设备。",
    )],
);

pub const OF_CONTAINER: Field = rows(
    "claims",
    "Device claims",
    "设备声明",
    &item(
        "Claim",
        "声明",
        &[
            text("name", "Pod's claim", "容器组的声明", Format::ShortName)
                .required()
                .suggest(Suggest::With(|name| Suggestions::Known(claim_names(name))))
                .check(names_a_claim),
            text("request", "Only this request", "仅限此请求", Format::Word),
        ],
    ),
);

fn claim_names(field: &Context) -> Vec<String> {
    let claims = PodSpec::of(field.outermost_list().0).resource_claims();
    claims.iter().filter_map(|claim| claim.name().non_empty()).map(str::to_owned).collect()
}

fn names_a_claim(field: &Context) -> Option<Text> {
    let name = field.value().as_str()?;
    (!claim_names(field).iter().any(|claim| claim == name)).then(|| {
        text!(
            "The pod has no claim “{name}”. Add it under Settings, Device claims.",
            "容器组没有名为 “{name}” 的声明，请在“容器组设置”的“设备声明”中添加。"
        )
    })
}

fn has_one_source(field: &Context) -> Option<Text> {
    let claim = PodResourceClaim::of(field.row());
    if claim.resource_claim_name().is_empty() == claim.resource_claim_template_name().is_empty() {
        return Some(text!(
            "Name either a claim template or an existing claim.",
            "请在资源声明模板和已有的资源声明中填写一项，且只填一项。"
        ));
    }
    unique(field)
}
