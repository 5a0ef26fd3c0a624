//! Keeps a page on another site from playing through a visitor's browser.
//!
//! A browser lets any page open a WebSocket to any address, even one on the visitor's own network.
//! It names the page's site in the header `Origin`, and leaves it to the server to refuse.
//!
//! That is not quite enough. A site can make its own name lead to this server, which is called DNS
//! rebinding, and `Origin` then agrees with `Host`. So a public name must also be the one that the
//! server was given with `--advertise`.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const OTHER_SITE: &str = "This server takes no requests from other sites.\n";
const UNKNOWN_NAME: &str = "This server does not know itself by that name. Open it by its IP \
                            address, or start it with --advertise and the name.\n";
/// Nobody on the internet can own a name that ends in one of these.
const PRIVATE_ENDINGS: [&str; 5] = [".local", ".lan", ".localhost", ".internal", ".home.arpa"];

pub(super) async fn guard(
    State(advertised): State<Option<String>>,
    request: Request,
    next: Next,
) -> Response {
    match check(request.headers(), advertised.as_deref()) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    }
}

fn check(headers: &HeaderMap, advertised: Option<&str>) -> Result<(), &'static str> {
    let host = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    let host: Authority = host.unwrap_or_default().parse().or(Err(UNKNOWN_NAME))?;
    if !is_own_name(host.host(), advertised) {
        return Err(UNKNOWN_NAME);
    }
    // A program that is no browser sends no `Origin`, and could use the TCP port anyway.
    let Some(origin) = headers.get(header::ORIGIN) else {
        return Ok(());
    };
    let (_scheme, site) = origin
        .to_str()
        .unwrap_or_default()
        .split_once("://")
        .unwrap_or_default();
    if site.eq_ignore_ascii_case(host.as_str()) {
        Ok(())
    } else {
        Err(OTHER_SITE)
    }
}

fn is_own_name(name: &str, advertised: Option<&str>) -> bool {
    let name = name.to_ascii_lowercase();
    let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let is_private =
        !name.contains('.') || PRIVATE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let is_advertised = advertised.is_some_and(|own| own.eq_ignore_ascii_case(&name));
    is_address || is_private || is_advertised
}
