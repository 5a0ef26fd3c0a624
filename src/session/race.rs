//! One racer's side of a race.

use super::round::{Output, Round, Step};
use super::seating::{gives_up, name_of, say, tell_arrival};
use super::seek::take_guess;
use super::{Context, Host};
use crate::game::race::Race;
use crate::game::{Game, Outcome, Record};
use crate::protocol::line::TableLine::*;
use crate::protocol::{Error, Line, Prompt, TableName};
use crate::table::{Notice, Seat, Table};

/// How many finishers are announced, and how many places are listed.
const MAX_LISTED: usize = 10;

pub(super) struct RaceRound {
    seat: Seat<Race>,
    /// The table as it was last seen.
    record: Record,
}

impl RaceRound {
    pub(super) async fn open(
        table: &TableName,
        cx: &mut Context<impl Host>,
    ) -> Result<Box<Self>, Error> {
        let (seat, range) = (
            cx.sit(&cx.lobby.races.clone(), table).await?,
            cx.lobby.settings.range,
        );
        Ok(Box::new(Self {
            seat,
            record: Record::new(Game::Race, range, &[]),
        }))
    }

    /// Tells the news, and returns what is next.
    fn look(&mut self, out: &mut dyn Output) -> Step {
        let (step, wait) = self.seat.read(out.now(), |table, seat, notices| {
            notices
                .iter()
                .for_each(|notice| tell(notice, table, seat, out));
            let (race, seat) = table.game.as_ref().zip(seat)?;
            let racer = &race.racers[seat];
            self.record.turn_count = racer.search.turn_count();
            self.record.outcome = match racer.place {
                Some(1) => Outcome::Won,
                _ if racer.search.is_found() => Outcome::Found,
                _ => Outcome::Lost,
            };
            match race.seeking {
                0 => Some(Step::End),
                _ => race.is_seeking(seat).then_some(Step::Prompt(Prompt::Guess)),
            }
        });
        step.unwrap_or(Step::Wait(wait))
    }
}

fn tell(notice: &Notice, table: &Table<Race>, seat: Option<usize>, out: &mut dyn Output) {
    match (notice, table.game.as_ref().zip(seat)) {
        (Notice::Started, Some((race, seat))) => {
            say(YouAreRacer(seat + 1, race.racers.len()), out);
            say(RaceRules(table.setup.timeout), out);
            out.say(Line::ComputerThinks(table.setup.range));
        }
        (&Notice::Finished(other), Some((race, seat))) if other != seat => {
            let (name, turns) = (
                name_of(&table.seated[other].1, out),
                race.racers[other].search.turn_count(),
            );
            say(
                Finished {
                    racer: other + 1,
                    name,
                    turns,
                },
                out,
            );
        }
        _ => tell_arrival(notice, out),
    }
}

impl Round for RaceRound {
    fn game(&self) -> Game {
        Game::Race
    }

    fn catch_up(&mut self, out: &mut dyn Output) {
        self.look(out);
    }

    fn step(&mut self, out: &mut dyn Output) -> Step {
        if gives_up(&self.seat, out) {
            Step::End
        } else {
            self.look(out)
        }
    }

    /// A line that comes after the end is not played.
    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        self.seat.visit(out.now(), |Table { game, notices, .. }| {
            let playing = game.as_mut().zip(self.seat.number);
            let Some((race, seat)) = playing.filter(|(race, seat)| race.is_seeking(*seat)) else {
                return Ok(());
            };
            let search = &mut race.racers[seat].search;
            take_guess(search, line, out)?;
            if search.is_found() {
                let turns = search.turn_count();
                notices
                    .extend((race.finishers.len() < MAX_LISTED).then_some(Notice::Finished(seat)));
                race.finish(seat);
                if race.seeking > 0 {
                    say(
                        YouFinished {
                            turns,
                            others: race.seeking,
                        },
                        out,
                    );
                }
            }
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
            let Some((race, seat)) = table.game.as_ref().zip(self.seat.number) else {
                return;
            };
            if race.seeking == 0 {
                say(
                    NumberWas {
                        secret: race.secret,
                        timed_out: table.timed_out,
                    },
                    out,
                );
                for (place, &other) in (1..=MAX_LISTED).zip(&race.finishers) {
                    let name = if other == seat {
                        "you"
                    } else {
                        name_of(&table.seated[other].1, out)
                    };
                    let turns = race.racers[other].search.turn_count();
                    say(
                        Standing {
                            place,
                            racer: other + 1,
                            name,
                            turns,
                        },
                        out,
                    );
                }
            }
            let racer = &race.racers[seat];
            let is_unknown = racer.search.is_found() && racer.place.is_none();
            say(
                if is_unknown {
                    LeftEarly
                } else {
                    RaceResult(racer.place, race.racers.len())
                },
                out,
            );
        });
    }
}
