//! The macro behind the table of actions.

/// Declares the enums `Action`, `ActionRequest` and `ActionDialog`.
///
/// Each line is `Type in module`. A type under `one_press` implements `OnePress`, one under `with_dialog` implements
/// `WriteAction`, and one under `dialog_only` implements `ActionSpec`. Each method is a `match` of its own, because a table of
/// function pointers would put every action's wording and requests into the first download.
macro_rules! actions {
    (
        one_press { $($press:ident in $($press_module:ident)::+,)* }
        with_dialog { $($asks:ident in $($asks_module:ident)::+,)* }
        dialog_only { $($opens:ident in $($opens_module:ident)::+,)* }
    ) => {
        $(use crate::$($press_module)::+::$press;)*
        $(use crate::$($asks_module)::+::$asks;)*
        $(use crate::$($opens_module)::+::$opens;)*

        actions!(@buttons $($press)* $($asks)* $($opens)*);
        actions!(@requests $($press)* $($asks)*);

        /// What a press leads to. The browser matches on it, so an action cannot lack its dialog.
        pub enum ActionDialog {
            OnePress { request: ActionRequest, confirmation: Option<Label>, done: Label },
            $($asks,)*
            $($opens,)*
        }

        impl Action {
            pub fn dialog(self) -> ActionDialog {
                match self {
                    $(Self::$press => ActionDialog::OnePress {
                        request: $press.into(),
                        confirmation: $press::CONFIRMATION,
                        done: $press::DONE,
                    },)*
                    $(Self::$asks => ActionDialog::$asks,)*
                    $(Self::$opens => ActionDialog::$opens,)*
                }
            }
        }
    };
    (@buttons $($name:ident)*) => {
        /// An action as a kind offers it. The methods are those of [`ActionSpec`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Action {
            $($name,)*
        }

        impl Action {
            pub fn label(self) -> Label {
                match self { $(Self::$name => $name::LABEL,)* }
            }

            pub fn batch_label(self) -> Option<Label> {
                match self { $(Self::$name => $name::BATCH_LABEL,)* }
            }

            pub fn icon(self) -> Icon {
                match self { $(Self::$name => $name::ICON,)* }
            }

            pub fn is_dangerous(self) -> bool {
                match self { $(Self::$name => $name::DANGEROUS,)* }
            }

            pub fn targets(self) -> Option<usize> {
                match self { $(Self::$name => $name::TARGETS,)* }
            }

            pub fn applies_to(self, object: &Value) -> bool {
                match self { $(Self::$name => $name::applies_to(object),)* }
            }

            fn cluster_rights(self, object: &ObjectRef) -> Rights {
                match self { $(Self::$name => $name::rights(object),)* }
            }

            pub fn shared_console_right(self, object: &ObjectRef) -> Option<Permission> {
                match self { $(Self::$name => $name::shared_console_right(object),)* }
            }
        }
    };
    (@requests $($name:ident)*) => {
        /// An action with all that the user chose for it, ready for any target. The methods are those of [`WriteAction`].
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum ActionRequest {
            $($name($name),)*
        }

        $(impl From<$name> for ActionRequest {
            fn from(action: $name) -> Self {
                Self::$name(action)
            }
        })*

        const AUDIT_LABELS: &[(&str, Label)] = &[$(($name::AUDIT_CODE, $name::AUDIT_LABEL),)*];
        const DONE_LABELS: &[(&str, Label)] = &[$(($name::AUDIT_CODE, $name::DONE),)*];

        impl ActionRequest {
            pub fn action(&self) -> Action {
                match self { $(Self::$name(_) => Action::$name,)* }
            }

            pub fn audit_code(&self) -> &'static str {
                match self { $(Self::$name(_) => $name::AUDIT_CODE,)* }
            }

            pub fn reading(&self) -> ReadFirst {
                match self { $(Self::$name(_) => $name::READING,)* }
            }

            pub fn write(&self, target: &Target, current: &Value, now: Timestamp) -> Result<Write, Error> {
                match self { $(Self::$name(action) => action.write(target, current, now),)* }
            }

            pub fn kubectl(&self, target: &Target) -> String {
                match self { $(Self::$name(action) => action.kubectl(target),)* }
            }

            pub fn explain(&self, error: Error, target: &Target) -> Error {
                match self { $(Self::$name(_) => $name::explain(error, target),)* }
            }

            pub fn notice(&self, written: &Value) -> Option<Text> {
                match self { $(Self::$name(_) => $name::notice(written),)* }
            }
        }
    };
}
