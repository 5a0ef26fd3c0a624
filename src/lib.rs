//! A line-protocol TCP server for the number-guessing game, which a test can embed.
//!
//! A [`Server`] takes a free port, keeps nothing on disk, installs no signal handler or global
//! subscriber, and stops when it is dropped. A [`Client`] plays against it.
//!
//! ```
//! use guessd::{Answer, Client, Server};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let server = Server::start()?;
//! let (mut client, mut reply) = Client::connect(server.addr()).await?;
//! while let Some(guess) = reply.guess() {
//!     reply = client.send(Answer::truthful(guess, 42)).await?;
//! }
//! assert_eq!(reply.lines, ["Computer says: Good game, Dave!"]);
//! # Ok(()) }
//! ```
//!
//! An observer gets each [`Event`] before the client gets the reply that goes with it, so a test
//! has nothing to wait for.
//!
//! ```
//! use guessd::{Client, EventKind, Server};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let (sender, events) = std::sync::mpsc::channel();
//! let server = Server::builder()
//!     .range(5, 5)
//!     .on_event(move |event| drop(sender.send(event.kind.clone())))
//!     .start()?;
//! let (mut client, _) = Client::connect(server.addr()).await?;
//! client.send("high").await?;
//! assert!(events.try_iter().any(|event| matches!(event, EventKind::Cheat { .. })));
//! # Ok(()) }
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | none | The server, for guests, and the client. |
//! | `store` | Players, bets and recorded exams, in SQLite. It needs a C compiler. |
//! | `cli` | The `guessd` command. It includes `store`, and is the default. |

mod client;
mod error;
mod game;
mod protocol;
mod server;
mod session;
#[cfg(feature = "store")]
mod store;
mod table;

#[cfg(feature = "cli")]
mod board;
#[cfg(feature = "cli")]
mod browser;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod http;
#[cfg(feature = "cli")]
mod lab;
#[cfg(feature = "cli")]
mod log;
#[cfg(feature = "cli")]
mod referee;

pub use client::{Client, Reply};
pub use error::ParseError;
pub use game::{Answer, Game, Opponent, Outcome, Range, Strategy, Turn};
pub use protocol::{Prompt, Prompts};
pub use server::{Builder, Server, StartError, StoreError};
pub use session::{CheatKind, Departure, Event, EventKind, Refusal};
