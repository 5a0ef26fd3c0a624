//! The programs that people really connect with, and `guessd play` on a real terminal.

use rexpect::session::PtySession;

use crate::classic::SAMPLE_OUTPUT;
use crate::support::*;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn terminal(command: &str) -> PtySession {
    rexpect::spawn(command, Some(TIMEOUT.as_millis() as u64)).unwrap()
}

fn telnet(server: &Guessd) -> PtySession {
    terminal(&format!("telnet 127.0.0.1 {}", server.addr.port()))
}

fn play_the_sample(screen: &mut PtySession) {
    for (guess, answer) in [(60, "high"), (25, "high"), (10, "low"), (18, "correct")] {
        screen
            .exp_string(&format!("Computer guesses: {guess}"))
            .unwrap();
        screen.send_line(answer).unwrap();
    }
    screen.exp_string("Good game, Dave!").unwrap();
}

#[test]
#[ignore = "needs telnet"]
fn telnet_plays_a_game() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    let mut screen = telnet(&server);
    play_the_sample(&mut screen);
    screen.send_line("no").unwrap();
    screen.exp_string("Thanks for playing!").unwrap();
}

#[test]
#[ignore = "needs telnet"]
fn ctrl_c_and_ctrl_d_in_telnet_end_the_game_with_the_farewell_on_screen() {
    let server = Guessd::serve(&[]);
    for key in ['c', 'd'] {
        let mut screen = telnet(&server);
        screen.exp_string("correct):").unwrap();
        screen.send_control(key).unwrap();
        assert!(screen.exp_eof().unwrap().contains("Thanks for playing!"));
    }
}

#[test]
#[ignore = "needs OpenBSD nc"]
fn netcat_plays_a_piped_game() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    let mut nc = server
        .folder
        .program("nc", &["-N", "127.0.0.1", &server.addr.port().to_string()]);
    assert_eq!(
        run(&mut nc, "high\nhigh\nlow\ncorrect\nno\n").unwrap(),
        SAMPLE_OUTPUT
    );
}

#[test]
#[ignore = "needs python3 and java"]
fn the_starter_clients_answer_a_round() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    let port = server.addr.port().to_string();
    for (program, file) in [("python3", "starter.py"), ("java", "Starter.java")] {
        let mut client = server.folder.program(
            program,
            &[&format!("{EXAMPLES}/{file}"), "127.0.0.1", &port],
        );
        let screen = run(&mut client, "").unwrap();
        assert!(
            screen.contains("Computer guesses: 42") && screen.ends_with("Thanks for playing!\n"),
            "{screen}"
        );
    }
}

#[test]
fn play_on_a_terminal_has_inline_prompts_and_ends_quietly() {
    let mut screen = terminal(&format!("{GUESSD} play --seed {SAMPLE_SEED}"));
    play_the_sample(&mut screen);
    screen.exp_string("Play again? ").unwrap();
    screen.send_control('d').unwrap();
    assert_eq!(screen.exp_eof().unwrap(), "\r\n");
}

#[test]
#[ignore = "needs python3 and java"]
fn the_starter_clients_outlast_mild_faults_and_report_the_others() {
    let check = |(program, file): (&str, &str), faults: &str, survives: bool| {
        let server = Guessd::serve(&["--fault", faults]);
        let (file, port) = (format!("{EXAMPLES}/{file}"), server.addr.port().to_string());
        match run(
            &mut server.folder.program(program, &[&file, "127.0.0.1", &port]),
            "",
        ) {
            Ok(screen) => assert!(
                survives && screen.ends_with("playing!\n"),
                "{faults}: {screen}"
            ),
            Err(error) => assert!(
                !survives && error.starts_with("error: ") && error.lines().count() == 1,
                "{error}"
            ),
        }
    };
    std::thread::scope(|scope| {
        for starter in [("python3", "starter.py"), ("java", "Starter.java")] {
            scope.spawn(move || check(starter, "split,chatter,delay=5ms", true));
            for fault in ["stall@1", "cut@1", "reset@1"] {
                scope.spawn(move || check(starter, fault, false));
            }
        }
    });
}

#[test]
#[ignore = "needs telnet"]
fn two_telnets_play_a_duel_and_a_race_and_ctrl_c_ends_a_wait() {
    let server = Guessd::serve(&["--ephemeral", "--secret", "25", "--race-countdown", "100ms"]);
    let mut screens = [telnet(&server), telnet(&server)];
    for (player, sees, types) in [
        (0, "correct):", "/play duel den"),
        (0, "for company", ""),
        (1, "correct):", "/play duel DEN"),
        (1, "Player guesses:", "50"),
        (0, "Computer guesses: 50", "correct"),
        (0, "Player guesses:", "30"),
        (1, "Computer guesses: 30", "too  high"),
        (0, "this is: high", "20"),
        (1, "Computer guesses: 20", "c"),
        (0, "Duel result: lost.", "/play race"),
        (1, "Duel result: won.", "/play race"),
        (0, "Player guesses:", "25"),
        (0, "Waiting for 1 more racer.", ""),
        (1, "Player guesses:", "25"),
        (0, "Race result: place 1 of 2.", "yes"),
        (1, "Race result: place 2 of 2.", "/play duel"),
    ] {
        screens[player].exp_string(sees).unwrap();
        if !types.is_empty() {
            screens[player].send_line(types).unwrap();
        }
    }
    for mut screen in screens {
        screen.exp_string("for company").unwrap();
        screen.send_control('c').unwrap();
        assert!(screen.exp_eof().unwrap().contains("Thanks for playing!"));
    }
}
