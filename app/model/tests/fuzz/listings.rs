use std::collections::BTreeMap;

use kubridge_model::features::containers::files::listing::Listing;

use super::*;

/// By name: the size, and a link's target.
type Folder = BTreeMap<Vec<u8>, (u64, Option<Vec<u8>>)>;

/// Bytes that a name can hold, some of which are not UTF-8 in every order.
const NAME_BYTES: &[u8] = b"aA.1 \n\r-'\\\xe6\x8a\xa5\xff";

fn folder(rng: &mut Rng) -> Folder {
    let bytes = |rng: &mut Rng, from: &[u8]| several(rng, 1..6, |rng| pick(rng, from));
    let entry = |rng: &mut Rng| (bytes(rng, NAME_BYTES), (rng.u64(..), rng.bool().then(|| bytes(rng, b"a./\n \xff"))));
    several(rng, 0..5, entry).into_iter().filter(|(name, _)| !matches!(&name[..], b"." | b"..")).collect()
}

/// As the script in the container prints it.
fn print(rng: &mut Rng, folder: &Folder) -> Vec<u8> {
    let (mut records, mut links) = (Vec::new(), Vec::new());
    for (name, (size, target)) in folder {
        let mode = if target.is_some() { 0xa000 } else { pick(rng, &[0x8000, 0x4000, 0x1000]) } | rng.u32(..0x1000);
        let (time, user) = (pick(rng, &[0, -1, 1 << 31, i64::MAX]), pick(rng, &["root", "UNKNOWN", r"CORP\a b"]));
        records.extend([format!("{mode:x}/{size}/{time}/7/{user}/7/{user}/./").as_bytes(), name, b"/\n"].concat());
        links.extend(target.iter().flat_map(|target| [b"\0./", &name[..], b"\0f\0", target, b"\n"].concat()));
    }
    [records, links].concat()
}

#[test]
fn every_entry_is_read_exactly() {
    fuzz(|rng| {
        let folder = folder(rng);
        let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
        let mut made: Vec<_> = (folder.iter())
            .map(|(name, (size, target))| (text(name), str::from_utf8(name).is_ok(), *size, target.as_ref().map(text)))
            .collect();
        let entries = Listing::parse(&print(rng, &folder)).entries.into_iter();
        let mut read: Vec<_> = entries.map(|entry| (entry.name, entry.addressable, entry.size, entry.link)).collect();
        made.sort();
        read.sort();
        assert_eq!(read, made);
    });
}

/// The tools are the container's own and can print anything. An entry's name is joined to its folder for a deletion.
#[test]
fn damaged_output_gives_no_entry_that_leads_out_of_the_folder() {
    fuzz(|rng| {
        let folder = folder(rng);
        let output = print(rng, &folder);
        let output = damage(rng, output, b"/\0\n.-9f\xff");
        for entry in Listing::parse(&output).entries {
            let outside = matches!(&*entry.name, "" | "." | "..") || entry.name.contains(['/', '\0']);
            assert!(!outside, "{:?} in {}", entry.name, output.escape_ascii());
        }
    });
}
