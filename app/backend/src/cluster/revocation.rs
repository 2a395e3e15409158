//! Kubernetes judges a log or an exec only as it starts. This notices when the right to one is taken away later,
//! or can no longer be confirmed.

use kubridge_model::base::error::{Error, ErrorKind};

use crate::cluster::access::{AccessLease, RECHECK};

pub fn is_refusal(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Forbidden | ErrorKind::ReadOnly)
}

/// Asks again and again. A review that hangs does not put off the end.
pub async fn revoked<Review: Future<Output = Result<AccessLease, Error>>>(
    cluster: &str,
    mut latest: AccessLease,
    review: impl Fn() -> Review,
) -> Error {
    loop {
        let answer = async {
            tokio::time::sleep(RECHECK).await;
            review().await
        };
        tokio::select! {
            biased;
            () = tokio::time::sleep_until(latest.expires) => return latest.error(cluster),
            answer = answer => match answer {
                Ok(new) => latest = AccessLease { expires: new.expires.max(latest.expires), ..new },
                Err(refusal) if is_refusal(&refusal) => return refusal,
                Err(failure) => latest.failure = Some(failure),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use kubridge_model::base::text::Text;
    use tokio::time::Instant;

    use super::*;
    use crate::cluster::access::CONFIRMED_FOR;

    fn error(kind: ErrorKind) -> Error {
        Error::new(kind, Text::verbatim("The cause."))
    }

    #[tokio::test(start_paused = true)]
    async fn a_failed_review_is_borne_and_a_refusal_is_not() {
        let kinds = std::cell::RefCell::new(vec![ErrorKind::Forbidden, ErrorKind::Unreachable]);
        let review = || ready(Err(error(kinds.borrow_mut().pop().unwrap())));
        let why = revoked("prod", AccessLease::now(), review).await;
        assert_eq!(why, error(ErrorKind::Forbidden));
    }

    #[tokio::test(start_paused = true)]
    async fn a_right_ends_with_its_confirmation_though_the_review_hangs() {
        let (began, last) =
            (Instant::now(), AccessLease { failure: Some(error(ErrorKind::Unreachable)), ..AccessLease::now() });
        assert_eq!(
            revoked("prod", last, pending).await.message.en,
            "Cluster prod has not confirmed your rights for 30 s, so you get nothing new from it. The cause."
        );
        assert_eq!(began.elapsed(), CONFIRMED_FOR);
    }
}
