//! What administrators do to users, and what users see of themselves.

use std::collections::HashMap;

use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::natural;
use kubridge_model::identity::accounts::{
    Account, AccountChange, AccountSource, Directory, OwnAccount, Profile, SignInRecord,
};
use kubridge_model::text;

use super::users::{Record, as_json};
use super::{Accounts, SignedIn, accounts};
use crate::base::clock::rfc3339;
use crate::store::audit::AuditEntry;
use crate::store::failed;
use crate::{Console, Principal};

pub async fn directory(console: &Console, who: &Principal) -> Result<Directory, Error> {
    who.require_administrator()?;
    let accounts = accounts(console)?;
    let mut sign_ins = HashMap::<_, Vec<_>>::new();
    for (user, sign_in) in accounts.sign_ins(None).await? {
        sign_ins.entry(user).or_default().push(sign_in);
    }
    let all = accounts.records().await?.into_iter().map(|record| {
        let own = sign_ins.remove(&record.name).unwrap_or_default();
        accounts.describe(record, own)
    });
    Ok(Directory { local_prefix: accounts.local_prefix(), accounts: all.collect() })
}

/// Gives the account's generated password.
pub async fn create_account(
    console: &Console,
    who: &Principal,
    name: &str,
    profile: &Profile,
) -> Result<String, Error> {
    let accounts = accounts(console)?;
    let name = accounts.local_name(name)?;
    let create = async {
        who.require_administrator()?;
        let taken = text!("The user {name} exists already.", "用户 {name} 已存在。");
        accounts.add_local(&name, profile).await?.ok_or_else(|| Error::new(ErrorKind::AlreadyExists, taken))
    };
    console.audited(who, AuditEntry::new("create-user", &name).detail(&describe(profile)), create).await
}

/// Gives the generated password, if the change makes one.
pub async fn change_account(
    console: &Console,
    who: &Principal,
    name: &str,
    change: &AccountChange,
) -> Result<Option<String>, Error> {
    let entry = match change {
        AccountChange::Edit(edit) => AuditEntry::new("edit-user", name).detail(&touched(edit)),
        AccountChange::Disable => AuditEntry::new("disable-user", name),
        AccountChange::Enable => AuditEntry::new("enable-user", name),
        AccountChange::ResetPassword => AuditEntry::new("reset-password", name),
        AccountChange::SignOut => AuditEntry::new("revoke-sign-ins", name),
        AccountChange::Remove => AuditEntry::new("remove-user", name),
    };
    let work = async {
        who.require_administrator()?;
        let accounts = accounts(console)?;
        accounts.change(accounts.existing(name).await?, change, is(who, name)).await
    };
    console.audited(who, entry, work).await
}

/// Ends one sign-in of the user `name`, who is the caller unless that is an administrator.
pub async fn revoke_sign_in(console: &Console, who: &Principal, name: &str, id: &str) -> Result<(), Error> {
    if !is(who, name) {
        who.require_administrator()?;
    }
    let delete = sqlx::query("DELETE FROM sign_ins WHERE id = $1 AND user_name = $2").bind(id).bind(name);
    let work = async { delete.execute(console.store().pool()).await.map_err(failed).map(drop) };
    console.audited(who, AuditEntry::new("revoke-sign-in", name), work).await
}

fn describe(Profile { groups, administrator }: &Profile) -> String {
    format!("groups={} administrator={administrator}", groups.join(","))
}

fn touched(edit: &Edit<Profile>) -> String {
    let groups = |key, one: &Profile, other| {
        let groups = Vec::from_iter(one.groups_not_in(other));
        (!groups.is_empty()).then(|| format!("{key}={}", groups.join(",")))
    };
    let fields = [
        groups("added-groups", &edit.after, &edit.before),
        groups("removed-groups", &edit.before, &edit.after),
        edit.field(|profile| profile.administrator).changed().map(|on| format!("administrator={on}")),
    ];
    fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn no_such_user(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, text!("There is no user {name}.", "用户 {name} 不存在。"))
}

fn locks_out() -> Error {
    Error::invalid(text!(
        "That could lock you out. Another administrator must do it.",
        "此操作可能使您无法再管理控制台，必须由另一位管理员执行。"
    ))
}

fn is(who: &Principal, name: &str) -> bool {
    matches!(who, Principal::User(user) if user.name == name)
}

impl Accounts {
    pub async fn own_account(&self, own: &SignedIn) -> Result<OwnAccount, Error> {
        let sign_ins = self.sign_ins(Some(&own.user.name)).await?.into_iter().map(|(_, sign_in)| sign_in).collect();
        Ok(OwnAccount {
            account: self.describe(self.existing(&own.user.name).await?, sign_ins),
            current: own.id.clone(),
        })
    }

    pub(super) async fn records(&self) -> Result<Vec<Record>, Error> {
        let rows = sqlx::query("SELECT * FROM users").fetch_all(self.store.pool()).await;
        let mut records = rows.map_err(failed)?.iter().map(Record::read).collect::<Result<Vec<_>, _>>()?;
        records.sort_by(|a, b| natural::compare(&a.name, &b.name));
        Ok(records)
    }

    async fn existing(&self, name: &str) -> Result<Record, Error> {
        self.find(name).await?.ok_or_else(|| no_such_user(name))
    }

    fn describe(&self, record: Record, sign_ins: Vec<SignInRecord>) -> Account {
        Account {
            administrator: record.administrator || self.policy.names_administrator(&record.name, &record.groups),
            appointed: record.administrator,
            name: record.name,
            source: record.source,
            groups: record.groups,
            disabled: record.disabled,
            temporary_password: record.password_temporary,
            last_sign_in: (record.seen_at > 0).then(|| rfc3339(record.seen_at)),
            sign_ins,
        }
    }

    async fn change(&self, record: Record, change: &AccountChange, own: bool) -> Result<Option<String>, Error> {
        use AccountChange::{Disable, Edit, Enable, Remove, ResetPassword, SignOut};
        let name = record.name.clone();
        if matches!(change, Edit(_) | ResetPassword) && record.source != AccountSource::Local {
            return Err(Error::invalid(text!(
                "{name} is not a local account: its groups and password are kept by whoever signs it in.",
                "{name} 不是本地账号，其用户组和密码由登录来源管理。"
            )));
        }
        if own && matches!(change, Disable | Remove | ResetPassword) {
            return Err(locks_out());
        }
        let sign_out = sqlx::query("DELETE FROM sign_ins WHERE user_name = $1");
        let statements = match change {
            ResetPassword => return self.reset_password(&record).await.map(Some),
            Edit(edit) => return self.edit(&name, edit, own).await.map(|()| None),
            Disable => vec![sqlx::query("UPDATE users SET disabled = 1 WHERE name = $1"), sign_out],
            Enable => vec![sqlx::query("UPDATE users SET disabled = 0 WHERE name = $1")],
            SignOut => vec![sign_out],
            // A later user of the same name must not inherit the keys.
            Remove => vec![
                sqlx::query("DELETE FROM users WHERE name = $1"),
                sqlx::query("DELETE FROM access_keys WHERE owner = $1"),
                sign_out,
            ],
        };
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        for statement in statements {
            statement.bind(&name).execute(&mut *transaction).await.map_err(failed)?;
        }
        transaction.commit().await.map_err(failed).map(|()| None)
    }

    async fn edit(&self, name: &str, edit: &Edit<Profile>, own: bool) -> Result<(), Error> {
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        // A write comes first, because that takes the lock in both databases.
        let lock = sqlx::query("UPDATE users SET seen_at = seen_at WHERE name = $1").bind(name);
        lock.execute(&mut *transaction).await.map_err(failed)?;
        let row = sqlx::query("SELECT * FROM users WHERE name = $1").bind(name).fetch_optional(&mut *transaction).await;
        let record = Record::read(&row.map_err(failed)?.ok_or_else(|| no_such_user(name))?)?;

        let prefix = self.local_prefix().unwrap_or_default();
        let profile = Profile::without_prefix(&prefix, &record.groups, record.administrator).merge(edit);
        let groups = self.policy.qualify_groups(AccountSource::Local, &profile.groups)?;
        if own && !profile.administrator && !self.policy.names_administrator(&record.name, &groups) {
            return Err(locks_out());
        }
        let update = sqlx::query("UPDATE users SET group_names = $1, administrator = $2 WHERE name = $3");
        let update = update.bind(as_json(&groups)).bind(i64::from(profile.administrator)).bind(name);
        update.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)
    }
}
