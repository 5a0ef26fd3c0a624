//! One racer's side of a race.
//!
//! Each racer plays seek at their own pace, and only the finishes are news to the others. So what a
//! race sends grows in step with the number of racers, and no faster.

use std::sync::Arc;

use super::lobby::Lobby;
use super::round::{Output, Step};
use super::seek::take_guess;
use super::table::{Side, name_of, say};
use crate::game::race::Race;
use crate::game::{Outcome, Record};
use crate::protocol::line::TableLine;
use crate::protocol::{Error, Line, Prompt};
use crate::table::{Notice, Table, Tables, View};

/// How many finishers are announced, and how many places are listed.
const MAX_LISTED: usize = 10;

#[derive(Default)]
pub(super) struct RaceSide;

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
                say(TableLine::RaceRules(table.setup.timeout), out);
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
        record.outcome = if racer.place == Some(1) {
            Outcome::Won
        } else if racer.search.is_found() {
            Outcome::Found
        } else {
            Outcome::Lost
        };
    }

    fn step(&mut self, view: View<'_, Race>, _: &mut dyn Output) -> Option<Step> {
        if view.game.seeking == 0 {
            Some(Step::End)
        } else if view.game.is_seeking(view.seat) {
            Some(Step::Prompt(Prompt::Guess))
        } else {
            None
        }
    }

    fn play(
        table: &mut Table<Race>,
        seat: usize,
        line: &str,
        out: &mut dyn Output,
    ) -> Result<(), Error> {
        let Some(race) = table.game.as_mut().filter(|race| race.is_seeking(seat)) else {
            return Ok(());
        };
        let search = &mut race.racers[seat].search;
        take_guess(search, line, out)?;
        if !search.is_found() {
            return Ok(());
        }

        let turns = search.turn_count();
        race.finish(seat);
        if race.finishers.len() <= MAX_LISTED {
            table.notices.push(Notice::Finished(seat));
        }
        if race.seeking > 0 {
            say(
                TableLine::YouFinished {
                    turns,
                    others: race.seeking,
                },
                out,
            );
        }
        Ok(())
    }

    fn announce(view: View<'_, Race>, _: Outcome, out: &mut dyn Output) {
        let race = view.game;
        if race.seeking == 0 {
            tell_standings(view, out);
        }
        // Places are given out at the end, so a finisher who leaves before then has none yet.
        let racer = &race.racers[view.seat];
        if racer.search.is_found() && racer.place.is_none() {
            say(TableLine::LeftEarly, out);
        } else {
            say(TableLine::RaceResult(racer.place, race.racers.len()), out);
        }
    }
}

fn tell_standings(view: View<'_, Race>, out: &mut dyn Output) {
    let View {
        table,
        game: race,
        seat,
    } = view;
    say(
        TableLine::NumberWas {
            secret: race.secret,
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
        };
        say(standing, out);
    }
}
