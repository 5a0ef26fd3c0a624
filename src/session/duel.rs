//! One player's side of a duel.
//!
//! The player who holds the number sees the lines of classic, and the one who seeks it sees the
//! lines of seek. So any program that passes the exam can also play a duel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::event::{CheatKind, EventKind};
use super::lobby::Lobby;
use super::round::{Output, Step};
use super::seek::tell_answer;
use super::table::{Side, name_of, say};
use crate::game::duel::{Duel, Ending, FIRST_SEEKER};
use crate::game::{Answer, Outcome, Range, Record, Rng};
use crate::protocol::line::TableLine;
use crate::protocol::{Dialect, Error, Line, Prompt, input};
use crate::table::{Notice, Table, Tables, View};

/// A person needs to be told that they are waiting. Between two programs that would double the
/// writes, so it is said only after this long.
const REMINDER_DELAY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct DuelSide {
    /// When to say whose move it is, unless that has been said since the last news.
    remind_at: Option<Instant>,
}

impl Side for DuelSide {
    type Rules = Duel;

    fn tables(lobby: &Lobby) -> &Arc<Tables<Duel>> {
        &lobby.duels
    }

    fn tell(&mut self, notice: &Notice, view: View<'_, Duel>, out: &mut dyn Output) {
        let View {
            table,
            game: duel,
            seat,
        } = view;
        self.remind_at = Some(out.now() + REMINDER_DELAY);
        match *notice {
            Notice::Started => {
                let name = name_of(table.occupant(opponent_of(seat)), out);
                say(TableLine::YouFace(name, table.setup.timeout), out);
                say(TableLine::ComputerRelays, out);
                open_half(seat == FIRST_SEEKER, None, duel.range, out);
            }
            Notice::Answered { seeker, turn, open } => {
                let by_you = seeker == seat;
                if by_you {
                    tell_answer(turn, open, out);
                }
                let is_found = turn.answer == Answer::Correct && open.contains(turn.guess);
                if is_found {
                    say(
                        TableLine::Found {
                            by_you,
                            turns: turn.number,
                        },
                        out,
                    );
                }
                if is_found && seeker == FIRST_SEEKER {
                    open_half(!by_you, Some(turn.number as usize), duel.range, out);
                }
            }
            _ => {}
        }
    }

    fn update(record: &mut Record, view: View<'_, Duel>) {
        let View {
            game: duel, seat, ..
        } = view;
        record.turn_count = duel.turns[seat].len() as u32;
        record.outcome = Outcome::Lost;
        match &duel.result {
            Some((_, None)) => record.outcome = Outcome::Drawn,
            Some((_, Some(loser))) if *loser != seat => record.outcome = Outcome::Won,
            Some((Ending::Cheated(cheat), _)) => record.clashing = cheat.turns.clone(),
            _ => {}
        }
    }

    fn step(&mut self, view: View<'_, Duel>, out: &mut dyn Output) -> Option<Step> {
        let duel = view.game;
        let Some(mover) = duel.mover() else {
            return Some(Step::End);
        };
        if mover != view.seat {
            self.remind_if_due(duel, out);
            return None;
        }
        match duel.guess {
            Some(guess) => {
                out.say(Line::ComputerGuesses(guess));
                Some(Step::Prompt(Prompt::Answer))
            }
            None => Some(Step::Prompt(Prompt::Guess)),
        }
    }

    fn alarm(&self) -> Option<Instant> {
        self.remind_at
    }

    fn play(
        table: &mut Table<Duel>,
        seat: usize,
        line: &str,
        out: &mut dyn Output,
    ) -> Result<(), Error> {
        let Some(duel) = table
            .game
            .as_mut()
            .filter(|duel| duel.mover() == Some(seat))
        else {
            return Ok(());
        };
        if duel.guess.is_none() {
            duel.guess = Some(input::number(line, duel.range)?);
            table.notices.push(Notice::Guessed);
        } else {
            let answer = input::answer(line, Dialect::Classic)?;
            // The answer changes these two, and the notice needs them as they were before.
            let seeker = duel.seeker;
            let open = duel.open;
            if let Some(turn) = duel.answer(answer) {
                table.notices.push(Notice::Answered { seeker, turn, open });
            }
            if let Some((Ending::Cheated(cheat), _)) = &duel.result {
                out.emit(EventKind::Cheat {
                    kind: CheatKind::Contradiction,
                    turns: cheat.turns.clone(),
                });
            }
        }
        table.restart_clock(out.now());
        Ok(())
    }

    fn announce(view: View<'_, Duel>, outcome: Outcome, out: &mut dyn Output) {
        let View {
            game: duel, seat, ..
        } = view;
        let Some((ending, _)) = &duel.result else {
            return;
        };
        let ended = TableLine::DuelEnded {
            ending,
            you_lost: outcome == Outcome::Lost,
            range: duel.range,
            turns: (duel.turns[seat].len(), duel.turns[opponent_of(seat)].len()),
        };
        say(ended, out);
        say(TableLine::DuelResult(outcome), out);
    }
}

impl DuelSide {
    fn remind_if_due(&mut self, duel: &Duel, out: &mut dyn Output) {
        if self.remind_at.is_some_and(|time| time <= out.now()) {
            self.remind_at = None;
            match duel.guess {
                Some(_) => say(TableLine::AwaitingAnswer, out),
                None => say(TableLine::AwaitingGuess, out),
            }
        }
    }
}

fn opponent_of(seat: usize) -> usize {
    1 - seat
}

/// Opens one half of the duel. In the second half, `to_beat` is how many turns the first took.
fn open_half(seeks: bool, to_beat: Option<usize>, range: Range, out: &mut dyn Output) {
    if seeks {
        say(TableLine::YouSeek { to_beat }, out);
        out.say(Line::ComputerThinks(range));
    } else {
        say(TableLine::YouHold, out);
        // The number is only an offer. It is here because a program for the exam expects this line.
        out.say(Line::YourNumber(Rng::unpredictable().pick(range)));
        out.say(Line::PlayerThinks(Dialect::Classic, range));
    }
}
