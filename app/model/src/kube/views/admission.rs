//! What the API server consults before it answers: quotas, limit ranges, webhooks and extension servers.

use super::{List, Object, StringMap};

views! {
    ResourceQuota: Object as [core::ResourceQuota] {
        spec: ResourceQuotaSpec<'a>,
        status: ResourceQuotaStatus<'a>,
    }

    ResourceQuotaSpec as [core::ResourceQuotaSpec] {
        hard: StringMap<'a>,
    }

    ResourceQuotaStatus as [core::ResourceQuotaStatus] {
        hard: StringMap<'a>,
        used: StringMap<'a>,
    }

    LimitRange: Object as [core::LimitRange] {
        spec: LimitRangeSpec<'a>,
    }

    LimitRangeSpec as [core::LimitRangeSpec] {
        limits: List<'a, LimitRangeItem<'a>>,
    }

    LimitRangeItem as [core::LimitRangeItem] {
        min: StringMap<'a>,
        max: StringMap<'a>,
        default_ = "default": StringMap<'a>,
        max_limit_request_ratio = "maxLimitRequestRatio": StringMap<'a>,
    }

    /// A validating or a mutating one.
    WebhookConfiguration: Object as [admission::ValidatingWebhookConfiguration] {
        webhooks: List<'a, Webhook<'a>>,
    }

    Webhook as [admission::ValidatingWebhook] {
        name: &'a str,
        failure_policy = "failurePolicy": &'a str,
        client_config = "clientConfig": WebhookClientConfig<'a>,
    }

    WebhookClientConfig as [admission::WebhookClientConfig] {
        service: ServiceReference<'a>,
    }

    ServiceReference as [admission::ServiceReference, apiregistration::ServiceReference] {
        namespace: &'a str,
        name: &'a str,
    }

    ApiService: Object as [apiregistration::APIService] {
        spec: ApiServiceSpec<'a>,
    }

    ApiServiceSpec as [apiregistration::APIServiceSpec] {
        service: ServiceReference<'a>,
    }
}
