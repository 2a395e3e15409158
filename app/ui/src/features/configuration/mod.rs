//! What the forms and pages of ConfigMaps and Secrets have of their own.

pub mod certificate;
mod data_tools;
mod logins;
mod readers;

pub use self::data_tools::data_tools;
pub use self::logins::logins;
pub use self::readers::readers;
