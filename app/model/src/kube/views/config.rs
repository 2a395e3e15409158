//! ConfigMaps and Secrets.

use super::{Object, StringMap};

views! {
    ConfigMap: Object as [core::ConfigMap] {
        data: StringMap<'a>,
        binary_data = "binaryData": StringMap<'a>,
    }

    Secret: Object as [core::Secret] {
        data: StringMap<'a>,
        string_data = "stringData": StringMap<'a>,
        type_ = "type": &'a str,
    }
}
