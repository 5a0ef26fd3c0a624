//! Who may see the board.
//!
//! The ready line's token is new at each start. A browser trades it for a pass in a cookie, which
//! takes the token out of the address bar and lets an open board ride out a restart.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::Board;
use crate::store::DataDir;

/// A start this long after the pass was made shuts out the browsers that hold it.
const PASS_LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

#[derive(Debug)]
pub(super) struct Access {
    pub(super) token: String,
    pass: String,
    /// It names the port, because browsers share cookies among a host's ports.
    cookie_name: String,
}

impl Access {
    pub(super) fn new(data_dir: &DataDir, port: u16) -> Result<Self> {
        let pass = data_dir.keep_secret(random_secret()?, PASS_LIFETIME)?;
        Ok(Self { token: random_secret()?, pass, cookie_name: format!("guessd-{port}") })
    }
}

#[derive(Deserialize)]
pub(super) struct Link {
    token: Option<String>,
}

pub(super) async fn guard(
    State(board): State<Arc<Board>>,
    Query(link): Query<Link>,
    cookies: CookieJar,
    request: Request,
    next: Next,
) -> Response {
    let Access { token, pass, cookie_name } = &board.access;
    match (link.token, cookies.get(cookie_name)) {
        (Some(given), _) if same(&given, token) => {
            let cookie = Cookie::build((cookie_name.clone(), pass.clone()));
            let cookie = cookie.path("/").http_only(true).same_site(SameSite::Lax);
            (cookies.add(cookie), Redirect::to(request.uri().path())).into_response()
        }
        (None, Some(cookie)) if same(cookie.value(), pass) => next.run(request).await,
        _ => {
            let advice = "Open the link that `guessd serve` printed after \"board on\".\n";
            (StatusCode::FORBIDDEN, advice).into_response()
        }
    }
}

fn same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

fn random_secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(data_encoding::HEXLOWER.encode(&bytes))
}
