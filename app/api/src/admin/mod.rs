//! What a console's administrators manage.

pub mod audit;
pub mod clusters;
