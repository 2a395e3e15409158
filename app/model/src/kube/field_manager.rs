//! The names under which the console's writes appear in `managedFields`.

/// The manager of the console's edits. Objects in clusters also bear it from imports that were applied server-side.
pub const CONSOLE: &str = "kubridge";
/// The manager of `kubectl apply`, and so of an import: `kubectl apply --server-side` takes over this name's fields.
pub const CLIENT_SIDE: &str = "kubectl-client-side-apply";
