//! The paths of requests, and reaching a port.

pub mod forwards;
mod port_test;
mod resolve;
mod traffic;

pub use self::port_test::test_port;
pub(crate) use self::traffic::follow;
