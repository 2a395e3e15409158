//! Local accounts' passwords: checking, changing and generating them.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::identity::accounts::{AccountSource, Credentials, MIN_PASSWORD_CHARACTERS, Profile};
use kubridge_model::identity::user::User;
use kubridge_model::text;

use super::users::Record;
use super::{Accounts, Denial, SignedIn, Visitor, hashing, signed_out};
use crate::store::{failed, random_word};

const FIRST_ADMINISTRATOR: &str = "admin";
const MAX_PASSWORD_CHARACTERS: usize = 256;

impl Accounts {
    /// The Kubernetes name of a local account, from its name as typed: in any case, with or without the prefix.
    pub fn local_name(&self, typed: &str) -> Result<String, Error> {
        let prefix = self
            .policy
            .prefix(AccountSource::Local)
            .ok_or_else(|| Error::invalid(text!("This console has no local accounts.", "此控制台未启用本地账号。")))?;
        let typed = typed.trim();
        let plain = |letter: char| letter.is_alphanumeric() || "._@+-".contains(letter);
        // A prefix of plain letters could as well be the start of a name.
        let login = typed.strip_prefix(prefix).filter(|_| !prefix.chars().all(plain)).unwrap_or(typed).to_lowercase();
        let name = self.policy.qualify(AccountSource::Local, &login)?;
        if let Some(letter) = login.chars().find(|letter| !plain(*letter)) {
            return Err(Error::invalid(text!(
                "A user name cannot hold “{letter}”. Use letters, digits and . _ @ + -",
                "用户名不能包含 “{letter}”。请使用字母、数字和 . _ @ + -"
            )));
        }
        Ok(name)
    }

    /// `None` if the password is a generated one and no new one came with it.
    pub(super) async fn sign_in(
        &self,
        credentials: &Credentials,
        visitor: &Visitor,
    ) -> Result<Option<SignedIn>, Denial> {
        let name = self.local_name(&credentials.name)?;
        let wrong = || signed_out(text!("The user name or the password is wrong.", "用户名或密码错误。"));
        let mut record = self.check(&name, &credentials.password, visitor).await?.ok_or_else(wrong)?;
        let user = self.identity(&record)?;
        match &credentials.new_password {
            Some(new) => record.password_hash = self.replace(&record, &credentials.password, new, "").await?,
            None if record.password_temporary => return Ok(None),
            None => {}
        }
        let signed_in = self.begin(user, visitor).await?;
        // A reset while the password was being checked has missed this sign-in.
        if self.find(&name).await?.is_none_or(|now| now.password_hash != record.password_hash) {
            self.end(&signed_in.id).await?;
            return Err(wrong().into());
        }
        Ok(Some(signed_in))
    }

    /// Ends the user's other sign-ins.
    pub(super) async fn change_password(
        &self,
        own: &SignedIn,
        old: &str,
        new: &str,
        from: &Visitor,
    ) -> Result<(), Denial> {
        let User { name, .. } = &*own.user;
        let wrong = || Error::invalid(text!("The current password is wrong.", "当前密码错误。"));
        let record = self.check(name, old, from).await?.ok_or_else(wrong)?;
        Ok(self.replace(&record, old, new, &own.id).await.map(drop)?)
    }

    async fn check(&self, name: &str, password: &str, visitor: &Visitor) -> Result<Option<Record>, Denial> {
        self.count_attempt(name, visitor.address).await?;
        let record = self.find(name).await?.filter(|record| record.source == AccountSource::Local);
        // A generated password is pasted, often with a space or a line end.
        let pasted = record.as_ref().is_some_and(|record| record.password_temporary);
        let password = if pasted { password.trim() } else { password };
        if !hashing::verify(password, record.as_ref().map(|record| record.password_hash.as_str())).await? {
            return Ok(None);
        }
        self.forgive_attempt(name, visitor.address).await?;
        Ok(record)
    }

    /// Gives the new hash. Only the sign-in `kept` goes on.
    async fn replace(&self, record: &Record, old: &str, new: &str, kept: &str) -> Result<String, Error> {
        if !(MIN_PASSWORD_CHARACTERS..=MAX_PASSWORD_CHARACTERS).contains(&new.chars().count()) {
            return Err(Error::invalid(text!(
                "A password needs {MIN_PASSWORD_CHARACTERS} to {MAX_PASSWORD_CHARACTERS} characters.",
                "密码长度必须为 {MIN_PASSWORD_CHARACTERS} 到 {MAX_PASSWORD_CHARACTERS} 个字符。"
            )));
        }
        if new.trim() == old.trim() {
            return Err(Error::invalid(text!("The new password is the old one.", "新密码不能与旧密码相同。")));
        }
        let hash = hashing::hash(new).await?;
        if !self.store_password(record, &hash, false, kept).await? {
            return Err(changed_meanwhile());
        }
        Ok(hash)
    }

    /// Gives a local account a generated password, and ends its sign-ins.
    pub(super) async fn reset_password(&self, record: &Record) -> Result<String, Error> {
        let (password, hash) = generate().await?;
        self.store_password(record, &hash, true, "").await?.then_some(password).ok_or_else(changed_meanwhile)
    }

    async fn store_password(&self, record: &Record, hash: &str, temporary: bool, kept: &str) -> Result<bool, Error> {
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        let update = sqlx::query(
            "UPDATE users SET password_hash = $1, password_temporary = $2 WHERE name = $3 AND password_hash = $4",
        );
        let update = update.bind(hash).bind(i64::from(temporary)).bind(&record.name).bind(&record.password_hash);
        if update.execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
            return Ok(false);
        }
        let end = sqlx::query("DELETE FROM sign_ins WHERE user_name = $1 AND id <> $2").bind(&record.name).bind(kept);
        end.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed).map(|()| true)
    }

    /// The generated password of a new account; `None` if the name is taken.
    pub(super) async fn add_local(&self, name: &str, profile: &Profile) -> Result<Option<String>, Error> {
        let groups = self.policy.qualify_groups(AccountSource::Local, &profile.groups)?;
        let (password, password_hash) = generate().await?;
        let record = Record {
            name: name.to_owned(),
            source: AccountSource::Local,
            subject: String::new(),
            groups,
            administrator: profile.administrator,
            disabled: false,
            password_hash,
            password_temporary: true,
            seen_at: 0,
        };
        Ok(self.insert(&record).await?.then_some(password))
    }

    /// Makes `admin` if there is no local account, and gives its name and password. Of several replicas, one does.
    pub async fn first_administrator(&self) -> Result<Option<(&'static str, String)>, Error> {
        let usable = |record: &Record| self.policy.owner(&record.name) == Some(record.source);
        let local = self.records().await?.iter().any(|record| record.source == AccountSource::Local && usable(record));
        if local || self.policy.prefix(AccountSource::Local).is_none() {
            return Ok(None);
        }
        let profile = Profile { groups: Vec::new(), administrator: true };
        let password = self.add_local(&self.local_name(FIRST_ADMINISTRATOR)?, &profile).await?;
        Ok(password.map(|password| (FIRST_ADMINISTRATOR, password)))
    }
}

fn changed_meanwhile() -> Error {
    let message = text!("Someone else has just changed this password.", "该密码刚刚已被其他人修改。");
    Error::new(ErrorKind::Conflict, message)
}

/// A password of 96 random bits, and its hash.
async fn generate() -> Result<(String, String), Error> {
    let password: String = random_word().chars().take(24).collect();
    let hash = hashing::hash(&password).await?;
    Ok((password, hash))
}
