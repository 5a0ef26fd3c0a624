//! The board's addresses.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use askama::Template;
use axum::Router;
use axum::extract::{Query, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::sse::{Event, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use futures_util::stream;
use serde::Deserialize;

use super::page::{Page, Parts, View};
use super::{Board, access};
use crate::lab::BYTE_ORDER_MARK;
use crate::lab::gradebook::{Export, Layout};

const UPDATE_EVERY: Duration = Duration::from_secs(1);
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

type Shared = State<Arc<Board>>;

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
        (StatusCode::INTERNAL_SERVER_ERROR, "The board failed; the server's log says why.\n")
            .into_response()
    }
}

pub(super) fn router(board: Arc<Board>) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    let projector = |board: Shared| page(board, Query(View::projector()));
    Router::new()
        .route("/", get(page))
        .route("/projector", get(projector))
        .route("/events", get(events))
        .route("/gradebook.csv", get(download))
        .route("/board.css", asset("text/css; charset=utf-8", include_str!("assets/board.css")))
        .route(
            "/board.js",
            asset("text/javascript; charset=utf-8", include_str!("assets/board.js")),
        )
        .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .route_layer(from_fn_with_state(board.clone(), access::guard))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .layer(map_response(async |response: Response| (SAFETY_HEADERS, response)))
        .with_state(board)
}

async fn page(State(board): Shared, Query(view): Query<View>) -> Result<Html<String>, Failure> {
    let html = board.read(move |board, db| {
        let parts = Parts::render(board, db, &view)?;
        Ok(Page { view, parts, command: board.command.clone(), only_local: board.only_local }
            .render()?)
    });
    Ok(Html(html.await?))
}

/// An update is rendered only when the last has been taken, so nothing queues for a slow browser.
/// One goes out even if nothing changed, since silence is how the page knows of a lost server.
async fn events(State(board): Shared, Query(view): Query<View>) -> impl IntoResponse {
    Sse::new(stream::try_unfold(None, move |shown: Option<Parts>| {
        let (board, view) = (board.clone(), view.clone());
        async move {
            if shown.is_some() {
                tokio::time::sleep(UPDATE_EVERY).await;
            }
            let parts = board.read(move |board, db| Parts::render(board, db, &view)).await?;
            let changes = serde_json::to_string(&parts.changes(&shown.unwrap_or_default()))?;
            anyhow::Ok(Some((Event::default().data(changes), Some(parts))))
        }
    }))
}

#[derive(Deserialize)]
struct Download {
    /// With a title, the layout is Canvas's.
    assignment: Option<String>,
}

async fn download(
    State(board): Shared,
    Query(wanted): Query<Download>,
) -> Result<Response, Failure> {
    let csv = board.read(move |_, db| {
        let layout = if wanted.assignment.is_some() { Layout::Canvas } else { Layout::Plain };
        let csv =
            Export { layout, assignment: wanted.assignment, ..Export::default() }.run(db)?.csv;
        Ok([if layout == Layout::Plain { BYTE_ORDER_MARK } else { b"" }, &csv].concat())
    });
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"gradebook.csv\""),
    ];
    Ok((headers, csv.await?).into_response())
}

async fn health(State(board): Shared) -> (StatusCode, String) {
    match &*board.data_dir.health.problem.lock() {
        None => (StatusCode::OK, "ok\n".into()),
        Some(problem) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("results cannot be stored: {problem}\n"))
        }
    }
}

async fn metrics(State(board): Shared) -> Result<Response, Failure> {
    let text = board
        .metrics
        .metrics(board.log.dropped(), board.data_dir.health.failures.load(Ordering::Relaxed))?;
    Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response())
}
