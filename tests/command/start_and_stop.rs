//! Ready lines, start-up errors and signals.

use std::io::{ErrorKind, Write};
use std::time::Duration;

use nix::sys::signal::Signal;

use crate::support::*;

#[tokio::test]
async fn each_address_gets_a_ready_line() {
    let mut server = Guessd::serve(&[
        "--listen",
        "127.0.0.1:0",
        "--listen",
        "localhost:0",
        "--ephemeral",
    ]);
    assert_still_serves(server.next_ready_line("listening on ").parse().unwrap()).await;
    assert_still_serves(server.addr).await;
    assert!(!server.folder.path("guessd-data").exists());
}

#[test]
fn a_failed_start_names_the_cause_and_the_cure() {
    let running = Guessd::serve(&[]);
    let taken = running.addr.to_string();
    for (args, message) in [
        (&["--listen", &*taken][..], "choose another port"),
        (&["--ephemeral", "--web", &taken], "--web: cannot listen"),
        (&["--listen", "4242"], "such as 127.0.0.1:4242"),
        (&["--min", "101"], "min (101) is above max (100); swap them"),
        (&["--fault", "melt@1"], "split, chatter, delay=TIME"),
        (&["--secret", "5"], "use --ephemeral"),
        (
            &["--secret", "0", "--ephemeral"],
            "outside the game's range",
        ),
        (&["--lies", "4"], "0..=3"),
        (&["--idle-timeout", "30"], "such as 500ms"),
        (&["--ephemeral", "--data-dir", "x"], "give either"),
        (&["--data-dir", "log"], "choose a data folder"),
        (&[], "another guessd server is using it"),
    ] {
        let mut command = running.folder.program(GUESSD, &["serve"]);
        let command = command
            .args(args)
            .env("GUESSD_LISTEN", "127.0.0.1:0")
            .env("RUST_BACKTRACE", "1");
        let error = run(command, "").unwrap_err();
        assert!(
            error.contains(message) && error.lines().count() <= 3,
            "{args:?}: {error}"
        );
    }
}

#[tokio::test]
async fn a_signal_says_goodbye_to_a_thousand_despite_one_who_is_stalled() {
    let mut server = Guessd::serve(&[]);
    let mut stalled = socket(server.addr);
    stalled
        .set_write_timeout(Some(Duration::from_millis(500)))
        .unwrap();
    let blocked = std::iter::repeat_with(|| stalled.write_all(&b"/help\n".repeat(1000)))
        .find_map(Result::err);
    assert_eq!(blocked.unwrap().kind(), ErrorKind::WouldBlock);
    let mut players = Vec::new();
    for _ in 1..1000 {
        players.push(server.connect().await);
    }
    assert_eq!(server.stop(Signal::SIGTERM).code(), Some(0));
    for mut player in players {
        assert_eq!(player.read().await.unwrap().goodbye(), Some("shutdown"));
    }
}

#[test]
fn between_ephemeral_and_a_data_folder_the_flag_wins_over_the_variable() {
    let server = Folder::new().serve_after("export GUESSD_DATA_DIR=x", &["--ephemeral"]);
    assert!(!server.folder.path("x").exists());
    let server = Folder::new().serve_after("export GUESSD_EPHEMERAL=1", &["--data-dir", "x"]);
    assert!(server.folder.path("x/guessd.db").exists());
}
