//! The icons that several windows show.

use crate::widgets::Icon;

pub const LOGS: Icon = Icon("M2.5 3.5h11M2.5 6.5h8M2.5 9.5h11M2.5 12.5h6");

pub const DOWNLOAD: Icon = Icon("M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10");
