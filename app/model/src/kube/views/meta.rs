//! What all kinds share, and the API server's own replies.

use super::{Json, List, StringMap};

views! {
    /// An object of any kind.
    Object as [core::Namespace] {
        api_version = "apiVersion": &'a str,
        kind: &'a str,
        metadata: ObjectMeta<'a>,
    }

    ObjectMeta as [meta::ObjectMeta] {
        name: &'a str,
        generate_name = "generateName": &'a str,
        namespace: &'a str,
        uid: &'a str,
        resource_version = "resourceVersion": &'a str,
        generation: i64,
        creation_timestamp = "creationTimestamp": &'a str,
        deletion_timestamp = "deletionTimestamp": &'a str,
        labels: StringMap<'a>,
        annotations: StringMap<'a>,
        finalizers: List<'a, &'a str>,
        owner_references = "ownerReferences": List<'a, OwnerReference<'a>>,
        managed_fields = "managedFields": List<'a, ManagedFieldsEntry<'a>>,
    }

    ObjectReference as [core::ObjectReference, autoscaling::CrossVersionObjectReference, meta::OwnerReference] {
        api_version = "apiVersion": &'a str,
        kind: &'a str,
        namespace: &'a str,
        name: &'a str,
        uid: &'a str,
    }

    OwnerReference: ObjectReference as [meta::OwnerReference, core::ObjectReference] {
        controller: bool,
    }

    LocalObjectReference as [core::LocalObjectReference] {
        name: &'a str,
    }

    /// Names its object's group, and no version.
    TypedReference as [core::TypedLocalObjectReference, rbac::RoleRef, rbac::Subject] {
        api_group = "apiGroup": &'a str,
        kind: &'a str,
        namespace: &'a str,
        name: &'a str,
    }

    ManagedFieldsEntry as [meta::ManagedFieldsEntry] {
        manager: &'a str,
        operation: &'a str,
        subresource: &'a str,
        time: &'a str,
        fields_v1 = "fieldsV1": Json<'a>,
    }

    /// Any kind whose status has conditions.
    ConditionedObject as [core::Namespace] {
        status: ConditionedStatus<'a>,
    }

    ConditionedStatus as [core::NamespaceStatus] {
        conditions: List<'a, Condition<'a>>,
    }

    Condition as [meta::Condition, apps::DeploymentCondition] {
        type_ = "type": &'a str,
        status: &'a str,
        reason: &'a str,
        message: &'a str,
        last_transition_time = "lastTransitionTime": &'a str,
        last_update_time = "lastUpdateTime": &'a str,
    }

    /// `matchLabels` and `matchExpressions`. A Service's selector and a `nodeSelector` are a [`StringMap`] instead.
    LabelSelector as [meta::LabelSelector] {
        match_labels = "matchLabels": StringMap<'a>,
        match_expressions = "matchExpressions": List<'a, SelectorRequirement<'a>>,
    }

    SelectorRequirement as [meta::LabelSelectorRequirement, core::NodeSelectorRequirement] {
        key: &'a str,
        operator: &'a str,
        values: List<'a, &'a str>,
    }

    ObjectList as [NamespaceList] {
        metadata: ListMeta<'a>,
        items: List<'a, Object<'a>>,
    }

    ListMeta as [meta::ListMeta] {
        resource_version = "resourceVersion": &'a str,
        continue_ = "continue": &'a str,
    }

    /// How a request or a command ended.
    Status as [meta::Status] {
        kind: &'a str,
        status: &'a str,
        code: i64,
        reason: &'a str,
        message: &'a str,
        details: StatusDetails<'a>,
    }

    StatusDetails as [meta::StatusDetails] {
        name: &'a str,
        causes: List<'a, StatusCause<'a>>,
    }

    StatusCause as [meta::StatusCause] {
        reason: &'a str,
        field: &'a str,
        message: &'a str,
    }

    VersionInfo as [version::Info] {
        minor: &'a str,
        git_version = "gitVersion": &'a str,
    }

    WatchEvent as [] {
        type_ = "type": &'a str,
        object: Object<'a>,
    }

    Table: Object as [] {
        rows: List<'a, TableRow<'a>>,
    }

    TableRow as [] {
        object: Object<'a>,
    }

    TableColumnDefinition as [] {
        name: &'a str,
        type_ = "type": &'a str,
        format: &'a str,
        description: &'a str,
        priority: i64,
    }
}

impl<'a> Object<'a> {
    pub fn conditions(self) -> List<'a, Condition<'a>> {
        ConditionedObject::of(self.raw()).status().conditions()
    }

    /// The condition of this type, which may not exist.
    pub fn condition(self, type_: &str) -> Condition<'a> {
        self.conditions().iter().find(|condition| condition.type_() == type_).unwrap_or_default()
    }
}

impl<'a> ObjectMeta<'a> {
    /// The reference to the object's controller, which may not exist.
    pub fn controller(self) -> OwnerReference<'a> {
        self.owner_references().iter().find(|owner| owner.controller()).unwrap_or_default()
    }

    pub fn is_deleting(self) -> bool {
        !self.deletion_timestamp().is_empty()
    }
}

impl Condition<'_> {
    pub fn is_true(self) -> bool {
        self.status() == "True"
    }

    /// A condition that is unknown or missing is neither true nor false.
    pub fn is_false(self) -> bool {
        self.status() == "False"
    }
}
