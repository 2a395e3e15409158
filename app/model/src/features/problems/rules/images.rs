//! Why an image cannot be pulled.

use super::troubled_pod::TroubledPod;
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::Lookup;
use crate::features::problems::diagnosis::Diagnosis;
use crate::kube::resources::SECRETS;
use crate::text;

/// Words of containerd, CRI-O and Docker, in the order in which they are tried.
const SIGNS: [(Code, &[&str]); 3] = [
    (
        Code::ImageUnreachable,
        &[
            "dial tcp",
            "dial udp",
            "no such host",
            "i/o timeout",
            "connection re",
            "x509:",
            "tls:",
            "tls handshake",
            "deadline exceeded",
            "gave http response",
        ],
    ),
    (
        Code::ImageUnauthorized,
        &[
            "unauthorized",
            "forbidden",
            "denied",
            "authorization failed",
            "no basic auth",
            "authentication required",
            "failed to authorize",
        ],
    ),
    (Code::ImageNotFound, &["not found", "notfound", "manifest unknown", "name unknown"]),
];

pub fn diagnose(pod: &TroubledPod, container: &str, image: &str, reason: &str, message: &str) -> Diagnosis {
    // Before Kubernetes 1.32, the back-off's message leaves out the error.
    let from_events = || {
        let failures = pod.events().iter().map(|event| event.message.as_str());
        failures.into_iter().find(|said| said.starts_with("Failed to pull image") && said.contains(image))
    };
    let said = match message.split_once("ErrImagePull: ") {
        Some((_, error)) => error,
        None if reason == "ImagePullBackOff" => from_events().unwrap_or(message),
        None => message,
    };
    let (code, registry) = (classify(image, said), registry(image));
    let why = match (code, reason) {
        (_, "ErrImageNeverPull") => Some(text!(
            "Its pull policy is Never, and the node does not have it.",
            "其拉取策略为 Never，而节点上没有该镜像。"
        )),
        (_, "InvalidImageName") => Some(text!("That is not a valid name of an image.", "这不是有效的镜像名称。")),
        (Code::ImageUnreachable, _) => {
            Some(text!("The node cannot reach the registry {registry}.", "节点无法连接镜像仓库 {registry}。"))
        }
        (Code::ImageNotFound, _) => Some(text!(
            "The registry {registry} does not have that name and tag.",
            "镜像仓库 {registry} 中没有该名称和标签。"
        )),
        (Code::ImageUnauthorized, _) => Some(text!(
            "The registry {registry} does not authorise the pull. Some answer so for a repository that does not exist.",
            "镜像仓库 {registry} 拒绝了此次拉取。有些仓库对不存在的镜像也这样回答。"
        )),
        _ => None,
    };
    let start = text!(
        "The image {image} of container {container} cannot be pulled.",
        "无法拉取容器 {container} 的镜像 {image}。"
    );
    let absent = |name| match pod.context.find(SECRETS, name) {
        Lookup::Found(_) => None,
        Lookup::Absent(suggestion) => Some((name, Some(suggestion))),
        Lookup::Unreadable => {
            let mut events = pod.events().iter().filter(|event| event.reason == "FailedToRetrieveImagePullSecret");
            events
                .any(|event| event.message.split(['(', ')', ',', ' ']).any(|word| word == name))
                .then_some((name, None))
        }
    };
    let missing = pod.spec().image_pull_secrets().iter().map(|secret| secret.name()).find_map(absent).map(
        |(name, suggestion)| {
            (name, text!("Its pull secret {name} does not exist.", "其镜像拉取密文 {name} 不存在。").then(suggestion))
        },
    );
    let found = match missing {
        Some((name, missing)) if code == Code::ImageUnauthorized => {
            pod.diagnose(Code::PullSecretMissing, start.then(missing)).step(pod.edit_reference(SECRETS, name))
        }
        missing => {
            let label = Label("Edit the pull secrets", "修改镜像拉取密文");
            let secrets = pod.context.edit_template(pod.row, label, |_| Some("imagePullSecrets".to_owned()));
            let found = pod.diagnose(code, start.then(why)).detail(missing.map(|(_, missing)| missing));
            found.step(secrets.filter(|_| code == Code::ImageUnauthorized)).step(pod.edit(
                container,
                "image",
                Label("Edit the image", "修改镜像"),
            ))
        }
    };
    found.quoting(said)
}

fn classify(image: &str, said: &str) -> Code {
    // The image's own name may hold any of the words.
    let said = image.split(['/', ':', '@']).filter(|part| part.len() > 4).fold(said.to_owned(), |said, part| {
        said.replace(&format!("/{part}"), "").replace(&format!(":{part}"), "").replace(&format!("\"{part}"), "")
    });
    let said = said.to_lowercase();
    SIGNS
        .iter()
        .find(|(_, signs)| signs.iter().any(|sign| said.contains(sign)))
        .map_or(Code::ImagePull, |(code, _)| *code)
}

fn registry(image: &str) -> &str {
    let first = image.split_once('/').map(|(first, _)| first);
    first.filter(|first| first.contains(['.', ':']) || *first == "localhost").unwrap_or("docker.io")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtimes_words_are_told_apart_whatever_the_image_is_called() {
        let cases = [
            ("pull access denied, repository does not exist or may require authorization", Code::ImageUnauthorized),
            ("reading manifest 1 in reg.test/denied: manifest unknown", Code::ImageNotFound),
            ("failed to resolve reference \"reg.test/denied:1\": reg.test/denied:1: not found", Code::ImageNotFound),
            (
                "failed to authorize: failed to fetch token: dial tcp: lookup auth.test: no such host",
                Code::ImageUnreachable,
            ),
            ("toomanyrequests: You have reached your pull rate limit", Code::ImagePull),
        ];
        for (said, code) in cases {
            assert_eq!(classify("reg.test/denied:1", said), code, "{said}");
        }
        assert_eq!(
            ["nginx:1.2", "team/app", "reg.test:5000/app"].map(registry),
            ["docker.io", "docker.io", "reg.test:5000"]
        );
    }
}
