//! Kubernetes judges a log or an exec only as it starts. This notices when the right to one is taken away later,
//! or can no longer be confirmed.

use std::time::Duration;

use kubridge_model::base::error::{Error, ErrorKind};

use crate::cluster::access::Confirmation;

pub fn is_refusal(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Forbidden | ErrorKind::ReadOnly)
}

/// Asks again after each `pause`. A review that hangs does not put off the end.
pub async fn revoked<Review: Future<Output = Result<Confirmation, Error>>>(
    cluster: &str,
    mut latest: Confirmation,
    pause: Duration,
    review: impl Fn() -> Review,
) -> Error {
    loop {
        let answer = async {
            tokio::time::sleep(pause).await;
            review().await
        };
        tokio::select! {
            biased;
            () = tokio::time::sleep_until(latest.expires.into()) => return latest.error(cluster),
            answer = answer => match answer {
                Ok(new) => latest = Confirmation { expires: new.expires.max(latest.expires), ..new },
                Err(refusal) if is_refusal(&refusal) => return refusal,
                Err(failure) => latest.failure = Some(failure),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};
    use std::time::Instant;

    use kubridge_model::base::text::Text;

    use super::*;

    fn error(kind: ErrorKind) -> Error {
        Error::new(kind, Text::verbatim("The cause."))
    }

    #[tokio::test]
    async fn a_failed_review_is_borne_and_a_refusal_is_not() {
        let kinds = std::cell::RefCell::new(vec![ErrorKind::Forbidden, ErrorKind::Unreachable]);
        let review = || ready(Err(error(kinds.borrow_mut().pop().unwrap())));
        let why = revoked("prod", Confirmation::now(), Duration::ZERO, review).await;
        assert_eq!(why, error(ErrorKind::Forbidden));
    }

    #[tokio::test]
    async fn a_right_ends_with_its_confirmation_though_the_review_hangs() {
        let last = Confirmation { expires: Instant::now(), failure: Some(error(ErrorKind::Unreachable)) };
        assert_eq!(
            revoked("prod", last, Duration::ZERO, pending).await.message.en,
            "Cluster prod has not confirmed your rights for 30 s, so you get nothing new from it. The cause."
        );
    }
}
