//! The board's addresses, and a short handler for each.
//!
//! A page has two addresses: one for the whole page, and one for its live parts as JSON.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use qrcode::QrCode;
use qrcode::render::svg;

use super::access::{self, Access};
use super::download;
use super::page::{self, Parts};
use super::params::Params;
use super::state::BoardState;
use super::view::View;
use crate::http::{CSS, ICON, SCRIPT, SVG, add_safety_headers, asset};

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
        .route("/projector/qr.svg", get(qr_code))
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
        .route("/icon.svg", asset(SVG, ICON))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .layer(map_response(add_safety_headers))
        .with_state(Arc::new(board))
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

/// The link that seats a browser at the race, for phones to scan from the wall.
async fn qr_code(State(board): SharedState) -> Result<Response, Failure> {
    let Some(url) = &board.invitation.browser_url else {
        return Ok(StatusCode::NOT_FOUND.into_response());
    };
    let code = QrCode::new(format!("{url}?play=race"))?;
    let picture = code.render::<svg::Color>().build();
    Ok(([(header::CONTENT_TYPE, SVG)], picture).into_response())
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
