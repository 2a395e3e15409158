//! Claims in a pod's `resources`, a shape that other consoles' manuals teach and no cluster takes.

use serde_json::Value;

use crate::base::finding::Finding;
use crate::kube::pod_template;
use crate::kube::views::NonEmpty;
use crate::text;

/// Puts the right shape in the place of whatever this version of the API server says about a pod's `resources.claims`.
pub fn explain(findings: &mut Vec<Finding>, manifest: &Value) {
    let pod_specs =
        pod_template::SHAPES.map(|shape| (pod_template::spec_path(shape), pod_template::spec(shape, manifest)));
    for (spec, pod_spec) in pod_specs.into_iter().filter(|(_, pod_spec)| pod_spec.containers().raw().is_array()) {
        let Some(claim) = pod_spec.resources().claims().first() else { continue };
        let (resources, name) = (format!("{spec}.resources"), claim.name().non_empty().unwrap_or("gpu"));
        let message = text!(
            "A pod's claims go under {spec}.resourceClaims, as in resourceClaims: [{{name: {name}, resourceClaimName: YOUR-CLAIM}}], \
             or with resourceClaimTemplateName for a template. Each container then names {name} in its own resources.claims.",
            "容器组的资源声明应写在 {spec}.resourceClaims 下，例如 resourceClaims: [{{name: {name}, resourceClaimName: 声明名称}}]；\
             引用模板则用 resourceClaimTemplateName。各容器再在自己的 resources.claims 中引用 {name}。"
        );
        findings
            .retain(|finding| finding.field != resources && !finding.field.starts_with(&format!("{resources}.claims")));
        findings.insert(0, Finding::error(&format!("{resources}.claims"), message));
    }
}
