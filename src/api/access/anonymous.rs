//! What protects a server that has no keys: that only its own machine, and only trusted pages there, can scope it.
//!
//! Any page in a browser may send a request to `localhost`, which its `Origin` gives away. A page may also point its
//! own domain at 127.0.0.1 (DNS rebinding) and then read the answers too, which its `Host` gives away.

use std::{net::IpAddr, sync::Arc};

use anyhow::{Context, ensure};
use axum::{
    extract::{Request, State},
    http::{HeaderValue, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use crate::{
    api::problem::{Problem, Result},
    chess::excerpt,
    service::Code,
};

pub struct TrustedSources {
    /// As [`host_name`] gives them.
    hosts: Vec<String>,
    origins: Vec<HeaderValue>,
}

/// Of a `Host` header: in lower case, without the port, an IPv6 address's brackets or a final dot.
fn host_name(host: &str) -> Option<String> {
    let authority: Authority = host.parse().ok().filter(|_| !host.contains(['@', '*']))?;
    Some(authority.host().trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase())
}

impl TrustedSources {
    pub fn new(hosts: &[String], origins: Vec<HeaderValue>) -> anyhow::Result<Self> {
        let read = |host: &str| {
            let address = host.parse::<IpAddr>().ok().map(|address| address.to_string());
            let name = address.or_else(|| host_name(host));
            name.with_context(|| format!("--allowed-hosts takes names such as kibitz.internal, got {host}"))
        };
        let hosts = hosts.iter().map(|host| host.trim()).filter(|host| !host.is_empty());
        Ok(Self { hosts: hosts.map(read).collect::<anyhow::Result<_>>()?, origins })
    }

    fn has_host(&self, host: &str) -> bool {
        let is_loopback =
            |name: &str| name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback());
        host_name(host)
            .is_some_and(|name| name == "localhost" || is_loopback(&name) || self.hosts.contains(&name))
    }

    /// The server's own origin may have either scheme, since a proxy may have ended TLS.
    fn has_origin(&self, origin: &HeaderValue, host: Option<&str>) -> bool {
        let authority = origin.to_str().ok().and_then(|origin| Some(origin.split_once("://")?.1));
        self.origins.contains(origin)
            || authority.zip(host).is_some_and(|(own, host)| own.eq_ignore_ascii_case(host))
    }
}

pub async fn refuse_other_sources(
    State(trusted): State<Arc<TrustedSources>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let refuse = |what: &str, value: &str, flag: &str| {
        let detail = format!(
            "a server with no keys does not answer to the {what} {}; add it to {flag}, or set --api-keys",
            excerpt(value)
        );
        Err(Problem::new(Code::Forbidden, detail))
    };
    // A request without `Host` comes from no browser.
    let host = request.headers().get(header::HOST).map(text);
    if let Some(host) = host.as_deref().filter(|host| !trusted.has_host(host)) {
        return refuse("host", host, "--allowed-hosts");
    }
    let origin = request.headers().get(header::ORIGIN);
    if let Some(origin) = origin.filter(|origin| !trusted.has_origin(origin, host.as_deref())) {
        return refuse("origin", &text(origin), "--cors-origins");
    }
    Ok(next.run(request).await)
}

/// Fails if other machines could scope `address`.
pub fn require_loopback(address: IpAddr) -> anyhow::Result<()> {
    ensure!(
        address.to_canonical().is_loopback(),
        "will not listen on {address} with no keys, since anyone who can scope it could read and erase every student's \
         data. Set --api-keys, or --allow-anonymous if only trusted machines can scope this address"
    );
    Ok(())
}
