//! Races and duels between sessions in memory, on a clock that the test moves.

use proptest::prelude::*;

use super::*;

/// Connections to one server, with all that each has been told.
pub(super) struct Room {
    house: Rc<House>,
    players: Vec<(Dialogue, String)>,
}

impl Room {
    /// The number to find is always 2.
    pub(super) fn new(players: u64, max: i64) -> Self {
        Self::with(players, Server::builder().range(1, max).secret(2))
    }

    pub(super) fn with(players: u64, mut builder: Builder) -> Self {
        builder.lobby.detail.lines = true;
        let house = House::new(builder);
        let players = (0..players)
            .map(|id| (Dialogue::at(&house, id), String::new()))
            .collect();
        Self { house, players }
    }

    /// Steps are set apart by `|`. Each is a player's digit and a line, or `+` and some seconds.
    pub(super) fn play(&mut self, steps: &str) -> &mut Self {
        for step in steps.split('|') {
            match step.split_at(1) {
                ("+", seconds) => self
                    .house
                    .advance_clock(Duration::from_secs(seconds.parse().unwrap())),
                (player, line) => {
                    let (dialogue, _) = &mut self.players[player.parse::<usize>().unwrap()];
                    dialogue.type_line(line.trim());
                }
            }
            // One player's move may make it another's turn, so this goes on until all are quiet.
            while self.hear_everyone() > 0 {}
        }
        self
    }

    pub(super) fn told(&self, player: usize) -> &str {
        &self.players[player].1
    }

    /// How many have raced in the main table's race, if one is under way.
    pub(super) fn racers_in_running_race(&self) -> Option<usize> {
        let open = &self.house.shared.lobby.races.open;
        let main = open.lock().values().next()?.clone();
        let _inside_runtime = self.house.runtime.enter();
        main.visit(tokio::time::Instant::now().into_std(), |table| {
            let race = table.game.as_ref()?;
            (!race.is_over()).then_some(race.racers.len())
        })
    }

    /// Closes the player's connection, and opens another in its place.
    pub(super) fn reconnect(&mut self, player: usize, session: u64) -> &mut Self {
        self.play(&format!("{player}/quit"));
        self.players[player] = (Dialogue::at(&self.house, session), String::new());
        self
    }

    /// Returns how many bytes were said.
    fn hear_everyone(&mut self) -> usize {
        let mut bytes = 0;
        for (dialogue, told) in &mut self.players {
            let new = dialogue.hear();
            told.push_str(&new);
            bytes += new.len();
        }
        bytes
    }

    #[track_caller]
    pub(super) fn assert_told(&self, player: usize, part: &str) -> &Self {
        assert!(
            self.players[player].1.contains(part),
            "no {part:?} in:\n{}",
            self.players[player].1
        );
        self
    }
}

const DUEL: &str = "0/play duel|1/play duel";

#[test]
fn a_duel_ends_in_each_of_its_ways() {
    let wasted = "|1 1|0 low".repeat(9);
    for (moves, winner, why) in [
        (
            "|1 2|0 c|0 1|1 low|0 2|1 c",
            Some(1),
            "You took 1 turn, and your opponent 2.",
        ),
        (
            "|1 1|0 low|1 2|0 c|0 3|1 c",
            Some(0),
            "You took 1 turn, and your opponent 2.",
        ),
        (
            "|1 2|0 c|0 4|1 c",
            None,
            "You took 1 turn, and your opponent 1.",
        ),
        (
            "|1 2|0 low|1 3|0 high",
            Some(1),
            "Your opponent said 2 was low (turn 1) and 3 was high (turn 2), and no",
        ),
        (
            "|1 3|0 low|1 2|0 c",
            Some(1),
            "3 was low (turn 1) and 2 was correct (turn 2), which cannot both",
        ),
        ("|1 2|0 c|0 1|1 high", Some(0), "but the range starts at 1."),
        (&wasted, Some(0), "Your opponent ran out of guesses."),
        ("|1 2|0/play seek", Some(1), "Your opponent left the table."),
        ("|0/quit|1 2", Some(1), "Your opponent left the table."),
        (
            "|+89|1 2|+89|0 x|+1|0 low",
            Some(1),
            "Your opponent ran out of time.",
        ),
    ] {
        let mut room = Room::new(2, 4);
        room.play(&format!("{DUEL}{moves}"))
            .assert_told(winner.unwrap_or(0), why);
        for player in 0..2 {
            let result = winner.map_or(
                "drawn",
                |winner| if winner == player { "won" } else { "lost" },
            );
            room.assert_told(player, &format!("Duel result: {result}.\n"));
        }
        let is_cheat = |event: &EventKind| matches!(event, EventKind::Cheat { .. });
        let cheats = room
            .players
            .iter()
            .filter(|(dialogue, _)| dialogue.events().iter().any(is_cheat));
        assert_eq!(
            cheats.count(),
            usize::from(room.players[0].1.contains("cannot be right"))
        );
    }
}

#[test]
fn a_line_that_comes_during_a_wait_is_kept_for_the_next_prompt() {
    let mut room = Room::new(2, 100);
    room.play("0/play duel|0 low|0/who|1/who|1/play duel|1 50|1 60");
    room.assert_told(1, "- 1 waiting at /play duel main\n")
        .assert_told(1, "this is: low\n");
    room.assert_told(
        0,
        "Computer guesses: 60\nPlayer responds, this is (high, low, correct):\nHere now",
    );
}

#[test]
fn a_kept_line_that_is_no_move_does_not_hold_a_login_back() {
    Room::new(1, 4)
        .play("0/play duel|0 |0/help|0/name Ada")
        .assert_told(0, "Welcome, Ada!");
}

#[test]
fn a_setting_that_comes_during_a_wait_gets_a_prompt_of_its_own() {
    let mut room = Room::new(1, 4);
    room.play("0/play duel|0/seed 5|0/range 1 9|+90");
    assert_eq!(room.told(0).matches("Play again?").count(), 3);
}

#[test]
fn a_player_who_gets_no_seat_goes_on_with_their_round() {
    let mut room = Room::new(2, 4);
    room.play("0/name Ada|0/play duel");
    let (_, code) = room.told(0).split_once("Your code is ").unwrap();
    let login = format!("1/login {}", code.split('.').next().unwrap());
    room.play(&login).play("1/play seek|1 1|1/play duel|1 2");
    room.assert_told(1, "Error [not-now]")
        .assert_told(1, "That took 2 turns");
}

#[test]
fn races_that_are_over_hide_no_open_table() {
    let mut room = Room::with(10, Server::builder());
    for player in 0..10 {
        room.play(&format!("{player}/play race t{}", player / 2));
    }
    room.play("+10|+90|0/play race zoo|2/who")
        .assert_told(2, "zoo");
}

#[test]
fn a_player_who_is_left_alone_hears_of_that_before_giving_up() {
    let mut room = Room::new(2, 4);
    room.play("0/play race|+85|1/play race|+7|1/quit");
    let (before, _) = room.told(0).split_once("Nobody came.").unwrap();
    assert!(before.contains("a guest left"), "{before}");
}

#[test]
fn a_tables_name_can_be_typed_as_it_is_shown() {
    Room::new(2, 4)
        .play("0/play duel İzmir|1/play duel room_12_team_two|1/play duel izmir")
        .assert_told(0, "/play duel izmir\n")
        .assert_told(1, "looks like a login code")
        .assert_told(1, "You face a guest.");
}

#[test]
fn the_news_that_opens_the_last_reply_gets_that_replys_fault() {
    let mut room = Room::with(
        2,
        Server::builder()
            .secret(2)
            .fault("delay=5s@2")
            .fault_connections(1),
    );
    room.play("0/play race|1/play race|+10|1 2|0/quit");
    assert!(room.players[0].1.ends_with("Player guesses:\n"));
    room.play("+5")
        .assert_told(0, "found it in 1 turn.")
        .assert_told(0, "Thanks for playing!");
}

#[test]
fn a_move_that_comes_as_the_server_stops_wins_nothing() {
    let mut room = Room::new(2, 4);
    room.play(&format!("{DUEL}|1 2|0 c|0 1|1 low|0 2"));
    // The first player's connection hears of the shutdown just before the other plays its last
    // move.
    room.players[0].0.shutdown.cancel();
    room.play("+0|1 c");
    room.house.shutdown.cancel();
    room.play("+0");
    for (dialogue, told) in &room.players {
        assert!(!told.contains("Duel result"), "{told}");
        assert_eq!(dialogue.rounds(), [(Outcome::Abandoned, 1, false)]);
    }
}

#[test]
fn no_observer_runs_while_a_table_is_locked() {
    let builder = Server::builder().range(1, 4);
    let races = builder.lobby.races.clone();
    let duels = builder.lobby.duels.clone();
    let visits = Arc::new(Mutex::new(Vec::new()));
    let results = visits.clone();
    let visit_from_another_thread = move |event: &Event| {
        if !matches!(event.kind, EventKind::Turn(_) | EventKind::Cheat { .. }) {
            return;
        }
        let race = races.open.lock().values().next().cloned();
        let duel = duels.latest.lock().clone();
        let now = tokio::time::Instant::now().into_std();
        let (sender, visited) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            race.inspect(|table| table.visit(now, |_| ()));
            duel.inspect(|table| table.visit(now, |_| ()));
            sender.send(())
        });
        results
            .lock()
            .push(visited.recv_timeout(Duration::from_secs(60)));
    };
    let mut room = Room::with(2, builder.on_event(visit_from_another_thread));
    room.play(&format!(
        "{DUEL}|1 1|0 high|0/play race|1/play race|+10|0 3"
    ));
    assert_eq!(*visits.lock(), [Ok(()); 3]);
}

/// The turns and the seconds in a line such as ` 1. Racer 2 (you), 3 turns in 4.0 s`.
fn result_in(standing: &str) -> (u32, f64) {
    let words: Vec<&str> = standing.rsplit(' ').collect();
    (words[4].parse().unwrap(), words[1].parse().unwrap())
}

impl Room {
    /// Has everyone quit, and checks that each got one result, which agrees with the others.
    pub(super) fn check_results(&mut self) -> Result<(), TestCaseError> {
        for player in 0..self.players.len() {
            self.play(&format!("{player}/quit|{player}/quit"));
        }
        // In the exam, a fault may still be holding back a reply that comes before the `/quit`.
        for _ in 0..100 {
            self.play("+1");
        }
        let lobby = &self.house.shared.lobby;
        prop_assert!(lobby.races.open.lock().is_empty() && lobby.duels.open.lock().is_empty());
        prop_assert_eq!(lobby.online.lock().guests, [0; Game::ALL.len()]);

        let mut duels = Vec::new();
        for (dialogue, told) in &self.players {
            prop_assert!(!dialogue.is_open() && told.ends_with("Thanks for playing!\n"));
            // Each line gets one prompt, but for the last, and any whose wait another line cut
            // short.
            let prompts = told.lines().filter(|line| line.ends_with([':', '?']));
            prop_assert!(prompts.clone().all(|line| line.parse::<Prompt>().is_ok()));
            let lines = dialogue
                .events()
                .iter()
                .filter(|event| matches!(event, EventKind::Line { .. }))
                .count();
            let cut_short = told.split("You sit down").skip(1).count();
            prop_assert!(
                (lines.saturating_sub(1 + cut_short)..lines).contains(&prompts.count()),
                "{}",
                told
            );
            for game in told.split("You sit down").skip(1) {
                let has_started = game.contains("You are racer") || game.contains("You face");
                let results =
                    game.matches(" result: ").count() + game.matches("You keep your place").count();
                prop_assert_eq!(results, usize::from(has_started), "{}", game);
                duels.extend(
                    game.lines()
                        .filter_map(|line| line.strip_prefix("Duel result: ")),
                );
                let Some(place) = game.split("Race result: place ").nth(1) else {
                    continue;
                };
                // Each finisher sees the standings, which must have them in the place that they
                // were told.
                let standings: Vec<_> = game
                    .lines()
                    .filter(|line| line.contains(". Racer "))
                    .collect();
                let place: usize = place.split(' ').next().unwrap().parse().unwrap();
                prop_assert!(
                    place > 10 || standings[place - 1].contains("(you)"),
                    "{}",
                    game
                );
                prop_assert!(standings.is_sorted_by_key(|line| result_in(line)));
            }
        }
        let count = |result| duels.iter().filter(|told| **told == result).count();
        prop_assert_eq!((count("won."), count("drawn.") % 2), (count("lost."), 0));
        Ok(())
    }
}

fn any_step() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => "[0-5](/play (race|duel)( A| a)?|yes|yes)",
        9 => "[0-5]([1-3]|high|low|c)",
        1 => "[0-5](/quit|/play seek|/help|/who|/lies 1|/exam|x|)",
        1 => "\\+(1|10|10|45|90)",
    ]
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    #[test]
    fn everyone_gets_one_result_that_agrees_with_the_others(steps in prop::collection::vec(any_step(), 0..150)) {
        let mut room = Room::new(6, 3);
        for step in &steps {
            room.play(step);
        }
        room.check_results()?;
    }
}
