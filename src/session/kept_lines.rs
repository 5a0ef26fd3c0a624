//! What becomes of a line that comes while the player is waiting at a table.
//!
//! There is no prompt for it to answer yet, so most lines are kept for the next one. A few commands
//! act at once instead. A server with no games for several players would not need this file.

use super::Session;
use super::round::Output;
use crate::protocol::line::TableLine;
use crate::protocol::{Input, Line, Received};

/// Past this many, a waiting player's lines are left unread until the next prompt.
const MAX_KEPT_LINES: usize = 64;

impl Session {
    pub(super) async fn handle_line_while_waiting(&mut self, line: Received) {
        match Input::new(&line) {
            Input::Command(Ok(command)) if command.leaves() => self.handle_line(&line).await,
            // At the game's first prompt, a command such as `/login` would forfeit the game.
            Input::Command(Ok(command)) if command.restarts() && self.has_not_moved() => {
                self.handle_line(&line).await;
            }
            _ => self.keep(line),
        }
    }

    pub(super) async fn handle_kept_line(&mut self) {
        // If half of a line is waiting now, it is a later one.
        self.context.timing.lacks_newline = false;
        if let Some(line) = self.kept_lines.pop_front() {
            self.handle_line(&line).await;
        }
    }

    pub(super) fn can_keep_a_line(&self) -> bool {
        self.kept_lines.len() < MAX_KEPT_LINES
    }

    /// Whether the game has yet to begin, and the player has typed no move for it in advance.
    fn has_not_moved(&self) -> bool {
        let round = self.state.round();
        let has_not_begun = round.is_some_and(|round| round.record().is_blank());
        has_not_begun && !self.kept_lines.iter().any(is_move)
    }

    fn keep(&mut self, line: Received) {
        if self.kept_lines.is_empty() {
            self.context.say(Line::Table(TableLine::LineKept));
        }
        self.kept_lines.push_back(line);
    }
}

fn is_move(line: &Received) -> bool {
    matches!(Input::new(line), Input::Text(_))
}
