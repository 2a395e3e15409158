use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use kubridge_backend::features::admin::clusters;
use kubridge_model::base::cluster::{ClusterMarks, Impersonation};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use serde_json::{Value, json};

use crate::{OWNER, offer, sandbox, setup, user, with_user};

#[tokio::test]
async fn a_client_certificate_works_and_one_with_the_wrong_key_is_refused() {
    let (sandbox, console) = setup().await;
    let (folder, pki) = (tempfile::tempdir().unwrap(), sandbox::admin_kubeconfig().with_file_name("pki"));
    let issue = || {
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=certified \
            -addext basicConstraints=CA:FALSE -keyout key -out certificate";
        let mut openssl = Command::new("openssl");
        openssl.args(request.split(' ')).arg("-CA").arg(pki.join("ca.crt")).arg("-CAkey").arg(pki.join("ca.key"));
        assert!(openssl.current_dir(&folder).output().unwrap().status.success());
        ["certificate", "key"].map(|file| BASE64_STANDARD.encode(std::fs::read(folder.path().join(file)).unwrap()))
    };
    let ([certificate, key], [_, other_key]) = (issue(), issue());
    let with_key = |key| with_user(&sandbox, json!({"client-certificate-data": certificate, "client-key-data": key}));
    let marks = ClusterMarks::default();
    let refusal = clusters::import(&console, OWNER, "a", &marks, with_key(other_key)).await.unwrap_err();
    assert!(refusal.message.en.contains("the key"), "{refusal:?}");

    clusters::import(&console, OWNER, "a", &marks, with_key(key)).await.unwrap();
    let connection_report = clusters::test_connection(&console, OWNER, "a").await.unwrap();
    let version: Value = serde_json::from_str(&sandbox.run("get --raw /version")).unwrap();
    assert_eq!(connection_report.version, version["gitVersion"]);
    assert_eq!(
        (connection_report.identity.as_deref(), connection_report.ready, connection_report.reads_all),
        (Some("certified"), Some(true), false)
    );
}

#[tokio::test]
async fn a_test_tells_an_unknown_authority_from_a_wrong_name_or_token() {
    let (sandbox, console) = setup().await;
    let cluster = |field: &str, value: Value| offer(&sandbox, |file| file["clusters"][0]["cluster"][field] = value);
    let cases = [
        (cluster("certificate-authority-data", Value::Null), "not trusted"),
        (cluster("tls-server-name", json!("other.test")), "not for this address"),
        (with_user(&sandbox, json!({"token": "wrong"})), "does not accept the credential"),
    ];
    for (offer, words) in cases {
        let error = clusters::test_credential(&console, OWNER, "", offer).await.unwrap_err();
        assert!(error.message.en.contains(words), "{error:?}");
    }
    let unchecked = offer(&sandbox, |file| {
        let cluster = &mut file["clusters"][0]["cluster"];
        *cluster = json!({"server": cluster["server"], "insecure-skip-tls-verify": true});
    });
    let connection_report = clusters::test_credential(&console, OWNER, "", unchecked).await.unwrap();
    assert_eq!(
        (connection_report.verifies_server, connection_report.reads_all, connection_report.impersonation),
        (false, true, None)
    );
}

#[tokio::test]
async fn a_test_tells_whom_the_credential_may_impersonate() {
    let (mut sandbox, console) = setup().await;
    let role = sandbox.namespace.clone();
    sandbox.leftovers.extend([format!("clusterrole/{role}"), format!("clusterrolebinding/{role}")]);
    let names = "--resource-name=local:listed --resource-name=local:ops";
    sandbox.run(&format!("create clusterrole {role} --verb=impersonate --resource=users,groups {names}"));
    sandbox.run(&format!("create clusterrolebinding {role} --clusterrole={role} --serviceaccount={role}:console"));
    sandbox.run("create serviceaccount console");
    let limited = with_user(&sandbox, json!({"token": sandbox.run("create token console")}));
    let cases = [
        (offer(&sandbox, |_| ()), "local:other", Impersonation::Anyone),
        (limited.clone(), "local:other", Impersonation::NotYou),
        (limited, "local:listed", Impersonation::ListedWithYou),
    ];
    for (offer, name, reach) in cases {
        let connection_report = clusters::test_credential(&console, &user(name, true), "", offer).await.unwrap();
        assert_eq!(
            (connection_report.impersonation, connection_report.expires.is_some()),
            (Some(reach), reach != Impersonation::Anyone)
        );
    }
}

#[tokio::test]
async fn only_an_administrator_manages_clusters_and_no_id_is_taken_twice() {
    let (sandbox, console) = setup().await;
    let (offer, member) = (offer(&sandbox, |_| ()), &user("local:member", false));
    let marks = &ClusterMarks { production: true, ..ClusterMarks::default() };
    let edit = &Edit { before: ClusterMarks::default(), after: marks.clone() };
    clusters::import(&console, OWNER, " a ", &ClusterMarks::default(), offer.clone()).await.unwrap();
    let before = console.info();
    let refusals = [
        clusters::list(&console, member).await.map(drop),
        clusters::test_connection(&console, member, "a").await.map(drop),
        clusters::contexts_in(member, String::new()).await.map(drop),
        clusters::test_credential(&console, member, "", offer.clone()).await.map(drop),
        clusters::import(&console, member, "b", marks, offer.clone()).await,
        clusters::mark(&console, member, "a", edit).await,
        clusters::replace_credential(&console, member, "a", offer.clone()).await,
        clusters::remove(&console, member, "a").await,
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind), [ErrorKind::Forbidden; 8]);
    let refusals = [
        (clusters::import(&console, OWNER, "a", marks, offer.clone()).await, ErrorKind::AlreadyExists),
        (clusters::import(&console, OWNER, "test", marks, offer.clone()).await, ErrorKind::AlreadyExists),
        (clusters::replace_credential(&console, OWNER, "test", offer).await, ErrorKind::Invalid),
        (clusters::remove(&console, OWNER, "test").await, ErrorKind::Invalid),
        (clusters::mark(&console, OWNER, "none", edit).await, ErrorKind::NotFound),
    ];
    refusals.into_iter().for_each(|(refusal, kind)| assert_eq!(refusal.unwrap_err().kind, kind));
    assert_eq!(console.info(), before);
}
