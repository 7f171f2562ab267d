use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use tokio::{
    net::{TcpListener, lookup_host},
    signal,
};

use super::{logging::LogFormat, migrate::DatabaseOptions};
use crate::{
    api::{self, HttpOptions},
    engines::{ModelOptions, Registry},
    service::{
        CoachModels, DEFAULT_TENANT, Limits, Service,
        webhooks::{WebhookOptions, Webhooks},
    },
    store::Store,
};

/// At shutdown, beyond the longest search.
const EXTRA_GRACE: Duration = Duration::from_secs(2);
/// Kept for the database, the page, webhooks and the like.
const OTHER_FILES: u64 = 256;
const SHARE_AMONG_TENANTS: u8 = 50;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Options {
    /// The address and port to listen on; beyond loopback it needs --api-keys or --allow-anonymous
    #[arg(long, env = "KIBITZ_LISTEN", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    database: DatabaseOptions,
    #[arg(long, env = "KIBITZ_LOG_FORMAT", value_enum, default_value_t)]
    pub log_format: LogFormat,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    http: HttpOptions,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    webhooks: WebhookOptions,
}

pub async fn run(mut options: Options) -> Result<()> {
    let cannot_listen = || format!("cannot listen on {}", options.listen);
    let addresses = Vec::from_iter(lookup_host(&options.listen).await.with_context(cannot_listen)?);
    let serves_discord = options.http.discord.discord_public_key.is_some();
    addresses
        .iter()
        .try_for_each(|address| options.http.access.check_exposure(address.ip(), serves_discord))?;
    let tenants = options.http.access.tenants()?;
    options.limits.tenant_share =
        options.limits.tenant_share.or((tenants.len() > 1).then_some(SHARE_AMONG_TENANTS));
    options.http.max_connections = allow_connections(options.http.max_connections)?;
    let webhooks = Webhooks::new(&options.webhooks)?;
    let is_known = |name: &&str| tenants.contains(*name) || (tenants.is_empty() && *name == DEFAULT_TENANT);
    if let Some(name) = webhooks.named_tenants().find(|name| !is_known(name)) {
        bail!("--webhooks names the tenant {name}, which no key of --api-keys belongs to");
    }
    return_memory_promptly();
    let registry = Registry::open(&options.models)?;
    let store = Store::open(&options.database.url()?).await.context("cannot open the database")?;
    let service = Arc::new(Service::new(registry, options.limits, store, webhooks)?);
    // Loaded now, so that the first timed request does not pay for it.
    CoachModels::new(&service.registry)?;
    let router = api::router(service.clone(), options.http.clone())?;
    let stop = stop_signal()?;

    let listener = TcpListener::bind(&addresses[..]).await.with_context(cannot_listen)?;
    let address = listener.local_addr()?;
    tracing::info!(workers = service.limits.workers, "listening on http://{address}");

    let grace = Duration::from_millis(service.limits.max_movetime_ms) + EXTRA_GRACE;
    let stopping = async {
        stop.await;
        tracing::info!("stopping once the requests in flight are answered");
        service.jobs.shutdown.cancel();
    };
    let background = tokio::spawn(service.clone().run_background());
    tokio::join!(stopping, api::serve(listener, router, &options.http, service.jobs.shutdown.clone(), grace));
    background.await?;
    service.usage.save(&service.store).await;
    Ok(())
}

/// With the allocator's default delay, and with huge pages, a busy server holds twice as much memory.
fn return_memory_promptly() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    mimalloc::option_set(mimalloc::sys::mi_option_allow_thp, 0);
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::thread::disable_transparent_huge_pages(true) {
        tracing::warn!("cannot turn huge pages off, so the server may hold more memory: {error}");
    }
}

/// Each connection is an open file, and the usual soft limit of 1,024 is below `--max-connections`. At the system's
/// limit the database could not reconnect either, so connections get only what that leaves.
fn allow_connections(wanted: u32) -> Result<u32> {
    // As high as it goes, since endgame tables stay open too.
    let files = rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    let allowed = files.saturating_sub(OTHER_FILES).max(files / 2).min(wanted.into()) as u32;
    if allowed < wanted {
        tracing::warn!(
            "the system allows {files} open files, so only {allowed} connections are taken at once"
        );
    }
    Ok(allowed)
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut terminate = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = signal::ctrl_c() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = signal::ctrl_c().await })
}
