//! The `kubridge` binary: reads its settings, then serves the console until it is told to stop.

mod assets;
mod data;
mod features;
mod guard;
mod identity;
mod limits;
mod monitoring;
mod refusal;
mod routes;
mod serving;
mod settings;
mod state;
mod stream;

use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use kubridge_backend::{Console, Kubeconfigs, shell};

use crate::monitoring::logs;
use crate::routes::Server;
use crate::serving::Listener;
use crate::settings::Settings;

/// Decoding a list makes and frees millions of small values. This allocator is quick at that, and keeps the rows that
/// remain close together, which a search over all of them needs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    let (format, result) = match Settings::read() {
        Ok(Settings { completions: Some(shell), .. }) => (None, print_completions(shell)),
        Ok(settings) => (settings.log_format, serve(settings).await),
        Err(error) => (None, Err(error)),
    };
    result.inspect_err(|error| logs::fatal(format, error)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // Written straight to a pipe that has closed, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Settings::command(), "kubridge", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

async fn serve(settings: Settings) -> anyhow::Result<()> {
    logs::start(&settings);
    let kubeconfigs = Kubeconfigs::find(settings.kubeconfig.clone())?;
    let store = data::open(&settings).await?;
    let console = Console::new(kubeconfigs, settings.read_only, store.clone());
    let result = run(console.clone(), settings).await;
    console.close().await;
    let closed = store.close().await;
    result.and(closed.map_err(Into::into))
}

async fn run(console: Console, settings: Settings) -> anyhow::Result<()> {
    let console = console.with_extensions(settings.extensions.iter().map(|one| one.0.clone()).collect());
    console.start().await?;
    if console.info().clusters.is_empty() {
        tracing::info!("found no kubeconfig; import a cluster in the console, or name one with --kubeconfig");
    }
    if settings.show_devices {
        shell::start_with_devices(&console).await?;
    }

    let console = identity::share_if_configured(console, &settings).await?;
    if let Some(name) = &settings.reset_password {
        return identity::reset_password(&console, name).await;
    }

    let listener = Listener::bind(&settings).await?;
    let address = listener.address;
    let server = Server::new(&settings, address, console.listening_on(address)).await?;

    println!("Kubridge is ready: {}", server.sign_in.launch_url(address));
    listener.serve(server.router(), server.metrics_router(), &server.state).await
}
