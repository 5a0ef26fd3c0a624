//! One racer's side of a race.
//!
//! Each racer plays seek at their own pace, and only the finishes are news to the others. So what a
//! race sends grows in step with the number of racers, and no faster.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::lobby::Lobby;
use super::round::{Output, Step};
use super::seek::tell_answer;
use super::table::{Side, name_of, say};
use crate::game::race::Race;
use crate::game::{Answer, Outcome, Record};
use crate::protocol::line::TableLine;
use crate::protocol::{Error, Line, Prompt, input};
use crate::table::{Notice, Table, Tables, View};

/// How many finishers are announced, and how many places are listed.
const MAX_LISTED: usize = 10;
/// How often a finisher looks whether the others have all fallen silent, which makes no news.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct RaceSide {
    next_look: Option<Instant>,
}

impl Side for RaceSide {
    type Rules = Race;

    fn tables(lobby: &Lobby) -> &Arc<Tables<Race>> {
        &lobby.races
    }

    fn tell(&mut self, notice: &Notice, view: View<'_, Race>, out: &mut dyn Output) {
        let View {
            table,
            game: race,
            seat,
        } = view;
        match *notice {
            Notice::Started => {
                say(TableLine::YouAreRacer(seat + 1, race.racers.len()), out);
                if race.fixed_secret.is_none() {
                    say(TableLine::NoLuck, out);
                }
                say(TableLine::KeepGuessing, out);
                say(TableLine::RaceRules(table.time_left(out.now())), out);
                out.say(Line::ComputerThinks(table.setup.range));
            }
            Notice::Finished(other) if other != seat => {
                let finished = TableLine::Finished {
                    racer: other + 1,
                    name: name_of(table.occupant(other), out),
                    turns: race.racers[other].search.turn_count(),
                };
                say(finished, out);
            }
            _ => {}
        }
    }

    fn update(record: &mut Record, view: View<'_, Race>) {
        let racer = &view.game.racers[view.seat];
        record.turn_count = racer.search.turn_count();
        let is_first = view.game.finishers.first() == Some(&view.seat);
        record.outcome = if is_first && view.game.is_over() {
            Outcome::Won
        } else if racer.search.is_found() {
            Outcome::Found
        } else {
            Outcome::Lost
        };
    }

    fn step(&mut self, view: View<'_, Race>, out: &mut dyn Output) -> Option<Step> {
        if view.game.is_over() {
            Some(Step::End)
        } else if view.game.may_guess(view.seat) {
            Some(Step::Prompt(Prompt::Guess))
        } else {
            self.next_look = Some(out.now() + LOOK_AGAIN);
            None
        }
    }

    fn alarm(&self) -> Option<Instant> {
        self.next_look
    }

    fn play(
        table: &mut Table<Race>,
        seat: usize,
        line: &str,
        out: &mut dyn Output,
    ) -> Result<(), Error> {
        let game_time = table.game_time(out.now());
        let Some(race) = table.game.as_mut().filter(|race| race.may_guess(seat)) else {
            return Ok(());
        };
        let guess = input::number(line, table.setup.range)?;
        let open = race.racers[seat].search.open();
        let turn = race.guess(seat, guess, game_time);
        tell_answer(turn, open, out);
        if turn.answer != Answer::Correct {
            return Ok(());
        }

        if race.finishers.len() <= MAX_LISTED {
            table.notices.push(Notice::Finished(seat));
        }
        if let Some(place) = race.place(seat).filter(|_| !race.is_over()) {
            let finished = TableLine::YouFinished {
                turns: turn.number,
                place,
                others: race.seeking,
            };
            say(finished, out);
        }
        Ok(())
    }

    fn announce(view: View<'_, Race>, _: Outcome, out: &mut dyn Output) {
        let race = view.game;
        let place = race.place(view.seat);
        if race.is_over() {
            tell_standings(view, out);
        } else if place.is_some() {
            say(TableLine::LeftEarly, out);
            return;
        }
        if race.is_over() && race.racers[view.seat].is_seeking() && !view.table.timed_out {
            say(TableLine::NotWaitedFor, out);
        }
        say(TableLine::RaceResult(place, race.racers.len()), out);
    }
}

fn tell_standings(view: View<'_, Race>, out: &mut dyn Output) {
    let View {
        table,
        game: race,
        seat,
    } = view;
    say(
        TableLine::RaceOver {
            secret: race.fixed_secret,
            timed_out: table.timed_out,
        },
        out,
    );
    for (place, &finisher) in (1..=MAX_LISTED).zip(&race.finishers) {
        let name = if finisher == seat {
            "you"
        } else {
            name_of(table.occupant(finisher), out)
        };
        let standing = TableLine::Standing {
            place,
            racer: finisher + 1,
            name,
            turns: race.racers[finisher].search.turn_count(),
            time: race.racers[finisher].time_taken(),
        };
        say(standing, out);
    }
}
