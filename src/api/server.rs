//! The accept loop. axum's own has no limit on connections and no timeout for slow headers.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{interval, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{HttpOptions, observe};

const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// Histograms hold every sample until they are tidied.
const METRICS_UPKEEP: Duration = Duration::from_secs(2);

/// Serves until `shutdown`, then gives the requests in flight up to `grace` to finish.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    options: &HttpOptions,
    shutdown: CancellationToken,
    grace: Duration,
) {
    let places = Arc::new(Semaphore::new(options.max_connections as usize));
    let wait = Duration::from_secs(options.client_timeout_s);
    let mut upkeep = interval(METRICS_UPKEEP);
    loop {
        let accept = async { (places.clone().acquire_owned().await, listener.accept().await) };
        tokio::select! {
            (place, accepted) = accept => match accepted {
                Ok((stream, _)) => {
                    let connection = converse(stream, router.clone(), wait, shutdown.clone());
                    tokio::spawn(async move {
                        connection.await;
                        drop(place);
                    });
                }
                Err(error) => {
                    tracing::warn!(%error, "could not accept a connection");
                    sleep(ACCEPT_RETRY).await;
                }
            },
            _ = upkeep.tick() => observe::recorder().run_upkeep(),
            () = shutdown.cancelled() => break,
        }
    }
    drop(listener);
    if timeout(grace, places.acquire_many(options.max_connections)).await.is_err() {
        tracing::warn!("stopping with connections still open");
    }
}

async fn converse(stream: TcpStream, router: Router, wait: Duration, shutdown: CancellationToken) {
    _ = stream.set_nodelay(true);
    // Drops a client that has stopped reading.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(wait));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(wait);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    if shutdown.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}
