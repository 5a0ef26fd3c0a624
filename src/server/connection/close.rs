//! How a connection ends.
//!
//! The order is the same whatever the reason: save the round, report the events, and only then send
//! the last line. So a client that has seen the close can rely on the database and on the log.
//!
//! The loop gives an [`Exit`], which says why it ended. This file turns that into a last line and a
//! [`HowToClose`], which the owner of the stream carries out. For TCP, that is `listener.rs`.
//!
//! | Why it ended                                  | Last line             | How to close |
//! |-----------------------------------------------|-----------------------|--------------|
//! | `Quit`                                        | `Thanks for playing!` | `Gently`     |
//! | `Idle`, `WrongCodes`, `Shutdown`, or a panic  | `Goodbye [reason]`    | `Gently`     |
//! | `Http`, or the fault `Cut`                    | None                  | `Gently`     |
//! | `Eof`: the client's input ended               | None                  | `Finished`   |
//! | `Stalled`: it does not read; the fault `Reset`| None                  | `Reset`      |
//! | `Exit::Broken`, which is logged as `Lost`     | None                  | `Broken`     |

use std::io;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Connection, Exit};
use crate::protocol::{Goodbye, Line};
use crate::server::codec::{Frame, Outgoing};
use crate::server::injector::Portion;
use crate::server::transport::Transport;
use crate::session::Departure;

/// Once the server is stopping, a client has only this long to take its last lines.
const SHUTDOWN_WRITE_TIMEOUT: Duration = Duration::from_millis(400);
const TIMING_MARK_TIMEOUT: Duration = Duration::from_millis(100);

/// What is left to do with the stream once the dialogue is over.
#[derive(Debug)]
pub(crate) enum HowToClose {
    /// Everything has been sent, but the client may still be sending.
    Gently,
    /// Everything has been sent, and the client's input has ended too.
    Finished,
    /// Whatever the client has not yet read should be thrown away.
    Reset,
    /// The stream has failed. Only a terminal has anybody left to show the error to.
    Broken(#[cfg_attr(not(feature = "cli"), allow(dead_code))] io::Error),
}

impl<S: Transport> Connection<S> {
    /// Lets the session save the round that the player is leaving.
    pub(super) async fn save_open_round(&mut self, reason: Departure) {
        // Shutdown may have cut off a reply whose result is already saved. The player must get it.
        if reason == Departure::Shutdown {
            self.queue_rest_of_faulty_reply();
            self.queue_outbox();
        }
        self.session.leave(reason, self.timing()).await;
    }

    pub(super) async fn close(
        &mut self,
        mut exit: Exit,
        shutdown: &CancellationToken,
    ) -> HowToClose {
        self.session.disconnect(exit.reason());
        // An observer's panic has been noted, and cannot change how this connection ends.
        let _ = self.report_events();

        // If sending the last line fails, it is tried again with that failure as the reason. After
        // a failed write there is nothing left to send, so the loop ends.
        let send = async {
            loop {
                match self.send_last_line(exit, shutdown).await {
                    Ok(close) => return close,
                    Err(new_exit) => exit = new_exit,
                }
            }
        };
        let out_of_time = async {
            shutdown.cancelled().await;
            sleep(SHUTDOWN_WRITE_TIMEOUT).await;
        };
        tokio::select! {
            biased;
            close = send => close,
            () = out_of_time => HowToClose::Reset,
        }
    }

    async fn send_last_line(
        &mut self,
        exit: Exit,
        shutdown: &CancellationToken,
    ) -> Result<HowToClose, Exit> {
        let reason = match exit {
            Exit::Departure(reason) => reason,
            Exit::TelnetInterrupt => {
                self.answer_timing_mark().await;
                Departure::Quit
            }
            Exit::Broken(error) => return Ok(HowToClose::Broken(error)),
        };

        match reason {
            Departure::Lost | Departure::Stalled | Departure::Reset => {
                return Ok(HowToClose::Reset);
            }
            Departure::Cut | Departure::Http => self.session.outbox().clear_text(),
            Departure::Eof => {}
            Departure::Quit => self.reply_with(Line::Thanks, shutdown).await?,
            Departure::WrongCodes => {
                self.reply_with(Line::Goodbye(Goodbye::WrongCodes), shutdown)
                    .await?;
            }
            Departure::Idle if self.framed.codec().has_half_a_line() => {
                self.add_goodbye(Goodbye::IdleMidLine)
            }
            Departure::Idle => self.add_goodbye(Goodbye::Idle),
            Departure::Shutdown => self.add_goodbye(Goodbye::Shutdown),
            Departure::PANICKED => self.add_goodbye(Goodbye::Bug),
        }

        self.queue_rest_of_faulty_reply();
        if !self.session.outbox().text.is_empty() {
            self.queue(Outgoing::FreshLine);
            self.queue_outbox();
        }
        self.flush().await?;
        match reason {
            Departure::Eof => Ok(HowToClose::Finished),
            _ => Ok(HowToClose::Gently),
        }
    }

    fn add_goodbye(&mut self, goodbye: Goodbye) {
        self.session.outbox().say(Line::Goodbye(goodbye));
    }

    /// This last line answers one of the player's, so it gets faults as any other reply does.
    async fn reply_with(
        &mut self,
        line: Line<'_>,
        shutdown: &CancellationToken,
    ) -> Result<(), Exit> {
        self.session.outbox().say(line);
        if !self.has_faults() {
            return Ok(());
        }
        self.queue(Outgoing::FreshLine);
        tokio::select! {
            biased;
            sent = self.send_with_faults(Portion::Last) => sent,
            () = shutdown.cancelled() => Ok(()),
        }
    }

    /// After Ctrl-C, telnet asks for an option called the timing mark. It hides all output until
    /// that is answered, so the farewell would not be seen.
    async fn answer_timing_mark(&mut self) {
        let next_option = async {
            loop {
                match self.framed.next().await {
                    Some(Ok(Frame::NoLineYet)) => {}
                    Some(Ok(Frame::TelnetOption(reply))) => return Some(reply),
                    _ => return None,
                }
            }
        };
        if let Ok(Some(reply)) = timeout(TIMING_MARK_TIMEOUT, next_option).await {
            self.queue(Outgoing::Telnet(reply));
        }
    }
}
