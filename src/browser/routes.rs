//! The addresses of the players' port: the page, its files, and the WebSocket.
//!
//! The port is open to the room and asks for no token. So it has none of the board's pages.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use tokio::net::TcpStream;

use super::{origin, websocket};
use crate::http::{CSS, HTML, ICON, SCRIPT, SVG, add_safety_headers, asset};
use crate::server::Listener;
use websocket::WebStream;

/// Where a request came from.
#[derive(Clone)]
pub(super) struct Caller {
    pub(super) address: SocketAddr,
    pub(super) tcp: Arc<TcpStream>,
}

/// `advertised` is the value of `--advertise`.
pub(super) fn router(players: Arc<Listener>, advertised: Option<String>) -> Router {
    Router::new()
        .route("/", asset(HTML, include_str!("assets/page.html")))
        .route("/page.css", asset(CSS, include_str!("assets/page.css")))
        .route("/page.js", asset(SCRIPT, include_str!("assets/page.js")))
        .route("/icon.svg", asset(SVG, ICON))
        .route("/play", get(play))
        .layer(from_fn_with_state(advertised, origin::guard))
        .layer(map_response(add_safety_headers))
        .layer(map_response(close_unless_upgraded))
        .with_state(players)
}

async fn play(
    State(players): State<Arc<Listener>>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    websocket::with_limits(upgrade).on_upgrade(async move |socket| {
        players.admit(WebStream::new(socket, caller.tcp), caller.address);
    })
}

/// A connection that stayed open for another request would hold one of the few places for nothing.
async fn close_unless_upgraded(mut response: Response) -> Response {
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(header::CONNECTION, close);
    }
    response
}
