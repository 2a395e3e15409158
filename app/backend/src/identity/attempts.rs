//! Limits on guessing passwords. An attempt is counted before it is judged, so parallel ones cannot slip past.

use std::net::{IpAddr, Ipv6Addr};

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;

use super::Accounts;
use crate::base::clock::now;
use crate::store::{digest, failed};

#[derive(Debug)]
pub enum Denial {
    /// Too many wrong passwords: the next attempt is heard in so many seconds.
    Throttled(i64),
    Refused(Error),
}

impl Denial {
    pub fn error(&self) -> Error {
        match self {
            Self::Refused(error) => error.clone(),
            Self::Throttled(seconds) => {
                let minutes = seconds.unsigned_abs().div_ceil(60);
                let message = text!(
                    "Too many wrong passwords. Try again in {minutes} min.",
                    "密码错误次数过多。请在 {minutes} 分钟后重试。"
                );
                Error::new(ErrorKind::Forbidden, message)
            }
        }
    }
}

impl From<Error> for Denial {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

struct Bucket {
    key: String,
    attempts: i64,
    seconds: i64,
}

/// Narrowest first. What one bucket refuses is not counted in the next, so a single address cannot lock a user out.
fn buckets(name: &str, address: IpAddr) -> [Bucket; 3] {
    let address = match address {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    };
    // People type passwords into the name's field too.
    let name = digest(name);
    [
        Bucket { key: format!("{name} {address}"), attempts: 5, seconds: 5 * 60 },
        Bucket { key: address.to_string(), attempts: 50, seconds: 5 * 60 },
        Bucket { key: name, attempts: 50, seconds: 15 * 60 },
    ]
}

impl Accounts {
    pub(super) async fn count_attempt(&self, name: &str, address: IpAddr) -> Result<(), Denial> {
        let (pool, now) = (self.store.pool(), now());
        let lapse = sqlx::query("DELETE FROM sign_in_attempts WHERE expires_at <= $1").bind(now);
        lapse.execute(pool).await.map_err(failed)?;
        for bucket in buckets(name, address) {
            let count = sqlx::query_as::<_, (i64, i64)>(
                "INSERT INTO sign_in_attempts (bucket, attempts, expires_at) VALUES ($1, 1, $2) \
                 ON CONFLICT (bucket) DO UPDATE SET attempts = sign_in_attempts.attempts + 1 \
                 RETURNING attempts, expires_at",
            );
            let counted = count.bind(bucket.key).bind(now + bucket.seconds).fetch_all(pool).await.map_err(failed)?;
            if let Some((_, until)) = counted.into_iter().find(|(attempts, _)| *attempts > bucket.attempts) {
                return Err(Denial::Throttled(until - now));
            }
        }
        Ok(())
    }

    /// The right password clears its own slate, and takes only itself off the wider ones.
    pub(super) async fn forgive_attempt(&self, name: &str, address: IpAddr) -> Result<(), Error> {
        let ([own, by_address, by_name], pool) = (buckets(name, address), self.store.pool());
        let clear = sqlx::query("DELETE FROM sign_in_attempts WHERE bucket = $1").bind(own.key);
        clear.execute(pool).await.map_err(failed)?;
        for bucket in [by_address, by_name] {
            let refund = sqlx::query("UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE bucket = $1");
            refund.bind(bucket.key).execute(pool).await.map_err(failed)?;
        }
        Ok(())
    }
}
