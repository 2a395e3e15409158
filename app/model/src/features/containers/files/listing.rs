//! A folder's entries, read from what `stat` and `readlink` print in the container.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::MAX_ENTRIES;
use crate::base::natural::Natural;

/// For `stat -c` on `./name`. A slash is the one printable character that no name can hold.
pub const STAT_FORMAT: &str = "%f/%s/%Y/%u/%U/%g/%G/%n/";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Folders first, then by name.
    pub entries: Vec<DirEntry>,
    /// The folder holds more than [`MAX_ENTRIES`].
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DirEntry {
    pub name: String,
    /// False for a name that is not UTF-8, which Kubernetes cannot pass to a command.
    pub addressable: bool,
    /// For a link, the kind of its target.
    pub kind: EntryKind,
    pub link: Option<String>,
    pub size: u64,
    /// As `ls -l` writes it.
    pub mode: String,
    pub octal: String,
    pub owner: String,
    /// In RFC 3339.
    pub modified: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    Folder,
    File,
    /// A device, pipe or socket.
    Special,
    Dangling,
}

impl Listing {
    /// `output` is the `stat` records, then for each link `./name`, a letter for its target's kind and `readlink`'s
    /// line, with a NUL before each of the three.
    pub fn parse(output: &[u8]) -> Self {
        let parts: Vec<_> = output.split(|byte| *byte == 0).collect();
        let links: HashMap<_, _> = parts[1..].chunks_exact(3).map(|link| (link[0], (link[1], link[2]))).collect();
        let fields: Vec<_> = parts[0].split(|byte| *byte == b'/').collect();
        let read = |record: &[&[u8]]| DirEntry::parse(record, links.get(&[b"./", record[8]].concat()[..]).copied());
        let mut entries: Vec<_> = fields.chunks_exact(9).filter_map(read).collect();
        let truncated = entries.len() > MAX_ENTRIES;
        entries.truncate(MAX_ENTRIES);
        entries.sort_by_cached_key(|entry| (entry.kind != EntryKind::Folder, Natural(entry.name.to_lowercase())));
        Self { entries, truncated }
    }
}

impl DirEntry {
    fn parse(record: &[&[u8]], link: Option<(&[u8], &[u8])>) -> Option<Self> {
        let field = |index: usize| String::from_utf8_lossy(record[index]).into_owned();
        let name_or_id = |id: usize| Some(field(id + 1)).filter(|name| name != "UNKNOWN").unwrap_or_else(|| field(id));
        let mode = u32::from_str_radix(field(0).trim(), 16).ok()?;
        // The container's own tools print this, and an entry that names its folder would be deleted as one.
        if matches!(record[8], b"" | b"." | b"..") {
            return None;
        }
        let kind = match (link.map(|(kind, _)| kind), mode >> 12) {
            (Some(b"d"), _) | (None, 0o04) => EntryKind::Folder,
            (Some(b"f"), _) | (None, 0o10) => EntryKind::File,
            (Some(b"x"), _) => EntryKind::Dangling,
            _ => EntryKind::Special,
        };
        Some(Self {
            name: field(8),
            addressable: str::from_utf8(record[8]).is_ok(),
            kind,
            link: link.map(|(_, line)| String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line)).into_owned()),
            size: field(1).parse().ok()?,
            mode: letters(mode),
            octal: format!("{:03o}", mode & 0o7777),
            owner: format!("{}:{}", name_or_id(3), name_or_id(5)),
            modified: jiff::Timestamp::from_second(field(2).parse().ok()?).unwrap_or_default().to_string(),
        })
    }
}

fn letters(mode: u32) -> String {
    let mut letters = String::from(b"?pc?d?b?-?l?s???"[(mode >> 12) as usize & 15] as char);
    for (shift, special, marks) in [(6, 0o4000, b"-xSs"), (3, 0o2000, b"-xSs"), (0, 0o1000, b"-xTt")] {
        let bits = mode >> shift;
        letters.push(if bits & 4 == 0 { '-' } else { 'r' });
        letters.push(if bits & 2 == 0 { '-' } else { 'w' });
        letters.push(marks[(bits & 1) as usize + 2 * usize::from(mode & special != 0)] as char);
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_link_targets_are_read_exactly() {
        let listing = Listing::parse(
            b"81a4/5/0/0/root/20/domain users/./a\nb\n/\n43ff/9/60/7/UNKNOWN/7/UNKNOWN/./z/\n\
              a1ff/4/0/0/root/0/root/./gone/\n89e8/0/0/0/root/0/root/./\xb1\xa8/\n\0./gone\0x\0../no\n\n",
        );
        let [folder, file, link, gbk] = &listing.entries[..] else { panic!("{listing:?}") };
        assert_eq!((&*folder.mode, &*folder.octal, &*folder.owner), ("drwxrwxrwt", "1777", "7:7"));
        assert_eq!(folder.modified, "1970-01-01T00:01:00Z");
        assert_eq!((&*file.name, &*file.owner, file.size), ("a\nb\n", "root:domain users", 5));
        assert_eq!((link.kind, link.link.as_deref()), (EntryKind::Dangling, Some("../no\n")));
        assert_eq!((gbk.addressable, &*gbk.mode), (false, "-rwsr-x---"));
    }

    #[test]
    fn no_entry_names_the_folder_or_its_parent() {
        for name in ["", ".", ".."] {
            assert_eq!(Listing::parse(format!("41ed/5/0/0/root/0/root/./{name}/\n").as_bytes()).entries, []);
        }
    }

    #[test]
    fn an_empty_folder_has_no_entries() {
        assert_eq!(Listing::parse(b""), Listing { entries: Vec::new(), truncated: false });
    }
}
