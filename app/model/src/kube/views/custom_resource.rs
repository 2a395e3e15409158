//! Definitions of custom resources.

use super::{List, Object};

views! {
    CustomResourceDefinition: Object as [apiextensions::CustomResourceDefinition] {
        spec: CustomResourceDefinitionSpec<'a>,
    }

    CustomResourceDefinitionSpec as [apiextensions::CustomResourceDefinitionSpec] {
        scope: &'a str,
        names: CustomResourceDefinitionNames<'a>,
        versions: List<'a, CustomResourceDefinitionVersion<'a>>,
    }

    CustomResourceDefinitionNames as [apiextensions::CustomResourceDefinitionNames] {
        kind: &'a str,
    }

    CustomResourceDefinitionVersion as [apiextensions::CustomResourceDefinitionVersion] {
        name: &'a str,
        served: bool,
    }
}
