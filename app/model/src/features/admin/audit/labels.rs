//! Words for the codes that the audit log stores. The page shows them, and a search matches them.

use crate::base::audit::AuditResult;
use crate::base::text::Label;

/// Stands for the empty user name of personal mode.
pub const OWNER: Label = Label("The console's owner", "控制台所有者");

/// The codes of the table of actions come on top of these.
pub(crate) const ACTIONS: &[(&str, Label)] = &[
    ("create", Label("Create", "创建")),
    ("update", Label("Edit", "编辑")),
    ("patch", Label("Change", "修改")),
    ("delete", Label("Delete", "删除")),
    ("open-terminal", Label("Open a terminal", "打开终端")),
    ("close-terminal", Label("Close a terminal", "关闭终端")),
    ("test-port", Label("Test a port", "测试端口")),
    ("forward-port", Label("Forward a port", "转发端口")),
    ("stop-forward", Label("Stop a forward", "停止转发")),
    ("write-file", Label("Write a file", "写入文件")),
    ("create-folder", Label("Create a folder", "新建文件夹")),
    ("rename-file", Label("Rename a file", "重命名文件")),
    ("chmod-file", Label("Change permissions", "修改文件权限")),
    ("delete-file", Label("Delete a file", "删除文件")),
    ("import-cluster", Label("Import a cluster", "导入集群")),
    ("mark-cluster", Label("Label or mark", "修改集群标记")),
    ("replace-credential", Label("Replace a credential", "更换凭据")),
    ("remove-cluster", Label("Remove a cluster", "移除集群")),
    ("change-setting", Label("Change a setting", "修改设置")),
    ("sign-in", Label("Sign in", "登录")),
    ("sign-out", Label("Sign out", "退出登录")),
    ("change-password", Label("Change a password", "修改密码")),
    ("reset-password", Label("Reset a password", "重置密码")),
    ("create-user", Label("Create a user", "创建用户")),
    ("edit-user", Label("Edit a user", "编辑用户")),
    ("disable-user", Label("Disable a user", "禁用用户")),
    ("enable-user", Label("Enable a user", "启用用户")),
    ("remove-user", Label("Remove a user", "移除用户")),
    ("revoke-sign-in", Label("Revoke a sign-in", "撤销登录")),
    ("revoke-sign-ins", Label("Revoke all sign-ins", "撤销全部登录")),
    ("create-access-key", Label("Create a key", "创建访问密钥")),
    ("disable-access-key", Label("Disable a key", "禁用访问密钥")),
    ("enable-access-key", Label("Enable a key", "启用访问密钥")),
    ("revoke-access-key", Label("Revoke a key", "撤销访问密钥")),
    ("stop-operation", Label("Stop an operation", "停止操作")),
    ("add-debug-container", Label("Add a debug container", "添加调试容器")),
];

pub fn outcome(outcome: AuditResult) -> Label {
    match outcome {
        AuditResult::Done => Label("Done", "成功"),
        AuditResult::Forbidden => Label("Refused", "被拒绝"),
        AuditResult::ReadOnly => Label("Refused: read-only", "被拒绝：只读"),
        AuditResult::NotFound => Label("Not found", "未找到"),
        AuditResult::Conflict => Label("Conflict", "冲突"),
        AuditResult::Invalid => Label("Invalid", "无效"),
        AuditResult::Failed => Label("Failed", "失败"),
        AuditResult::Unknown => Label("Not confirmed", "结果未确认"),
    }
}
