//! Namespaces.

use super::Object;

views! {
    Namespace: Object as [core::Namespace] {
        status: NamespaceStatus<'a>,
    }

    NamespaceStatus as [core::NamespaceStatus] {
        phase: &'a str,
    }
}
