//! One player's side of a duel, in the lines of classic and seek.

use std::time::{Duration, Instant};

use super::round::{Output, Round, Step};
use super::seating::{gives_up, name_of, say};
use super::seek::tell_answer;
use super::{CheatKind, Context, EventKind, Host};
use crate::game::duel::{Duel, Ending};
use crate::game::{Answer, Game, Outcome, Range, Record, Rng};
use crate::protocol::line::TableLine::*;
use crate::protocol::{Dialect, Error, Line, Prompt, TableName, input};
use crate::table::{Notice, Seat, Table};

/// A person needs to be told that they are waiting. Between programs it would double the writes.
const REMINDER_DELAY: Duration = Duration::from_millis(500);

pub(super) struct DuelRound {
    seat: Seat<Duel>,
    /// The table as it was last seen.
    record: Record,
    /// When to say whose move it is, unless that has been said since the last news.
    remind_at: Option<Instant>,
}

impl DuelRound {
    pub(super) async fn open(
        table: &TableName,
        cx: &mut Context<impl Host>,
    ) -> Result<Box<Self>, Error> {
        let (seat, range) = (
            cx.sit(&cx.lobby.duels.clone(), table).await?,
            cx.lobby.settings.range,
        );
        Ok(Box::new(Self {
            seat,
            record: Record::new(Game::Duel, range, &[]),
            remind_at: None,
        }))
    }

    /// Tells the news. Returns what is next, and any guess that waits for its answer.
    fn look(&mut self, out: &mut dyn Output) -> (Step, Option<i64>) {
        let now = out.now();
        let (next, wait) = self.seat.read(now, |table, seat, notices| {
            let (duel, seat) = table.game.as_ref().zip(seat)?;
            notices
                .iter()
                .for_each(|notice| tell(notice, table, duel, seat, out));
            if !notices.is_empty() {
                self.remind_at = Some(now + REMINDER_DELAY);
            }
            self.record.turn_count = duel.turns[seat].len() as u32;
            self.record.outcome = match duel.result {
                Some((_, None)) => Outcome::Drawn,
                Some((_, Some(loser))) if loser != seat => Outcome::Won,
                _ => Outcome::Lost,
            };
            if let Some((Ending::Cheated(cheat), _)) =
                duel.result.as_ref().filter(|it| it.1 == Some(seat))
            {
                self.record.clashing.clone_from(&cheat.turns);
            }
            let prompt = if duel.guess.is_some() {
                Prompt::Answer
            } else {
                Prompt::Guess
            };
            let step = duel.mover().map_or(Some(Step::End), |it| {
                (it == seat).then_some(Step::Prompt(prompt))
            });
            Some((step, duel.guess))
        });
        let (step, guess) = next.unwrap_or((None, None));
        (step.unwrap_or(Step::Wait(wait)), guess)
    }
}

fn tell(notice: &Notice, table: &Table<Duel>, duel: &Duel, seat: usize, out: &mut dyn Output) {
    match *notice {
        Notice::Started => {
            say(
                YouFace(name_of(&table.seated[1 - seat].1, out), table.setup.timeout),
                out,
            );
            say(ComputerRelays, out);
            open_side(seat == 1, None, duel.range, out);
        }
        Notice::Answered { seeker, turn, open } => {
            if seeker == seat {
                tell_answer(turn, open, out);
            }
            if turn.answer == Answer::Correct && open.contains(turn.guess) {
                say(
                    Found {
                        by_you: seeker == seat,
                        turns: turn.number,
                    },
                    out,
                );
                if seeker == 1 {
                    open_side(seat == 0, Some(turn.number as usize), duel.range, out);
                }
            }
        }
        _ => {}
    }
}

fn open_side(seeks: bool, to_beat: Option<usize>, range: Range, out: &mut dyn Output) {
    if seeks {
        say(YouSeek { to_beat }, out);
        return out.say(Line::ComputerThinks(range));
    }
    // Only an offer, in the line from which a program that passes the exam takes its number.
    say(YouHold, out);
    out.say(Line::YourNumber(Rng::unpredictable().pick(range)));
    out.say(Line::PlayerThinks(Dialect::Classic, range));
}

impl Round for DuelRound {
    fn game(&self) -> Game {
        Game::Duel
    }

    fn catch_up(&mut self, out: &mut dyn Output) {
        self.look(out);
    }

    fn step(&mut self, out: &mut dyn Output) -> Step {
        if gives_up(&self.seat, out) {
            return Step::End;
        }
        let (mut step, guess) = self.look(out);
        match (&mut step, guess, self.remind_at) {
            (Step::Prompt(_), Some(guess), _) => out.say(Line::ComputerGuesses(guess)),
            (Step::Wait(wait), _, Some(at)) if out.now() < at => wait.until = wait.until.min(at),
            (Step::Wait(_), _, Some(_)) => {
                self.remind_at = None;
                say(
                    if guess.is_some() {
                        AwaitingAnswer
                    } else {
                        AwaitingGuess
                    },
                    out,
                );
            }
            _ => {}
        }
        step
    }

    /// A line that comes after the end is not played.
    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        let (now, seat) = (out.now(), self.seat.number);
        self.seat.visit(now, |table| {
            let Some(duel) = table.game.as_mut().filter(|duel| duel.mover() == seat) else {
                return Ok(());
            };
            let (seeker, open) = (duel.seeker, duel.open);
            let notice = match duel.guess {
                None => {
                    duel.guess = Some(input::number(line, duel.range)?);
                    Some(Notice::Guessed)
                }
                Some(_) => duel
                    .answer(input::answer(line, Dialect::Classic)?)
                    .map(|turn| Notice::Answered { seeker, turn, open }),
            };
            if let Some((Ending::Cheated(cheat), _)) = &duel.result {
                out.emit(EventKind::Cheat {
                    kind: CheatKind::Contradiction,
                    turns: cheat.turns.clone(),
                });
            }
            table.notices.extend(notice);
            table.restart_clock(now);
            Ok(())
        })
    }

    fn leave(&mut self, out: &mut dyn Output) {
        self.seat.leave();
        self.catch_up(out);
    }

    fn record(&self) -> Record {
        self.record.clone()
    }

    fn announce(&mut self, out: &mut dyn Output) {
        self.seat.visit(out.now(), |table| {
            let Some((duel, seat)) = table.game.as_ref().zip(self.seat.number) else {
                return;
            };
            if let Some((ending, loser)) = &duel.result {
                let turns = (duel.turns[seat].len(), duel.turns[1 - seat].len());
                say(
                    DuelEnded {
                        ending,
                        you_lost: *loser == Some(seat),
                        range: duel.range,
                        turns,
                    },
                    out,
                );
                say(DuelResult(self.record.outcome), out);
            }
        });
    }
}
