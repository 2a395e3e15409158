use kubridge_model::form::Format;
use kubridge_model::kube::image::Image;

use super::*;

const DIGEST: &str = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

/// The text, and its repository, tag and digest.
fn reference(rng: &mut Rng) -> (String, String, Option<&'static str>, Option<&'static str>) {
    let host = pick(rng, &["", "", "reg.test/", "Reg.Test:5000/", "localhost:5000/", "[fd00::1]:443/", "[::1]/"]);
    let path = several(rng, 1..4, |rng| pick(rng, &["app", "a__b", "x--y", "v1.2", "5000"])).join("/");
    let tag = rng.bool().then(|| pick(rng, &["1", "v2.0-RC_1", "_x", "5000", "ends."]));
    let digest = rng.bool().then_some(DIGEST);
    let after = |mark, part: Option<&str>| part.map(|part| format!("{mark}{part}")).unwrap_or_default();
    (format!("{host}{path}{}{}", after(':', tag), after('@', digest)), format!("{host}{path}"), tag, digest)
}

#[test]
fn a_good_reference_is_accepted_and_split_into_its_parts() {
    fuzz(|rng| {
        let (text, repository, tag, digest) = reference(rng);
        assert_eq!(Image::parse(&text), Image { repository: &repository, tag, digest });
        assert_eq!(Format::Image.parse(&text), Ok(text.into()));
    });
}

#[test]
fn a_new_tag_changes_nothing_else() {
    fuzz(|rng| {
        let (text, typed) = (reference(rng).0, damage_text(rng, "v1.2-rc"));
        let text = damage_text(rng, &text);
        let before = Image::parse(&text);
        if let Ok(changed) = before.with_tag(&typed) {
            let after = Image::parse(&changed);
            assert_eq!((after.repository, after.digest), (before.repository, None), "{text:?} {typed:?}");
            assert_eq!(after.tag.map(|tag| before.with_tag(tag)), Some(Ok(changed.clone())), "{text:?} {typed:?}");
        }
    });
}

#[test]
fn a_form_accepts_no_reference_with_a_part_missing_or_misplaced() {
    fuzz(|rng| {
        let text = reference(rng).0;
        let Ok(serde_json::Value::String(text)) = Format::Image.parse(&damage_text(rng, &text)) else { return };
        let Image { repository, tag, digest } = Image::parse(&text);
        let made_of = |part: &str, marks: &str| {
            !part.is_empty() && part.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
        };
        let path = repository.split_once('/').map_or(repository, |(_, path)| path);
        assert!(path.split('/').all(|name| made_of(name, "._-")), "the path of {text:?}");
        assert!(tag.is_none_or(|tag| made_of(tag, "._-") && !tag.starts_with(['.', '-'])), "the tag of {text:?}");
        let whole = |(algorithm, hash)| made_of(algorithm, "._-+") && made_of(hash, "");
        assert!(digest.is_none_or(|digest| digest.split_once(':').is_some_and(whole)), "the digest of {text:?}");
    });
}
