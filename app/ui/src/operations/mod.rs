//! Operations: starting one from a dialog, and following it there, in the top bar, on its object's page and on their own.

mod banner;
mod controls;
mod indicator;
mod launch;
mod page;
mod results;
mod tracker;

pub use self::banner::banner;
pub use self::controls::FOLLOW_UPS;
pub use self::indicator::indicator;
pub use self::launch::Launch;
pub use self::page::page;
