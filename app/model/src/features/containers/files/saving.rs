//! Whether a file can be replaced in one step, by renaming a finished copy over it.

use serde::{Deserialize, Serialize};

use crate::base::text::Text;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaveMethod {
    Atomic,
    /// Only by writing over the old content, for this reason.
    InPlace(Text),
    Impossible(Text),
}

/// What the container says of a file and of the user that commands run as.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileFacts<'a> {
    /// With every link resolved.
    pub path: &'a str,
    pub uid: &'a str,
    pub gid: &'a str,
    pub hard_links: u64,
    pub writable: bool,
    pub folder_writable: bool,
    /// `/proc/self/status`.
    pub process: &'a str,
    /// `/proc/self/mountinfo`.
    pub mounts: &'a str,
}

impl FileFacts<'_> {
    pub fn saving(&self) -> SaveMethod {
        let (mount_point, read_only) = self.mount().unwrap_or_default();
        if read_only {
            return SaveMethod::Impossible(text!(
                "The file system at {mount_point} is read-only. If it comes from a ConfigMap or Secret, edit that instead.",
                "{mount_point} 所在的文件系统为只读。如果它来自 ConfigMap 或 Secret，请编辑对应的对象。"
            ));
        }
        if !self.writable {
            return SaveMethod::Impossible(text!(
                "The container's user has no permission to write this file.",
                "容器内的用户没有写入该文件的权限。"
            ));
        }
        SaveMethod::InPlace(if mount_point == self.path {
            text!("This file is mounted into the container by itself.", "该文件是单独挂载到容器中的。")
        } else if self.hard_links > 1 {
            text!("This file has other hard links.", "该文件还有其他硬链接。")
        } else if !self.folder_writable {
            text!("The container's user cannot create files in this folder.", "容器内的用户无法在该文件夹中创建文件。")
        } else if !self.may_keep_owner() {
            text!("The container's user cannot give a new file this owner.", "容器内的用户无法为新文件设置相同的属主。")
        } else {
            return SaveMethod::Atomic;
        })
    }

    /// The mount that holds the file, and whether it is read-only. Later mounts cover earlier ones.
    fn mount(&self) -> Option<(String, bool)> {
        let mounts = self.mounts.lines().filter_map(|line| {
            let mut fields = line.split(' ').skip(4);
            let escapes = [("\\040", " "), ("\\011", "\t"), ("\\012", "\n"), ("\\134", "\\")];
            let point = escapes.iter().fold(fields.next()?.to_owned(), |point, (from, to)| point.replace(from, to));
            let below = self.path.strip_prefix(point.trim_end_matches('/'))?;
            (below.is_empty() || below.starts_with('/')).then_some((point, fields.next()?.starts_with("ro")))
        });
        mounts.max_by_key(|(point, _)| point.len())
    }

    fn may_keep_owner(&self) -> bool {
        const CAP_CHOWN_AND_FOWNER: u64 = 0b1001;
        let values =
            |key| self.process.lines().find_map(|line| line.strip_prefix(key)).unwrap_or("").split_whitespace();
        let capabilities = values("CapEff:").find_map(|mask| u64::from_str_radix(mask, 16).ok()).unwrap_or_default();
        let member = values("Gid:").chain(values("Groups:")).any(|gid| gid == self.gid);
        capabilities & CAP_CHOWN_AND_FOWNER == CAP_CHOWN_AND_FOWNER
            || (member && values("Uid:").any(|uid| uid == self.uid))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN_FILE: FileFacts = FileFacts {
        path: "/etc/app.conf",
        uid: "1000",
        gid: "2000",
        hard_links: 1,
        writable: true,
        folder_writable: true,
        process: "Uid:\t1000\t1000\nGid:\t1000\t1000\nGroups:\t5 2000\nCapEff:\t0000000000000000\n",
        mounts: "1 0 0:1 / / rw,relatime - overlay\n2 1 8:1 /h /etc/hosts rw - ext4\n3 1 8:1 /c /my\\040conf ro,relatime - ext4",
    };

    #[test]
    fn a_file_is_replaced_in_one_step_wherever_that_keeps_what_it_is() {
        let root = "Uid:\t0\nGid:\t0\nCapEff:\t00000000a80425fb\n";
        for facts in [OWN_FILE, FileFacts { path: "/my config/a", ..OWN_FILE }, FileFacts { process: root, ..OWN_FILE }]
        {
            assert_eq!(facts.saving(), SaveMethod::Atomic, "{facts:?}");
        }
    }

    #[test]
    fn every_other_case_names_its_cause() {
        let cases = [
            (FileFacts { path: "/etc/hosts", ..OWN_FILE }, true, "mounted"),
            (FileFacts { hard_links: 2, ..OWN_FILE }, true, "hard links"),
            (FileFacts { folder_writable: false, ..OWN_FILE }, true, "folder"),
            (FileFacts { uid: "0", ..OWN_FILE }, true, "owner"),
            (FileFacts { gid: "0", ..OWN_FILE }, true, "owner"),
            (FileFacts { path: "/my conf/a", ..OWN_FILE }, false, "read-only"),
            (FileFacts { writable: false, ..OWN_FILE }, false, "permission"),
        ];
        for (facts, possible, cause) in cases {
            match (facts.saving(), possible) {
                (SaveMethod::InPlace(why), true) | (SaveMethod::Impossible(why), false) => {
                    assert!(why.en.contains(cause))
                }
                (other, _) => panic!("{cause}: {other:?}"),
            }
        }
    }
}
