//! Who may see the board.
//!
//! The ready line's token is new at each start. A browser trades it for a pass in a cookie, which
//! takes the token out of the address bar and lets an open board ride out a restart.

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

use super::Board;
use super::routes::Params;
use crate::store::{self, DataDir};

/// A pass from before this start holds for this long after it was last used.
const PASS_MILLIS: i64 = 12 * 60 * 60 * 1000;

#[derive(Debug)]
pub(super) struct Access {
    pub(super) token: String,
    signer: Hmac<Sha256>,
    started: i64,
    /// It names the port, because browsers share cookies among a host's ports.
    cookie_name: String,
}

impl Access {
    pub(super) fn new(data_dir: &DataDir, port: u16) -> Result<Self> {
        let signer = Hmac::new_from_slice(data_dir.keep_secret(random_hex::<32>()?)?.as_bytes())?;
        let (token, cookie_name) = (random_hex::<16>()?, format!("guessd-{port}"));
        Ok(Self {
            token,
            signer,
            started: store::now(),
            cookie_name,
        })
    }

    /// A time, signed.
    fn pass(&self, time: i64) -> String {
        let signature = self
            .signer
            .clone()
            .chain_update(time.to_le_bytes())
            .finalize();
        format!("{time}.{}", HEXLOWER.encode(&signature.into_bytes()))
    }

    fn accepts(&self, pass: &str, now: i64) -> bool {
        let time = pass.split('.').next().and_then(|time| time.parse().ok());
        time.is_some_and(|time| {
            same(pass, &self.pass(time)) && time >= self.started.min(now - PASS_MILLIS)
        })
    }
}

pub(super) async fn guard(
    State(board): State<Arc<Board>>,
    params: Params,
    cookies: CookieJar,
    request: Request,
    next: Next,
) -> Response {
    let (access, token, now) = (&board.access, params.get("token"), store::now());
    let has_pass = cookies
        .get(&access.cookie_name)
        .is_some_and(|it| access.accepts(it.value(), now));
    if !has_pass
        && !token
            .as_ref()
            .is_some_and(|token| same(token, &access.token))
    {
        return (
            StatusCode::FORBIDDEN,
            Html(include_str!("templates/refused.html")),
        )
            .into_response();
    }
    let cookie = Cookie::build((access.cookie_name.clone(), access.pass(now)));
    let cookies = cookies.add(cookie.path("/").http_only(true).same_site(SameSite::Lax));
    match token {
        Some(_) => (cookies, Redirect::to(request.uri().path())).into_response(),
        None => (cookies, next.run(request).await).into_response(),
    }
}

fn same(given: &str, secret: &str) -> bool {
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
    let (start, week) = (access.started, 14 * PASS_MILLIS);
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
