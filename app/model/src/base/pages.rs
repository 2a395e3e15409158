//! The table of the pages that belong to no kind. Routes, the navigation, the jump box, the breadcrumbs and the scope
//! all read it.

use self::Audience::{Administrators, Everyone, Local, TeamAdministrators, TeamUsers};
use self::Placement::{Group, Settings, Top};
use self::Scoping::{Scoped, Unscoped};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;

macro_rules! pages {
    ($($name:ident: $path:literal, $en:literal, $zh:literal, $placement:expr, $scoping:expr, $audience:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum PageId {
            $($name,)*
        }

        impl PageId {
            /// In the order of the navigation.
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        static PAGES: &[PageSpec] = &[$(PageSpec {
            path: $path,
            title: Label($en, $zh),
            placement: $placement,
            scoping: $scoping,
            audience: $audience,
        },)*];
    };
}

pages! {
    Problems: "problems", "Problems", "问题", Top, Scoped, Everyone;
    Changes: "changes", "Changes", "变更", Top, Scoped, Everyone;
    Helm: "helm", "Helm releases", "Helm 发布", Top, Scoped, Everyone;
    Catalog: "resources", "All resources", "全部资源", Top, Scoped, Everyone;
    Gates: "scheduling-gates", "Pod scheduling readiness", "Pod 调度就绪", Group(NavigationGroup::Devices), Scoped, Everyone;
    Devices: "devices", "Device inventory", "设备清单", Group(NavigationGroup::Devices), Scoped, Everyone;
    Access: "access", "Who can…?", "权限查询", Group(NavigationGroup::Access), Scoped, Everyone;
    Account: "settings/account", "My account", "我的账号", Settings, Unscoped, TeamUsers;
    AccessKeys: "settings/access-keys", "Access keys", "访问密钥", Settings, Unscoped, Everyone;
    Operations: "operations", "Operations", "操作记录", Settings, Unscoped, Everyone;
    Forwards: "settings/forwards", "Port forwards", "端口转发", Settings, Unscoped, Local;
    Users: "settings/users", "Users", "用户", Settings, Unscoped, TeamAdministrators;
    Clusters: "settings/clusters", "Clusters", "集群", Settings, Unscoped, Administrators;
    Menu: "settings/menu", "Menu items", "菜单项设置", Settings, Unscoped, Administrators;
    Audit: "settings/audit", "Audit log", "审计日志", Settings, Unscoped, Administrators;
}

struct PageSpec {
    path: &'static str,
    title: Label,
    placement: Placement,
    scoping: Scoping,
    audience: Audience,
}

/// Where the navigation lists a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Below the home page, above the groups.
    Top,
    /// After the group's lists. The Menu items setting can hide it, and stores that under the page's path.
    Group(NavigationGroup),
    /// Under "System settings".
    Settings,
}

#[derive(PartialEq)]
enum Scoping {
    Scoped,
    Unscoped,
}

/// Who is offered a page. The server checks rights for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Administrators,
    /// Everyone, except in personal mode, which has no accounts.
    TeamUsers,
    /// Administrators, except in personal mode.
    TeamAdministrators,
    /// The owner of a personal console that listens on loopback.
    Local,
}

impl PageId {
    fn spec(self) -> &'static PageSpec {
        &PAGES[self as usize]
    }

    pub fn placed(placement: Placement) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |page| page.placement() == placement)
    }

    pub(super) fn segments(self) -> Vec<&'static str> {
        self.spec().path.split('/').collect()
    }

    pub fn title(self) -> Label {
        self.spec().title
    }

    /// What people call it beside its title, in lower case.
    pub fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Devices => &["gpus", "显卡"],
            _ => &[],
        }
    }

    pub fn placement(self) -> Placement {
        self.spec().placement
    }

    /// Whether it shows the chosen clusters and namespaces. Any other page opens without a cluster too.
    pub fn is_scoped(self) -> bool {
        self.spec().scoping == Scoped
    }

    pub fn audience(self) -> Audience {
        self.spec().audience
    }
}
