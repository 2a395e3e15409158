//! The command line, its `KUBRIDGE_*` variables, and the configuration file that holds the same settings.

pub mod extensions;
mod file;
pub mod sign_in;

use std::path::PathBuf;

use anyhow::bail;
use clap::builder::BoolishValueParser;
use clap::{Parser, ValueEnum};
use serde::Deserialize;

const DEFAULT_LISTEN: &str = "127.0.0.1:8642";

const SERVING: &str = "Serving";
const DATA: &str = "Data and accounts";
const RUNNING: &str = "Logging and stopping";
const EXAMPLES: &str = "\
Examples:
  kubridge                                       Every context of your kubeconfig
  kubridge --kubeconfig prod.yaml --read-only    Look, and change nothing
  source <(kubridge --completions bash)          Complete these flags in this shell";

/// A web console for Kubernetes, which prints the URL that signs you in
#[derive(Default, Deserialize, Parser)]
#[cfg_attr(test, derive(Debug))]
#[command(name = "kubridge", version, after_long_help = EXAMPLES)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The kubeconfig to use [default: KUBECONFIG, then ~/.kube/config, then the pod's service account]
    #[arg(long, env = "KUBRIDGE_KUBECONFIG", value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// Refuse every change to a cluster
    #[arg(long, env = "KUBRIDGE_READ_ONLY", value_parser = BoolishValueParser::new())]
    #[serde(deserialize_with = "file::switch")]
    pub read_only: bool,

    /// Turn the DRA menu entries on, unless the menu has been saved
    #[arg(long, env = "KUBRIDGE_SHOW_DEVICES", value_parser = BoolishValueParser::new())]
    #[serde(deserialize_with = "file::switch")]
    pub show_devices: bool,

    /// A YAML file whose keys are these flags' names; flags and variables override it
    #[arg(long, env = "KUBRIDGE_CONFIG", value_name = "FILE")]
    #[serde(skip)]
    pub config: Option<PathBuf>,

    /// Print the script that completes these flags in a shell, and exit
    #[arg(long, value_name = "SHELL")]
    #[serde(skip)]
    pub completions: Option<clap_complete::Shell>,

    /// HOST:PORT, *:PORT for all addresses, or a port on loopback; 0 takes a free one [default: 127.0.0.1:8642]
    #[arg(long, env = "KUBRIDGE_LISTEN", value_name = "ADDR", help_heading = SERVING)]
    listen: Option<String>,

    /// Serve /metrics only on this address, over plain HTTP; written as for --listen
    #[arg(long, env = "KUBRIDGE_METRICS_LISTEN", value_name = "ADDR", help_heading = SERVING)]
    metrics_listen: Option<String>,

    /// Serve below this path, such as /ops/k8s
    #[arg(long, env = "KUBRIDGE_BASE_PATH", value_name = "PATH", help_heading = SERVING)]
    base_path: Option<String>,

    /// A host name under which Kubridge is reached, besides localhost and IP addresses; repeatable
    #[arg(long, env = "KUBRIDGE_ALLOWED_HOSTS", value_name = "NAME", value_delimiter = ',', help_heading = SERVING)]
    pub allowed_hosts: Vec<String>,

    /// An origin that may show Kubridge in a frame, such as https://portal.example.com; repeatable
    #[arg(long, env = "KUBRIDGE_FRAME_ANCESTORS", value_name = "ORIGIN", value_delimiter = ',', help_heading = SERVING)]
    pub frame_ancestors: Vec<String>,

    /// Serve HTTPS and HTTP/2 with this PEM certificate chain, which is read again when it changes
    #[arg(long, env = "KUBRIDGE_TLS_CERT", value_name = "FILE", help_heading = SERVING)]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's private key, in PEM form
    #[arg(long, env = "KUBRIDGE_TLS_KEY", value_name = "FILE", help_heading = SERVING)]
    pub tls_key: Option<PathBuf>,

    /// Where Kubridge keeps its own data [default: "kubridge" in the platform's data folder]
    #[arg(long, env = "KUBRIDGE_DATA_DIR", value_name = "DIR", help_heading = DATA)]
    pub data_dir: Option<PathBuf>,

    /// Keep the data in PostgreSQL, as in postgres://USER:PASSWORD@HOST/DATABASE [default: SQLite]
    #[arg(long, env = "KUBRIDGE_DATABASE_URL", value_name = "URL", hide_env_values = true, help_heading = DATA)]
    pub database_url: Option<String>,

    /// The key that encrypts stored credentials and signs cookies [default: made in the data folder]
    #[arg(long, env = "KUBRIDGE_KEY_FILE", value_name = "FILE", help_heading = DATA)]
    pub key_file: Option<PathBuf>,

    /// Print a one-time password for this local account, enable it, and exit
    #[arg(long, value_name = "NAME", help_heading = DATA)]
    #[serde(skip)]
    pub reset_password: Option<String>,

    /// Sign every browser out of a personal console, and start as usual
    #[arg(long, help_heading = DATA)]
    #[serde(skip)]
    pub sign_out: bool,

    /// How log lines are written [default: text]
    #[arg(long, env = "KUBRIDGE_LOG_FORMAT", value_name = "FORMAT", help_heading = RUNNING)]
    pub log_format: Option<LogFormat>,

    /// Log a line for each request, without its query, headers or body
    #[arg(long, env = "KUBRIDGE_LOG_REQUESTS", value_parser = BoolishValueParser::new(), help_heading = RUNNING)]
    #[serde(deserialize_with = "file::switch")]
    pub log_requests: bool,

    /// How long to go on serving after a stop signal, while /readyz fails [default: 0]
    #[arg(long, env = "KUBRIDGE_SHUTDOWN_DELAY", value_name = "SECONDS", help_heading = RUNNING)]
    pub shutdown_delay: Option<u32>,

    /// How long requests under way may then take to finish [default: 5]
    #[arg(long, env = "KUBRIDGE_SHUTDOWN_TIMEOUT", value_name = "SECONDS", help_heading = RUNNING)]
    pub shutdown_timeout: Option<u32>,

    /// Links for the More menu. Only the file has them.
    #[arg(skip)]
    pub extensions: Vec<extensions::CheckedExtension>,

    /// Only the file has this section, which makes the console a shared one.
    #[arg(skip)]
    #[serde(deserialize_with = "sign_in::section")]
    pub sign_in: Option<sign_in::Config>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

impl Settings {
    pub fn read() -> anyhow::Result<Self> {
        let given = Self::parse();
        // A shell asks for completions whenever it starts, and a broken file is no reason to refuse them.
        if given.completions.is_some() { Ok(given) } else { given.complete() }
    }

    fn complete(self) -> anyhow::Result<Self> {
        let file: Self = self.config.as_deref().map(file::read).transpose()?.unwrap_or_default();
        let either = |given: Vec<String>, filed| if given.is_empty() { filed } else { given };
        Ok(Self {
            kubeconfig: self.kubeconfig.or(file.kubeconfig),
            listen: self.listen.or(file.listen),
            metrics_listen: self.metrics_listen.or(file.metrics_listen),
            data_dir: self.data_dir.or(file.data_dir),
            database_url: self.database_url.or(file.database_url),
            key_file: self.key_file.or(file.key_file),
            show_devices: self.show_devices || file.show_devices,
            config: self.config,
            completions: self.completions,
            base_path: self.base_path.or(file.base_path).as_deref().map(normal_base_path).transpose()?,
            frame_ancestors: either(self.frame_ancestors, file.frame_ancestors),
            extensions: file.extensions,
            allowed_hosts: either(self.allowed_hosts, file.allowed_hosts),
            reset_password: self.reset_password,
            sign_out: self.sign_out,
            sign_in: file.sign_in,
            read_only: self.read_only || file.read_only,
            tls_cert: self.tls_cert.or(file.tls_cert),
            tls_key: self.tls_key.or(file.tls_key),
            log_format: self.log_format.or(file.log_format),
            log_requests: self.log_requests || file.log_requests,
            shutdown_delay: self.shutdown_delay.or(file.shutdown_delay),
            shutdown_timeout: self.shutdown_timeout.or(file.shutdown_timeout),
        })
    }

    pub fn listen(&self) -> String {
        with_host(self.listen.as_deref().unwrap_or(DEFAULT_LISTEN))
    }

    pub fn metrics_listen(&self) -> Option<String> {
        self.metrics_listen.as_deref().map(with_host)
    }

    /// Empty, or with a leading slash and no trailing one.
    pub fn base_path(&self) -> &str {
        self.base_path.as_deref().unwrap_or_default()
    }
}

/// A port alone is on loopback.
fn with_host(given: &str) -> String {
    let given = given.trim();
    given.trim_start_matches(':').parse::<u16>().map_or_else(|_| given.to_owned(), |port| format!("127.0.0.1:{port}"))
}

fn normal_base_path(given: &str) -> anyhow::Result<String> {
    let segments: Vec<_> = given.trim().split('/').filter(|segment| !segment.is_empty()).collect();
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-._~".contains(letter);
    if let Some(bad) = segments.iter().find(|segment| matches!(**segment, "." | "..") || !segment.chars().all(plain)) {
        bail!("the base path cannot hold {bad:?}; use letters, digits and -._~, as in /ops/k8s");
    }
    Ok(segments.iter().flat_map(|segment| ["/", segment]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &[&str], file: &str) -> anyhow::Result<Settings> {
        let config = tempfile::NamedTempFile::new()?;
        std::fs::write(&config, file)?;
        Settings::try_parse_from([&["kubridge", "--config", config.path().to_str().unwrap()], flags].concat())?
            .complete()
    }

    #[test]
    fn a_flag_overrides_the_file() {
        let settings =
            read(&["--listen", ":9000"], "\u{feff}listen: 0.0.0.0:80\r\nread-only: true\r\nbase-path: ops/k8s/")
                .unwrap();
        assert_eq!(
            (settings.listen().as_str(), settings.base_path(), settings.read_only),
            ("127.0.0.1:9000", "/ops/k8s", true)
        );
    }

    #[test]
    fn a_port_needs_no_quotes() {
        assert_eq!(read(&[], "listen: 9000").unwrap().listen(), "127.0.0.1:9000");
    }

    #[test]
    fn a_mistake_gives_its_line_and_quotes_no_other() {
        let mistake = format!("{:?}", read(&[], "database-url: postgres://a:hunter2@db/x\nlisen: 1").unwrap_err());
        assert!(mistake.contains("line 2") && !mistake.contains("hunter2"), "{mistake}");
    }

    #[test]
    fn a_mistake_in_the_databases_own_line_keeps_its_password() {
        let url = "postgres://a:hunter2@db/x?password=hunter2";
        for file in [format!("database-url:{url}"), format!("{{database-url:{url}}}"), format!("allowed-hosts: {url}")]
        {
            let mistake = format!("{:?}", read(&[], &file).unwrap_err());
            assert!(mistake.contains("postgres://…") && !mistake.contains("hunter2"), "{mistake}");
        }
    }

    #[test]
    fn a_switch_takes_the_usual_words() {
        for (word, on) in [("true", true), ("Yes", true), ("on", true), ("'true'", true), ("no", false), ("0", false)] {
            assert_eq!(read(&[], &format!("read-only: {word}")).unwrap().read_only, on, "{word}");
        }
        for word in ["ture", ""] {
            let mistake = format!("{:#}", read(&[], &format!("read-only: {word}")).unwrap_err());
            assert!(mistake.contains(&format!("true or false, not {word:?}")), "{mistake}");
        }
    }

    #[test]
    fn it_listens_on_loopback_unless_told_otherwise() {
        let settings = read(&["--base-path", "/"], "# nothing yet\n").unwrap();
        assert_eq!((settings.listen().as_str(), settings.base_path(), settings.read_only), (DEFAULT_LISTEN, "", false));
    }

    #[test]
    fn a_mistake_is_named() {
        assert!(format!("{:#}", read(&[], "readonly: true").unwrap_err()).contains("unknown field `readonly`"));
        assert!(read(&["--base-path", "/a/\"b"], "").unwrap_err().to_string().contains("\\\"b"));
    }
}
