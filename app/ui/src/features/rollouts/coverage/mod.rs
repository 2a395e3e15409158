//! Which nodes run a DaemonSet's pod, and why the others do not.

mod canary;
mod exclusions;
mod map;
mod panel;
mod preview;
mod reasons;
pub mod roll_back;
mod state;
mod tiles;

pub use self::exclusions::exclusions;
pub use self::panel::CoveragePanel;
pub use self::preview::CoveragePreview;
pub use self::state::TAB;
