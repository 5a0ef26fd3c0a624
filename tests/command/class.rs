//! A lab from end to end: a Canvas export in, a class at play, a Canvas upload out.

use std::ops::RangeInclusive;

use guessd::Prompt;

use crate::student::Program;
use crate::support::*;

/// A student's program, score and hints, or `None` for one who is absent.
fn part(seat: usize) -> Option<(Program, RangeInclusive<u8>, &'static [&'static str])> {
    Some(match seat {
        0 => (Program::Swaps, 0..=0, &["high and low swapped"]),
        1 => (Program::AlwaysCorrect, 0..=0, &["false correct"]),
        2 => (Program::Scans, 4..=4, &["not halving"]),
        3 => (Program::Overflows, 9..=9, &["overflow"]),
        27.. => return None,
        _ => (Program::Right, 10..=10, &[]),
    })
}

/// Seats 3 and 4 have the same name.
fn canvas_cells(seat: usize) -> String {
    let name = if seat == 4 { 3 } else { seat };
    format!(
        "\"Núñez{name}, Ana\",{},00{seat:02},ana{seat},Lab A",
        500 + seat
    )
}

#[tokio::test]
async fn a_class_of_thirty_goes_from_canvas_export_to_canvas_upload() {
    let server = Guessd::serve(&["--seed", "1"]);
    register(&mut server.connect().await, "Núñez5, Ana").await;
    let students: String = (0..30)
        .map(|seat| format!("{},7.5\r\n", canvas_cells(seat)))
        .collect();
    let export = format!(
        "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\r\n,,,,,Manual Posting\r\n    \
         Points Possible,,,,,10.00\r\n{students}\"Student, Test\",999,,abc,Lab A,\r\n"
    );
    let codes = server.folder.import(&export).unwrap();
    assert_eq!(codes.len(), 30);

    let sit = async |(seat, row): (usize, &Row)| {
        let (program, scores, hints) = part(seat)?;
        let mut client = server.connect().await;
        send(
            &mut client,
            &format!("/login {}", row["code"].to_lowercase().replace('0', "o")),
        )
        .await;
        let attempt = program.sit(&mut client).await;
        assert_eq!(
            (scores.contains(&attempt.score), &*attempt.hints()),
            (true, hints),
            "{program:?}"
        );
        let mut cells = canvas_cells(seat);
        if [3, 4].contains(&seat) {
            cells = cells.replace("Ana\"", &format!("Ana (50{seat})\""));
        }
        Some(format!("{cells},{}\n", attempt.score))
    };
    let grades = futures::future::join_all(codes.iter().enumerate().map(sit)).await;
    assert_eq!(server.folder.import(&export).unwrap().len(), 0);

    let grades: String = grades.into_iter().flatten().collect();
    assert_eq!(
        server
            .folder
            .run(
                &["gradebook", "--format", "canvas", "--assignment", "Sockets"],
                ""
            )
            .unwrap(),
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Sockets\nPoints Possible,,,,,10\n{grades}"
        )
    );
    let plain = server.folder.gradebook();
    assert_eq!(
        (
            plain.len(),
            &*plain[0]["latest_mistake"],
            &*plain[29]["last_seen"]
        ),
        (31, "high and low swapped", "")
    );
    assert!(
        server
            .folder
            .run(&["history", "Ana Núñez3"], "")
            .unwrap_err()
            .contains("(504, 0004, ana4)")
    );
    assert!(
        server
            .folder
            .run(&["history", "0003"], "")
            .unwrap()
            .contains("9 of 10")
    );
}

#[tokio::test]
async fn a_roster_closes_the_class_at_once_but_guests_play_on() {
    let server = Guessd::serve(&[]);
    let mut guest = server.connect().await;
    let code = server
        .folder
        .import("Ada\n")
        .unwrap()
        .remove(0)
        .remove("code")
        .unwrap();
    for (line, error) in [
        ("/name Eve", "closed"),
        ("/who", "login-required"),
        ("/scores", "login-required"),
    ] {
        assert_eq!(send(&mut guest, line).await.error(), Some(error));
    }
    let mut ada = server.connect().await;
    let who = send(&mut ada, &format!("/login {code}|/play seek|/who")).await;
    assert_eq!(
        who.lines[..3],
        [
            "Here now: 1 player and 1 guest.",
            "- Ada in seek",
            "- 1 guest in classic"
        ]
    );
    assert_still_serves(server.addr).await;
}

#[tokio::test]
async fn who_lists_twenty_and_counts_the_rest() {
    let server = Guessd::serve(&["--ephemeral", "--game", "seek"]);
    let mut clients = Vec::new();
    for number in 0..25 {
        clients.push(server.connect().await);
        register(&mut clients[number], &format!("P{number}")).await;
    }
    let who = send(&mut clients[0], "/who").await.lines;
    assert_eq!((who.len(), &*who[21]), (23, "- and 5 more"));
}

#[tokio::test]
async fn a_reset_ends_the_old_logins_and_keeps_the_results() {
    let server = Guessd::serve(&[]);
    let mut thief = server.connect().await;
    let old = register(&mut thief, "Ada").await;
    send(&mut thief, "c|/play casino|y|10").await;
    let new = rows(&server.folder.run(&["roster", "reset", "ADA"], "").unwrap()).remove(0);

    let refusal = send(&mut thief, "50").await;
    assert_eq!(
        (refusal.error(), refusal.prompt),
        (Some("logged-out"), Some(Prompt::PlayAgain))
    );
    assert_eq!(send(&mut thief, "y").await.prompt, Some(Prompt::Guess));
    assert_eq!(
        send(&mut thief, &format!("/login {old}")).await.error(),
        Some("wrong-code")
    );
    assert_eq!(
        send(&mut thief, &format!("/login {}", new["code"]))
            .await
            .lines[0],
        "Welcome, Ada!"
    );
    let ada = server.folder.gradebook().remove(0);
    assert_eq!([&ada["rounds"], &ada["chips"]], ["1", "100"]);
}

#[tokio::test]
async fn a_round_counts_once_and_only_if_the_player_typed_in_it() {
    let server = Guessd::serve(&["--strategy", "bisect", "--max", "4"]);
    let login = format!(
        "/login {}\n",
        register(&mut server.connect().await, "Ada").await
    );
    for (input, counts) in [
        ("/auto\ny\n/play seek\n", ["0", "0", "0"]),
        ("low\n/auto\n", ["1", "0", "0"]),
        ("low\nhigh\n/undo\nhigh\n/undo\nc\n", ["2", "2", "0"]),
        ("low\n/play classic\nlow\n/quit\n", ["4", "2", "2"]),
        ("low\n", ["5", "2", "3"]),
        ("/play casino\ny\n1\n50\ny\n1\n", ["6", "2", "3"]),
        ("low\n/name Bob\nc\n", ["7", "2", "4"]),
    ] {
        exchange_text(server.addr, &format!("{login}{input}"));
        let ada = server.folder.gradebook().remove(0);
        assert_eq!(
            [&ada["rounds"], &ada["contradictions"], &ada["abandoned"]],
            counts,
            "{input:?}"
        );
    }
    let history = server.folder.run(&["history", "Ada"], "").unwrap();
    assert!(history.contains("contradiction after 2 turns; likely mistake: wrong answer\n      1. 2 low  <- cannot be right"));
}

#[tokio::test]
async fn a_code_typed_at_the_wrong_prompt_is_written_nowhere() {
    let mut server = Guessd::serve(&[]);
    let code = register(&mut server.connect().await, "Ada").await;
    let slips = format!(
        "{code}\n/name Ada {code}\n/{code}\n/secret {code}\n/login {code}\n/exam\n{code}\n"
    );
    let heard = exchange_text(server.addr, &slips);
    assert!(heard.contains("Error [bad-name]"));
    let history = server.folder.run(&["history", "Ada"], "").unwrap();
    server.stop(nix::sys::signal::Signal::SIGTERM);
    let stored = std::fs::read(server.folder.path("guessd-data/guessd.db")).unwrap();
    for text in [
        heard,
        history,
        server.log(),
        String::from_utf8_lossy(&stored).into_owned(),
    ] {
        assert!(!text.contains(&code[..9]));
    }
}
