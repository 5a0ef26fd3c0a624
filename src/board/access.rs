//! Who may see the board.
//!
//! The link that the server prints holds a token, which is new at each start. A browser trades the
//! token for a pass in a cookie. That takes the token out of the address bar. A pass is signed with
//! a secret from the data folder, so a board that is open keeps working after a restart.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use data_encoding::HEXLOWER;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use super::params::Params;
use crate::store::{self, DataDir};

/// A pass from before this start is accepted for this long after it was last used.
const PASS_MILLIS: i64 = 12 * 60 * 60 * 1000;
const SECRET_BYTES: usize = 32;
const TOKEN_BYTES: usize = 16;

#[derive(Debug)]
pub(super) struct Access {
    pub(super) token: String,
    signer: Hmac<Sha256>,
    /// When the board started, in Unix milliseconds.
    started: i64,
    /// The name includes the port, because a browser shares cookies among all ports of a host.
    cookie_name: String,
}

impl Access {
    pub(super) fn new(data_dir: &DataDir, port: u16) -> Result<Self> {
        let secret = data_dir.keep_secret(random_hex::<SECRET_BYTES>()?)?;
        Ok(Self {
            signer: Hmac::new_from_slice(secret.as_bytes())?,
            token: random_hex::<TOKEN_BYTES>()?,
            started: store::now(),
            cookie_name: format!("guessd-{port}"),
        })
    }

    /// A pass is the time at which it was made, a dot, and a signature of that time.
    fn pass(&self, time: i64) -> String {
        let mut signer = self.signer.clone();
        signer.update(&time.to_le_bytes());
        let signature = signer.finalize().into_bytes();
        format!("{time}.{}", HEXLOWER.encode(&signature))
    }

    fn accepts(&self, pass: &str, now: i64) -> bool {
        let Some((time, _signature)) = pass.split_once('.') else {
            return false;
        };
        let Ok(time) = time.parse() else {
            return false;
        };
        let is_genuine = is_same(pass, &self.pass(time));
        let is_from_this_start = time >= self.started;
        let is_recent = time >= now - PASS_MILLIS;
        is_genuine && (is_from_this_start || is_recent)
    }
}

/// Lets a request through only if it has the token or a pass, and then gives it a new pass.
pub(super) async fn guard(
    State(access): State<Arc<Access>>,
    params: Params,
    cookies: CookieJar,
    request: Request,
    next: Next,
) -> Response {
    let now = store::now();
    let token = params.get("token");
    let has_token = token
        .as_ref()
        .is_some_and(|token| is_same(token, &access.token));
    let has_pass = cookies
        .get(&access.cookie_name)
        .is_some_and(|cookie| access.accepts(cookie.value(), now));
    if !has_token && !has_pass {
        let page = Html(include_str!("templates/refused.html"));
        return (StatusCode::FORBIDDEN, page).into_response();
    }

    let cookie = Cookie::build((access.cookie_name.clone(), access.pass(now)))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax);
    let cookies = cookies.add(cookie);
    if token.is_some() {
        // The same address without its query no longer shows the token to the room.
        (cookies, Redirect::to(request.uri().path())).into_response()
    } else {
        (cookies, next.run(request).await).into_response()
    }
}

/// Compares in constant time, so that the time taken does not tell how much of a guess was right.
fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)?;
    Ok(HEXLOWER.encode(&bytes))
}

#[test]
fn a_pass_outlasts_a_restart_by_its_own_age() {
    let access = Access::new(&DataDir::in_memory(), 1).unwrap();
    let start = access.started;
    let week = 14 * PASS_MILLIS;
    for (made, now, holds) in [
        (start - 1, start, true),
        (start - PASS_MILLIS - 1, start, false),
        (start - 1, start + week, false),
        (start, start + week, true),
    ] {
        assert_eq!(access.accepts(&access.pass(made), now), holds);
    }
    assert!(!access.accepts(&access.pass(start).replacen('1', "2", 1), start));
}
