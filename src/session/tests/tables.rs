//! Races and duels between sessions in memory, on a clock that the test moves.

use std::time::Duration;

use proptest::prelude::*;

use super::*;

/// Sessions of one server, with all that each has been told.
struct Room {
    lobby: Arc<Lobby>,
    players: Vec<(Dialogue, String)>,
}

impl Room {
    fn new(players: u64, max: i64) -> Self {
        let settings = Settings {
            range: Range::of(1, max),
            ..Settings::default()
        };
        let lobby = Arc::new(Lobby {
            settings,
            secret: Some(2),
            ..Lobby::default()
        });
        let player = |id| (Dialogue::in_lobby(id, lobby.clone()), String::new());
        let (players, now) = (Vec::from_iter((0..players).map(player)), Instant::now());
        players.iter().for_each(|it| it.0.script.lock().now = now);
        Self { lobby, players }
    }

    /// Steps are set apart by `|`. Each is a player's digit and a line, or `+` and some seconds.
    fn play(&mut self, steps: &str) -> &mut Self {
        for step in steps.split('|') {
            match step.split_at(1) {
                ("+", seconds) => {
                    let time = Duration::from_secs(seconds.parse().unwrap());
                    self.players
                        .iter()
                        .for_each(|it| it.0.script.lock().now += time);
                }
                (player, line) => {
                    self.players[player.parse::<usize>().unwrap()]
                        .0
                        .script
                        .lock()
                        .line = Some(line.trim().into())
                }
            }
            // Until nobody has more to say, since one player's move may be another's turn.
            let hear = |(dialogue, told): &mut (Dialogue, String)| {
                let new = dialogue.hear();
                told.push_str(&new);
                new.len()
            };
            while self.players.iter_mut().map(hear).sum::<usize>() > 0 {}
        }
        self
    }

    #[track_caller]
    fn assert_told(&self, player: usize, part: &str) -> &Self {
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
            let result = winner.map_or("drawn", |it| if it == player { "won" } else { "lost" });
            room.assert_told(player, &format!("Duel result: {result}.\n"));
        }
        let is_cheat = |event: &EventKind| matches!(event, EventKind::Cheat { .. });
        let cheats = room
            .players
            .iter()
            .filter(|it| it.0.script.lock().events.iter().any(is_cheat));
        assert_eq!(
            cheats.count(),
            usize::from(room.players[0].1.contains("cannot be right"))
        );
    }
}

#[test]
fn a_race_goes_by_turns_and_then_by_time() {
    let mut room = Room::new(6, 100);
    room.play("0/play race|1/play race|+9|2/play race|3/play race|4/play race|+1|5/play race");
    room.play("0 9|0 2|2 2|1 2|4/quit|3 7|+90|3 2|2/stats");
    for (player, result) in [
        "place 3 of 5",
        "place 2 of 5",
        "place 1 of 5",
        "not found",
        "not found",
    ]
    .iter()
    .enumerate()
    {
        room.assert_told(player, &format!("Race result: {result}.\n"));
    }
    room.assert_told(
        3,
        "- Racer 2 (a guest) found it in 1 turn.\nComputer responds, this is: high\n",
    );
    room.assert_told(
        0,
        "Time is up. The number was 2.\n 1. Racer 3 (a guest), 1 turn\n",
    );
    room.assert_told(2, "Won: 1 of 1 race, 0 of 0 duels.")
        .assert_told(5, "Nobody came.\nPlay again?");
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
        steps.iter().for_each(|step| _ = room.play(step));
        (0..6).for_each(|player| _ = room.play(&format!("{player}/quit|{player}/quit")));
        prop_assert!(room.lobby.races.open.lock().is_empty() && room.lobby.duels.open.lock().is_empty());
        prop_assert_eq!(room.lobby.online.lock().guests, [0; Game::ALL.len()]);

        let mut duels = Vec::new();
        for (dialogue, told) in &room.players {
            prop_assert!(dialogue.session.is_none() && told.ends_with("Thanks for playing!\n"));
            // Each line gets one prompt, but for the last, and any whose wait another line cut short.
            let prompts = told.lines().filter(|line| line.ends_with([':', '?']));
            prop_assert!(prompts.clone().all(|line| line.parse::<Prompt>().is_ok()));
            let lines = dialogue.script.lock().events.iter().filter(|it| matches!(it, EventKind::Line { .. })).count();
            let cut_short = told.split("You sit down").skip(1).count();
            prop_assert!((lines.saturating_sub(1 + cut_short)..lines).contains(&prompts.count()), "{}", told);
            for game in told.split("You sit down").skip(1) {
                let has_started = game.contains("You are racer") || game.contains("You face");
                let results = game.matches(" result: ").count() + game.matches("You keep your place").count();
                prop_assert_eq!(results, usize::from(has_started), "{}", game);
                duels.extend(game.lines().filter_map(|line| line.strip_prefix("Duel result: ")));
                let Some(place) = game.split("Race result: place ").nth(1) else { continue };
                // Each finisher sees the standings, which must have them in the place that they were told.
                let standings = Vec::from_iter(game.lines().filter(|line| line.contains(". Racer ")));
                let place: usize = place[..1].parse().unwrap();
                prop_assert!(standings[place - 1].contains("(you)"), "{}", game);
                prop_assert!(standings.is_sorted_by_key(|line| line.split(", ").nth(1).and_then(|it| it.split(' ').next()?.parse::<u32>().ok())));
            }
        }
        let count = |result| duels.iter().filter(|it| **it == result).count();
        prop_assert_eq!((count("won."), count("drawn.") % 2), (count("lost."), 0));
    }
}
