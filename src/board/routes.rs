//! The board's addresses.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use askama::Template;
use axum::Router;
use axum::extract::{FromRequestParts, Query, State};
use axum::http::{HeaderName, StatusCode, header, request};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::page::{self, BoardPage, ProjectorPage, View};
use super::{Board, access, download};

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

pub(super) type SharedBoard = State<Arc<Board>>;

/// The query of an address. A person may have edited it, so none is an error.
pub(super) struct Params(HashMap<String, String>);

impl Params {
    /// An empty value counts as none.
    pub(super) fn get(&self, name: &str) -> Option<String> {
        self.0
            .get(name)
            .map(|value| value.trim().to_owned())
            .filter(|value| !value.is_empty())
    }
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut request::Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self(
            Query::try_from_uri(&request.uri)
                .map(|query| query.0)
                .unwrap_or_default(),
        ))
    }
}

/// A fault of the server's, which is logged and not shown.
struct Failure(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        tracing::error!(target: "guessd", event = "board-failed", error = self.0.to_string());
        (
            StatusCode::INTERNAL_SERVER_ERROR,
            "The board failed; the server's log says why.\n",
        )
            .into_response()
    }
}

pub(super) fn router(board: Arc<Board>) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", get(board_page))
        .route("/parts", get(board_parts))
        .route("/projector", get(projector_page))
        .route("/projector/parts", get(projector_parts))
        .route("/gradebook.csv", get(download::download))
        .route("/board.js", asset(SCRIPT, include_str!("assets/board.js")))
        .route("/live.js", asset(SCRIPT, include_str!("assets/live.js")))
        .route(
            "/projector.js",
            asset(SCRIPT, include_str!("assets/projector.js")),
        )
        .route(
            "/projector.css",
            asset(CSS, include_str!("assets/projector.css")),
        )
        .route_layer(from_fn_with_state(board.clone(), access::guard))
        .route("/board.css", asset(CSS, include_str!("assets/board.css")))
        .route(
            "/icon.svg",
            asset("image/svg+xml", include_str!("assets/icon.svg")),
        )
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .layer(map_response(async |response: Response| {
            (SAFETY_HEADERS, response)
        }))
        .with_state(board)
}

async fn board_page(State(board): SharedBoard, params: Params) -> Result<Html<String>, Failure> {
    let view = View::new(&params);
    let html = board.read(move |board, store| {
        Ok(BoardPage {
            parts: page::board_parts(board, store, &view)?,
            view,
        }
        .render()?)
    });
    Ok(Html(html.await?))
}

async fn board_parts(State(board): SharedBoard, params: Params) -> Result<Response, Failure> {
    json(
        &board
            .read(move |board, store| page::board_parts(board, store, &View::new(&params)))
            .await?,
    )
}

async fn projector_page(State(board): SharedBoard) -> Result<Html<String>, Failure> {
    Ok(Html(
        ProjectorPage {
            parts: board.read(page::projector_parts).await?,
        }
        .render()?,
    ))
}

async fn projector_parts(State(board): SharedBoard) -> Result<Response, Failure> {
    json(&board.read(page::projector_parts).await?)
}

fn json(parts: &page::Parts) -> Result<Response, Failure> {
    Ok((
        [(header::CONTENT_TYPE, "application/json")],
        serde_json::to_vec(parts)?,
    )
        .into_response())
}

async fn health(State(board): SharedBoard) -> (StatusCode, String) {
    match &*board.health.problem.lock() {
        None => (StatusCode::OK, "ok\n".into()),
        Some(problem) => (
            StatusCode::SERVICE_UNAVAILABLE,
            format!("results cannot be stored: {problem}\n"),
        ),
    }
}

async fn metrics(State(board): SharedBoard) -> Result<Response, Failure> {
    let text = board.metrics.text(
        board.log.dropped(),
        board.health.failures.load(Ordering::Relaxed),
    )?;
    Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response())
}
