//! The certificate, which is read again when its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use axum_server::tls_rustls::RustlsConfig;
use kubridge_model::base::encoding::decode;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::settings::Settings;

/// The files are compared and not watched, since Kubernetes renews a Secret by swapping a link above them.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

pub struct Certificate {
    files: Files,
    in_use: Pems,
    config: RustlsConfig,
}

struct Files {
    chain: PathBuf,
    key: PathBuf,
}

#[derive(PartialEq)]
struct Pems {
    chain: Vec<u8>,
    key: Vec<u8>,
}

impl Certificate {
    pub async fn read(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let files = match (settings.tls_cert.clone(), settings.tls_key.clone()) {
            (None, None) => return Ok(None),
            (Some(chain), Some(key)) => Files { chain, key },
            _ => bail!("--tls-cert and --tls-key go together; they may name the same file"),
        };
        let in_use = files.read().await?;
        let config = RustlsConfig::from_config(files.parse(&in_use)?);
        Ok(Some(Self { files, in_use, config }))
    }

    pub fn config(&self) -> RustlsConfig {
        self.config.clone()
    }

    /// A pair that cannot be used, such as one that is half replaced, leaves the last good one in use.
    pub async fn follow_renewals(mut self) {
        let mut logged = None;
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            let failure = self.renew().await.err().map(|error| format!("{error:#}"));
            if let Some(cause) = failure.as_deref().filter(|_| failure != logged) {
                tracing::warn!(cause, "keeping the old TLS certificate");
            }
            logged = failure;
        }
    }

    async fn renew(&mut self) -> anyhow::Result<()> {
        let found = self.files.read().await?;
        if found != self.in_use {
            self.config.reload_from_config(self.files.parse(&found)?);
            self.in_use = found;
            tracing::info!("took up the renewed TLS certificate");
        }
        Ok(())
    }
}

impl Files {
    async fn read(&self) -> anyhow::Result<Pems> {
        Ok(Pems { chain: read(&self.chain, "certificate").await?, key: read(&self.key, "key").await? })
    }

    /// The parser's errors quote the file, which may hold the key, so they are left out.
    fn parse(&self, pems: &Pems) -> anyhow::Result<Arc<ServerConfig>> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain = CertificateDer::pem_slice_iter(&pems.chain).collect::<Result<Vec<_>, _>>().ok();
        let chain = chain.filter(|chain| !chain.is_empty());
        let chain = chain.with_context(|| format!("{chain_file} holds no certificate in PEM form"))?;
        let key = PrivateKeyDer::from_pem_slice(&pems.key).ok();
        let key = key.with_context(|| format!("{key_file} holds no unencrypted private key in PEM form"))?;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but it is what the clients here use too")]
        let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        let mut config = builder.with_single_cert(chain, key).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("the key in {key_file} is not that of the first certificate in {chain_file}")
            }
            other => anyhow!("cannot use {chain_file} with {key_file}: {other}"),
        })?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(config.into())
    }
}

async fn read(file: &Path, what: &str) -> anyhow::Result<Vec<u8>> {
    let unreadable = || format!("cannot read the TLS {what} {}", file.display());
    let bytes = tokio::fs::read(file).await.with_context(unreadable)?;
    Ok(decode(&bytes).map_err(|why| anyhow!(why.en)).with_context(unreadable)?.into_bytes())
}
