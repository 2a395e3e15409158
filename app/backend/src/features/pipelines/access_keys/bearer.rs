//! Checking the key that a pipeline presents. Each call reads the store, so an ended key fails on every replica at once.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::features::pipelines::PipelineAction;
use kubridge_model::features::pipelines::access_keys::AccessKey;
use kubridge_model::text;
use subtle::ConstantTimeEq;

use super::{find_access_key, title};
use crate::base::clock::now;
use crate::store::{self, failed};
use crate::{Connection, Console, Principal, identity};

/// Whoever presented a key that is good now.
pub struct Bearer {
    pub(crate) console: Console,
    key: AccessKey,
    pub(crate) principal: Principal,
}

/// Any fault of the key is `SignedOut`. Only one who knows the secret learns which.
pub async fn authenticate(console: &Console, presented: &str) -> Result<Bearer, Error> {
    let refusal = |message: Text| Error::new(ErrorKind::SignedOut, message);
    let (id, secret) = presented.trim().split_once('.').unwrap_or_default();
    let right = |digest: &str| bool::from(digest.as_bytes().ct_eq(store::digest(secret).as_bytes()));
    let (key, _) = find_access_key(console, id).await?.filter(|(_, digest)| right(digest)).ok_or_else(|| {
        refusal(text!(
            "The access key is wrong or was revoked. Send it whole, as <key>.<secret>.",
            "访问密钥有误或已被撤销。请以 <key>.<secret> 的形式完整发送。"
        ))
    })?;
    let expires = &key.expires;
    if key.disabled {
        return Err(refusal(text!("The access key is disabled.", "访问密钥已被禁用。")));
    } else if key.expired {
        return Err(refusal(text!("The access key expired at {expires}.", "访问密钥已于 {expires} 过期。")));
    }
    let principal = match key.owner.as_str() {
        // It would act with the console's own credential, which in a shared console is nobody's to use.
        "" if identity::accounts(console).is_ok() => {
            return Err(refusal(text!(
                "The access key was made in personal mode, and this console is shared now. Sign in and make another.",
                "此访问密钥是在个人模式下创建的，而控制台现在是共享模式。请登录后重新创建。"
            )));
        }
        "" => Principal::Console,
        name => Principal::User(identity::current_user(console, name).await?),
    };
    let used = sqlx::query("UPDATE access_keys SET used_at = $1 WHERE id = $2 AND used_at < $1");
    used.bind(now()).bind(id).execute(console.store().pool()).await.map_err(failed)?;
    Ok(Bearer { console: console.clone(), key, principal })
}

impl Bearer {
    /// The owner's way to the workload's cluster, if the key's limits allow the action there.
    pub(crate) fn connect(&self, action: PipelineAction, workload: &ObjectRef) -> Result<Connection, Error> {
        self.key.limits.admit(action, workload).map_err(|why| Error::new(ErrorKind::Forbidden, why))?;
        let cluster = &workload.cluster;
        self.console.connect(&self.principal, cluster).map_err(|error| match error.kind {
            ErrorKind::NotFound => {
                let message = text!(
                    "This console has no cluster with the id “{cluster}”.",
                    "此控制台没有 ID 为 “{cluster}” 的集群。"
                );
                Error { message, ..error }
            }
            _ => error,
        })
    }

    pub(crate) fn title(&self) -> String {
        title(&self.key.name, &self.key.id)
    }
}
