//! The server's own Tokio runtime, from its start to an orderly stop.
//!
//! A program would usually have `#[tokio::main]`. This is also a library, whose caller may have a
//! runtime of its own or none at all, so each server runs on a thread of its own.
//!
//! To stop, somebody cancels the `stop_request` token. Then, counting from that moment:
//!
//! - At once, the listeners stop accepting. Each connection finishes its request, saves its round,
//!   and says goodbye. Usually all this takes a few milliseconds.
//! - After `LOCK_PATIENCE`, requests that are still waiting for a locked database fail, and their
//!   players are told.
//! - After `LAST_TASKS_PATIENCE` more, any task that is left is dropped with the runtime. That is
//!   the one way in which a session can be cut off in a save, as when the disk hangs. It is logged,
//!   and returned as an error.

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use futures::FutureExt;
use tokio::runtime::{self, Runtime};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::error::StopError;
use super::listener::{Entrance, Listener};
use super::shared::Shared;

/// How long a stopping server waits for another program that has locked its database.
const LOCK_PATIENCE: Duration = Duration::from_millis(900);
/// How long it then waits for the last connections to say goodbye.
const LAST_TASKS_PATIENCE: Duration = Duration::from_millis(600);

pub(super) type ServerThread = JoinHandle<Result<(), StopError>>;

/// Serves on a new thread, and returns once the listeners are accepting.
pub(super) fn spawn(
    sockets: Vec<TcpListener>,
    entrance: Option<Box<dyn Entrance>>,
    shared: Shared,
    threads: usize,
    stop_request: CancellationToken,
) -> io::Result<ServerThread> {
    let (report_start, started) = mpsc::channel();
    // The runtime is built on the new thread too, because one cannot be dropped inside another.
    let thread_main = move || match start(sockets, threads) {
        Ok((runtime, sockets)) => {
            let _ = report_start.send(Ok(()));
            runtime.block_on(serve(sockets, entrance, Arc::new(shared), stop_request))
        }
        Err(error) => {
            let _ = report_start.send(Err(error));
            Ok(())
        }
    };
    let thread = std::thread::Builder::new()
        .name("guessd".into())
        .spawn(thread_main)?;
    let start_result = started.recv().map_err(io::Error::other)?;
    start_result.map(|()| thread)
}

/// Builds the runtime, and hands the sockets over to it.
fn start(
    sockets: Vec<TcpListener>,
    threads: usize,
) -> io::Result<(Runtime, Vec<tokio::net::TcpListener>)> {
    let mut builder = if threads > 1 {
        runtime::Builder::new_multi_thread()
    } else {
        runtime::Builder::new_current_thread()
    };
    let runtime = builder
        .worker_threads(threads.max(1))
        .thread_name("guessd")
        .enable_all()
        .build()?;

    // `from_std` registers a socket with the current runtime. `enter` makes ours the current one
    // until this guard is dropped.
    let _inside_runtime = runtime.enter();
    let sockets = sockets
        .into_iter()
        .map(tokio::net::TcpListener::from_std)
        .collect::<io::Result<_>>()?;
    Ok((runtime, sockets))
}

async fn serve(
    sockets: Vec<tokio::net::TcpListener>,
    entrance: Option<Box<dyn Entrance>>,
    shared: Arc<Shared>,
    stop_request: CancellationToken,
) -> Result<(), StopError> {
    let tasks = TaskTracker::new();
    // `stop_request` wakes this function, and `shutdown` is how it then tells the tasks. Between
    // the two it counts the requests that have failed so far, which are not the shutdown's fault.
    let shutdown = CancellationToken::new();
    let listener = Arc::new(Listener::new(
        shared.clone(),
        tasks.clone(),
        shutdown.clone(),
    ));
    let mut accept_loops = Vec::new();
    for socket in sockets {
        let listener = listener.clone();
        accept_loops.push(async move { listener.accept(socket).await }.boxed());
    }
    if let Some(entrance) = entrance {
        accept_loops.push(entrance.accept(listener));
    }
    for accept_loop in accept_loops {
        let shutdown = shutdown.clone();
        // This guard cancels the token when it is dropped, so a panic in a listener stops the whole
        // server. One that can no longer accept must not go on looking healthy.
        let guard = stop_request.clone().drop_guard();
        tasks.spawn(async move {
            shutdown.run_until_cancelled(accept_loop).await;
            drop(guard);
        });
    }
    // A tracker's `wait` completes only once it is both closed and empty. It still takes new tasks.
    tasks.close();

    stop_request.cancelled().await;
    let database = &shared.lobby.database;
    let failures_before = database.failures();
    shutdown.cancel();
    if timeout(LOCK_PATIENCE, tasks.wait()).await.is_err() {
        database.stop_waiting_for_locks();
        let _ = timeout(LAST_TASKS_PATIENCE, tasks.wait()).await;
    }

    // A session is no longer online once it has saved its round, even if its task is still closing.
    let failed_requests = database.failures() - failures_before;
    let sessions_left = shared.lobby.online.session_count();
    if failed_requests == 0 && sessions_left == 0 {
        return Ok(());
    }
    tracing::error!(
        target: "guessd",
        event = "shutdown-incomplete",
        requests = failed_requests,
        sessions = sessions_left,
    );
    Err(StopError::NotStored)
}
