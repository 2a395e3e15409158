//! Which containers the `images` of a call mean: each key is a prefix of an old image, and its value the whole new one.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::text::Text;
use crate::kube::image::{Image, ImageChange};
use crate::text;

const MAX_IMAGE_LENGTH: usize = 512;

/// Every container that a key matches, with its new image. One doubtful key refuses the whole call.
pub fn changes(in_use: &[ImageChange], images: &BTreeMap<String, String>) -> Result<Vec<ImageChange>, Text> {
    let mut changes: Vec<ImageChange> = Vec::new();
    for (key, to) in images.iter().map(|(key, to)| (key.trim(), to.trim())) {
        check(key, to)?;
        for container in matched(in_use, key, to)? {
            match changes.iter().find(|earlier| earlier.name == container.name) {
                None => changes.push(ImageChange { to: to.to_owned(), ..container.clone() }),
                Some(earlier) if earlier.to == to => {}
                Some(ImageChange { name, to: other, .. }) => {
                    return Err(text!(
                        "Two keys match container {name}, and give it both {other} and {to}.",
                        "有两个键匹配容器 {name}，分别指定了 {other} 和 {to}。"
                    ));
                }
            }
        }
    }
    Ok(changes)
}

/// Kubernetes takes any text for an image, and the pods then fail. A variable that the pipeline left empty or
/// unexpanded is caught here.
pub fn check(key: &str, to: &str) -> Result<(), Text> {
    if key.is_empty() {
        return Err(text!("A key of “images” is empty.", "“images” 中有一个键为空。"));
    }
    let image = Image::parse(to);
    let made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
    };
    let (host, path) = image.repository.split_once('/').unwrap_or(("host", image.repository));
    // A branch's name in the place of a tag, as in `app:feature/x`, reads as a port.
    let port = host.rsplit_once(':').map(|(_, port)| port).filter(|_| !host.ends_with(']'));
    let valid = to.len() <= MAX_IMAGE_LENGTH
        && made_of(host, "._-:[]")
        && port.is_none_or(|port| port.parse::<u16>().is_ok())
        && path.split('/').all(|part| made_of(part, "._-"))
        && image.tag.is_none_or(|tag| made_of(tag, "._-") && image.with_tag(tag).is_ok())
        && image.digest.is_none_or(|digest| {
            digest.split_once(':').is_some_and(|(method, hash)| made_of(method, "._-+") && made_of(hash, ""))
        });
    valid.then_some(()).ok_or_else(|| {
        text!(
            "“{to}” is not a whole image, such as registry.example.com/team/app:1.27.",
            "“{to}” 不是完整的镜像，应形如 registry.example.com/team/app:1.27。"
        )
    })
}

fn repository(image: &str) -> &str {
    Image::parse(image).repository
}

fn last_name(repository: &str) -> &str {
    repository.rsplit('/').next().unwrap_or_default()
}

fn matched<'a>(in_use: &'a [ImageChange], key: &str, to: &str) -> Result<Vec<&'a ImageChange>, Text> {
    let rules: [&dyn Fn(&str) -> bool; 3] =
        [&|old| repository(old) == key, &|old| old == key, &|old| old.starts_with(key)];
    let mut candidates = rules.iter().map(|rule| in_use.iter().filter(|one| rule(&one.from)).collect::<Vec<_>>());
    let listed = |names: BTreeSet<&str>| names.into_iter().collect::<Vec<_>>().join(", ");
    let Some(found) = candidates.find(|found| !found.is_empty()) else {
        let present = listed(in_use.iter().map(|one| one.from.as_str()).collect());
        return Err(text!(
            "The key “{key}” matches no image. The workload has {present}.",
            "键 “{key}” 没有匹配任何镜像。该工作负载的镜像为 {present}。"
        ));
    };
    let repositories: BTreeSet<_> = found.iter().map(|one| repository(&one.from)).collect();
    if repositories.len() > 1 {
        let several = listed(repositories);
        return Err(text!(
            "The key “{key}” matches several repositories: {several}. Name one of them in full.",
            "键 “{key}” 匹配了多个镜像仓库：{several}。请写出其中一个的完整名称。"
        ));
    }
    // `nginx` may be meant as a whole name although no nginx runs here, or none any more. It must not then put
    // another program in the place of `nginx-exporter`.
    let old = repositories.first().copied().unwrap_or_default();
    let could_be_whole = key.len() < old.len() && key.ends_with(|letter: char| letter.is_ascii_alphanumeric());
    if could_be_whole && last_name(old) != last_name(repository(to)) {
        return Err(text!(
            "The key “{key}” names no repository of the workload. To replace {old} with {to}, name it in full.",
            "键 “{key}” 不是该工作负载的任何镜像仓库。如要将 {old} 替换为 {to}，请写出其完整名称。"
        ));
    }
    Ok(found)
}

/// A key for this one of a workload's images: its repository, which outlasts a release, unless that has other tags.
pub fn key_for<'a>(image: &'a str, in_use: &[ImageChange]) -> &'a str {
    let shared = in_use.iter().any(|other| other.from != image && repository(&other.from) == repository(image));
    if shared { image } else { repository(image) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::pod::ContainerRole;

    /// The images afterwards, or the refusal.
    fn after(old: &str, images: &[(&str, &str)]) -> String {
        let container = |(index, from): (usize, &str)| {
            let (name, from) = (format!("c{index}"), from.to_owned());
            ImageChange { role: ContainerRole::Init, index, name, from, to: String::new() }
        };
        let in_use: Vec<_> = old.split(' ').enumerate().map(container).collect();
        let mut all: Vec<_> = old.split(' ').map(str::to_owned).collect();
        match changes(&in_use, &images.iter().map(|(key, to)| ((*key).to_owned(), (*to).to_owned())).collect()) {
            Ok(changes) => changes.into_iter().for_each(|change| all[change.index] = change.to),
            Err(refusal) => return refusal.en,
        }
        all.join(" ")
    }

    #[test]
    fn a_key_changes_the_containers_of_one_repository() {
        for (old, key, to, expected) in [
            ("nginx:1 nginx-exporter:1", "nginx", "nginx:2", "nginx:2 nginx-exporter:1"),
            ("nginx nginx:1@sha256:ab nginx/x:1", " nginx ", " nginx:2\r\n", "nginx:2 nginx:2 nginx/x:1"),
            ("reg:5000/a/web:1 envoy:1", "reg:5000/a/", "other/web@sha256:ab", "other/web@sha256:ab envoy:1"),
            ("team/app/app:1", "team/app", "team/app/app:2", "team/app/app:2"),
            ("nginx:1.25 nginx-exporter:1", "nginx:1.", "nginx:2", "nginx:2 nginx-exporter:1"),
            ("nginx:1.2 nginx:1.25", "nginx:1.2", "nginx:2", "nginx:2 nginx:1.25"),
            ("nginx-exporter:1", "nginx-", "nginx-exporter:2", "nginx-exporter:2"),
        ] {
            assert_eq!(after(old, &[(key, to)]), expected);
        }
        assert_eq!(after("a:1 b:1", &[("a", "b:2"), ("b", "a:2")]), "b:2 a:2");
    }

    #[test]
    fn a_doubtful_key_refuses_the_whole_call() {
        for (old, key, to, cause) in [
            ("nginx:1", "redis", "redis:2", "matches no image. The workload has nginx:1, web:1"),
            ("nginx-exporter:1", "nginx", "nginx:2", "names no repository"),
            ("nginx/exporter:1", "nginx", "nginx:2", "names no repository"),
            ("openresty:1 nginx-exporter:1", "nginx", "openresty:1", "names no repository"),
            ("mirror/nginx:1 nginx-exporter:1", "nginx", "mirror/nginx:2", "names no repository"),
            ("nginx:1 nginx-exporter:1", "ngin", "nginx:2", "several repositories: nginx, nginx-exporter"),
            ("nginx:1", "", "nginx:2", "is empty"),
            ("nginx:1", "web:1", "web:3", "Two keys match container c1"),
        ] {
            let said = after(&format!("{old} web:1"), &[("web", "web:2"), (key, to)]);
            assert!(said.contains(cause), "{key}: {said}");
        }
    }

    #[test]
    fn a_value_from_a_pipeline_that_went_wrong_is_refused() {
        for to in ["", "app:", ":2", "/app:2", "reg//app:2", "app:$TAG", "app:a b", "app:-1", "app@", "app:feat/x:1"] {
            assert!(check("app", to).is_err(), "{to}");
        }
        assert!(check("app", "[::1]:5000/team/my_app:v1.0-rc_1@sha256:0a").is_ok());
    }
}
