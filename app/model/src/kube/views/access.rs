//! Roles and their bindings, and the reviews that tell who a user is and what they may do.

use super::{List, Object, TypedReference};

views! {
    /// A Role or a ClusterRole.
    Role: Object as [rbac::Role] {
        rules: List<'a, PolicyRule<'a>>,
    }

    PolicyRule as [rbac::PolicyRule] {
        api_groups = "apiGroups": List<'a, &'a str>,
        resources: List<'a, &'a str>,
        resource_names = "resourceNames": List<'a, &'a str>,
        non_resource_urls = "nonResourceURLs": List<'a, &'a str>,
        verbs: List<'a, &'a str>,
    }

    /// A RoleBinding or a ClusterRoleBinding.
    RoleBinding: Object as [rbac::RoleBinding] {
        role_ref = "roleRef": TypedReference<'a>,
        subjects: List<'a, TypedReference<'a>>,
    }

    SelfSubjectAccessReview: Object as [authorization::SelfSubjectAccessReview] {
        status: SubjectAccessReviewStatus<'a>,
    }

    SubjectAccessReviewStatus as [authorization::SubjectAccessReviewStatus] {
        allowed: bool,
    }

    SelfSubjectReview: Object as [authentication::SelfSubjectReview] {
        status: SelfSubjectReviewStatus<'a>,
    }

    SelfSubjectReviewStatus as [authentication::SelfSubjectReviewStatus] {
        user_info = "userInfo": UserInfo<'a>,
    }

    UserInfo as [authentication::UserInfo] {
        username: &'a str,
    }

    /// What a kubeconfig's credential plugin prints.
    ExecCredential as [] {
        status: ExecCredentialStatus<'a>,
    }

    ExecCredentialStatus as [] {
        token: &'a str,
        client_certificate_data = "clientCertificateData": &'a str,
        client_key_data = "clientKeyData": &'a str,
        expiration_timestamp = "expirationTimestamp": &'a str,
    }
}
