//! What the two web servers have in common: the teacher's board, and the page for players.
//!
//! Both are axum routers with their files compiled in, so guessd needs no files beside it.

pub(crate) mod address;
pub(crate) mod listener;

use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};

pub(crate) const HTML: &str = "text/html; charset=utf-8";
pub(crate) const CSS: &str = "text/css; charset=utf-8";
pub(crate) const SCRIPT: &str = "text/javascript; charset=utf-8";
pub(crate) const SVG: &str = "image/svg+xml";
pub(crate) const ICON: &str = include_str!("icon.svg");

/// These tell a browser to load nothing from other sites, to tell other sites nothing of the
/// page's address, and to keep no copy of a response.
const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// A route that always gives the same file.
pub(crate) fn asset<S>(content_type: &'static str, text: &'static str) -> MethodRouter<S>
where
    S: Clone + Send + Sync + 'static,
{
    get(move || async move { ([(header::CONTENT_TYPE, content_type)], text) })
}

pub(crate) async fn add_safety_headers(response: Response) -> impl IntoResponse {
    (SAFETY_HEADERS, response)
}
