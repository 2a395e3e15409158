//! What the frame around every page shows: the navigation, the jump box and the console's own state.

pub mod console;
pub mod extension;
pub mod jump;
pub mod menu;
