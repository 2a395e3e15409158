//! Line icons on a 16 px grid.

/// SVG path data. A part of the app that needs a further icon can make its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const BRIDGE: Self = Self("M1 11h14M4 3v10.5M12 3v10.5M1 8q2-1 3-4q4 7 8 0q1 3 3 4M8 7.5V11");
    pub const CHECK: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2M5.5 8.2l1.8 1.8 3.2-3.7");
    pub const CHEVRON_DOWN: Self = Self("M4 6l4 4 4-4");
    pub const CHEVRON_LEFT: Self = Self("M10 4L6 8l4 4");
    pub const CHEVRON_RIGHT: Self = Self("M6 4l4 4-4 4");
    pub const CLOSE: Self = Self("M4 4l8 8M12 4l-8 8");
    pub const CLUSTER: Self = Self("M2.5 2.5h11V7h-11zM2.5 9h11v4.5h-11zM5 4.8h.1M5 11.3h.1");
    pub const CODE: Self = Self("M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3");
    pub const CROSS: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2M6 6l4 4M10 6l-4 4");
    pub const CUBE: Self = Self("M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6.2");
    pub const DASH: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2M5.5 8h5");
    pub const DOWNLOAD: Self = Self("M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10");
    pub const FOLDER: Self = Self("M2 3.5h4.2l1.5 1.8H14v7.2H2z");
    pub const INFO: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2M8 7.5V11M8 5.2v.1");
    pub const LOCK: Self = Self("M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2");
    pub const LOGS: Self = Self("M2.5 3.5h11M2.5 6.5h8M2.5 9.5h11M2.5 12.5h6");
    pub const MENU: Self = Self("M2.5 4h11M2.5 8h11M2.5 12h11");
    pub const MOON: Self = Self("M13.5 9.5A6 6 0 116.5 2.5a5 5 0 007 7");
    pub const PENCIL: Self = Self("M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8zM9.5 4L12 6.5");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const PROGRESS: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2M8 5v3l2 1.5");
    pub const RESTART: Self = Self("M13 8a5 5 0 11-1.6-3.7L13 6M13 2.8V6H9.8");
    pub const SEARCH: Self = Self("M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.3 10.3l3.2 3.2");
    pub const SUN: Self = Self(
        "M8 5.3a2.7 2.7 0 100 5.4 2.7 2.7 0 000-5.4M8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.8.8M11.8 11.8l.8.8M3.4 12.6l.8-.8M11.8 4.2l.8-.8",
    );
    pub const TAG: Self = Self("M2.5 2.5h5l6 6-5 5-6-6zM5.3 5.3h.1");
    pub const TERMINAL: Self = Self("M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10h3");
    pub const TRASH: Self = Self("M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9M6.7 7v4M9.3 7v4");
    pub const UNPLUGGED: Self =
        Self("M2 2l12 12M1.8 6.2a9 9 0 012.7-1.7M7.3 3.8a9 9 0 016.9 2.4M4.3 9a5.5 5.5 0 012.9-1.6M8 12.3v.1");
    pub const WARNING: Self = Self("M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1");
}
