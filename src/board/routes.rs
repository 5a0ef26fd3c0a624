//! The board's addresses, and a short handler for each.
//!
//! A page has two addresses: one for the whole page, and one for its live parts as JSON. Scripts
//! and styles are compiled into the program, so the board needs no files beside it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get};

use super::access::{self, Access};
use super::download;
use super::page::{self, Parts};
use super::params::Params;
use super::state::BoardState;
use super::view::View;

/// These tell a browser to load nothing from other sites, to tell other sites nothing of the
/// board's address, and to keep no copy of a response.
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
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

type SharedState = State<Arc<BoardState>>;

/// An error inside the board. Its cause goes to the log, and is not shown in the browser.
struct Failure {
    error: anyhow::Error,
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self {
            error: error.into(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        tracing::error!(target: "guessd", event = "board-failed", error = self.error.to_string());
        let text = "The board failed; the server's log says why.\n";
        (StatusCode::INTERNAL_SERVER_ERROR, text).into_response()
    }
}

pub(super) fn router(board: BoardState, access: Access) -> Router {
    Router::new()
        .route("/", get(board_page))
        .route("/parts", get(board_parts))
        .route("/projector", get(projector_page))
        .route("/projector/parts", get(projector_parts))
        .route("/gradebook.csv", get(gradebook))
        .route("/board.js", asset(SCRIPT, include_str!("assets/board.js")))
        .route(
            "/downloads.js",
            asset(SCRIPT, include_str!("assets/downloads.js")),
        )
        .route("/live.js", asset(SCRIPT, include_str!("assets/live.js")))
        .route(
            "/projector.js",
            asset(SCRIPT, include_str!("assets/projector.js")),
        )
        .route(
            "/projector.css",
            asset(CSS, include_str!("assets/projector.css")),
        )
        // The guard covers only the routes above it. Those below are for the page that refuses a
        // browser, and for monitoring programs.
        .route_layer(from_fn_with_state(Arc::new(access), access::guard))
        .route("/board.css", asset(CSS, include_str!("assets/board.css")))
        .route("/icon.svg", asset(SVG, include_str!("assets/icon.svg")))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .layer(map_response(add_safety_headers))
        .with_state(Arc::new(board))
}

fn asset(content_type: &'static str, text: &'static str) -> MethodRouter<Arc<BoardState>> {
    get(move || async move { ([(header::CONTENT_TYPE, content_type)], text) })
}

async fn add_safety_headers(response: Response) -> impl IntoResponse {
    (SAFETY_HEADERS, response)
}

async fn board_page(State(board): SharedState, params: Params) -> Result<Html<String>, Failure> {
    let view = View::new(&params);
    let html = board
        .read(move |board, store| page::board_page(board, store, &view))
        .await?;
    Ok(Html(html))
}

async fn board_parts(State(board): SharedState, params: Params) -> Result<Response, Failure> {
    let view = View::new(&params);
    let parts = board
        .read(move |board, store| page::board_parts(board, store, &view))
        .await?;
    json(&parts)
}

async fn projector_page(State(board): SharedState) -> Result<Html<String>, Failure> {
    let html = board.read(page::projector_page).await?;
    Ok(Html(html))
}

async fn projector_parts(State(board): SharedState) -> Result<Response, Failure> {
    let parts = board.read(page::projector_parts).await?;
    json(&parts)
}

fn json(parts: &Parts) -> Result<Response, Failure> {
    let body = serde_json::to_vec(parts)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

/// An error here is shown and not logged, because it usually tells the teacher what to correct.
async fn gradebook(State(board): SharedState, params: Params) -> Response {
    let file = board
        .read(move |_, store| download::gradebook(store, &params))
        .await;
    match file {
        Ok(response) => response,
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}\n")).into_response(),
    }
}

async fn health(State(board): SharedState) -> (StatusCode, String) {
    match &*board.health.problem.lock() {
        None => (StatusCode::OK, "ok\n".into()),
        Some(problem) => (
            StatusCode::SERVICE_UNAVAILABLE,
            format!("results cannot be stored: {problem}\n"),
        ),
    }
}

async fn metrics(State(board): SharedState) -> Result<Response, Failure> {
    let dropped_lines = board.log.dropped();
    let storage_failures = board.health.failures.load(Ordering::Relaxed);
    let text = board.metrics.text(dropped_lines, storage_failures)?;
    Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response())
}
