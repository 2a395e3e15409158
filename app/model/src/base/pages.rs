//! The console's own pages, under `/settings`.

use crate::base::text::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsPage {
    Account,
    Users,
    Clusters,
    AccessKeys,
    Menu,
    Audit,
}

impl SettingsPage {
    /// In the order of the navigation.
    pub const ALL: &[Self] = &[
        // One line for each page.
        Self::Account,
        Self::AccessKeys,
        Self::Users,
        Self::Clusters,
        Self::Menu,
        Self::Audit,
    ];

    pub fn segment(self) -> &'static str {
        match self {
            Self::Account => "account",
            Self::Users => "users",
            Self::Clusters => "clusters",
            Self::Menu => "menu",
            Self::Audit => "audit",
            Self::AccessKeys => "access-keys",
        }
    }

    pub fn title(self) -> Label {
        match self {
            Self::Account => Label("My account", "我的账号"),
            Self::Users => Label("Users", "用户"),
            Self::Clusters => Label("Clusters", "集群"),
            Self::Menu => Label("Menu items", "菜单项设置"),
            Self::Audit => Label("Audit log", "审计日志"),
            Self::AccessKeys => Label("Access keys", "访问密钥"),
        }
    }

    /// Whether the navigation offers it to a user who is no administrator. The server checks for itself.
    pub fn for_everyone(self) -> bool {
        match self {
            Self::Account => true,
            Self::Users => false,
            Self::Clusters | Self::Menu | Self::Audit => false,
            Self::AccessKeys => true,
        }
    }
}
