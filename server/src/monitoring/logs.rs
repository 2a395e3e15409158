//! The console's log on standard error, as text or as one JSON object a line.

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::requests;
use crate::settings::{LogFormat, Settings};

pub fn start(settings: &Settings) {
    // Libraries log URLs and replies, which can hold secrets, so only our own lines are kept.
    let own_lines = Targets::new()
        .with_target("kubridge", LevelFilter::INFO)
        .with_target(requests::TARGET, if settings.log_requests { LevelFilter::INFO } else { LevelFilter::OFF });
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let lines = match settings.log_format.unwrap_or_default() {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => {
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
            lines.json().flatten_event(true).with_current_span(false).with_span_list(false).boxed()
        }
    };
    tracing_subscriber::registry().with(lines).with(own_lines).init();
}

/// Why the console did not start, or cannot go on.
pub fn fatal(format: Option<LogFormat>, error: &anyhow::Error) {
    match format.unwrap_or_default() {
        LogFormat::Text => eprintln!("kubridge: {error:#}"),
        LogFormat::Json => tracing::error!("{error:#}"),
    }
}
