//! An objection to a manifest, and its place in the text.

use serde::{Deserialize, Serialize};

use super::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a text. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
}

/// An objection of the YAML reader or of the API server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    /// In the API server's spelling, `spec.containers[0].image`; empty if it is about no one field.
    pub field: String,
    pub message: Text,
    pub place: Option<TextPosition>,
    /// The title and the path of the console's page that does what was meant.
    pub page: Option<Box<(Text, String)>>,
}

impl Finding {
    pub fn error(field: &str, message: Text) -> Self {
        Self { severity: Severity::Error, field: field.to_owned(), message, place: None, page: None }
    }

    pub fn warning(field: &str, message: Text) -> Self {
        Self { severity: Severity::Warning, ..Self::error(field, message) }
    }

    pub fn at(self, place: TextPosition) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
