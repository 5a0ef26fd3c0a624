//! The exam passes programs that are right, and tells the others why not.

use guessd::{Client, Prompt, Server};

use crate::student::Program;
use crate::support::*;

async fn guest() -> (Server, Client) {
    let server = Server::builder().seed(1).start().unwrap();
    let (client, _) = Client::connect(server.addr()).await.unwrap();
    (server, client)
}

#[tokio::test]
async fn a_guest_is_told_twice_that_nothing_is_recorded_and_then_plays_on() {
    let (_server, mut client) = guest().await;
    send(&mut client, "/play numeric|/lies 2").await;
    let attempt = Program::Right.sit(&mut client).await;
    assert_eq!(
        attempt
            .lines
            .iter()
            .filter(|line| line.contains("nothing is recorded"))
            .count(),
        2
    );
    let titles = attempt
        .lines
        .iter()
        .filter(|line| line.starts_with("Exam round"));
    assert!(
        titles
            .cloned()
            .eq((1..=10).map(|round| format!("Exam round {round} of 10.")))
    );
    assert_eq!(send(&mut client, "yes").await.prompt, Some(Prompt::Digit));
}

#[tokio::test]
async fn hanging_up_dodges_no_attempt_and_the_best_one_counts() {
    let server = Guessd::serve(&[]);
    let mut client = server.connect().await;
    let code = register(&mut client, "Ada").await;
    let exam = || {
        ["exam_best", "exam_attempts", "rounds"]
            .map(|column| server.folder.gradebook()[0][column].clone())
    };
    exchange_text(server.addr, &format!("/login {code}\n/exam\n"));
    assert_eq!(exam(), ["0", "1", "0"]);
    Program::Overflows.sit(&mut client).await;
    for _ in 0..8 {
        Program::AlwaysCorrect.sit(&mut client).await;
    }
    assert_eq!(exam(), ["9", "10", "0"]);
    let best = "Your best exam score is 9 of 10.";
    let mut other = server.connect().await;
    assert!(
        !send(&mut other, "/name Bob|/stats")
            .await
            .lines
            .concat()
            .contains("exam")
    );
    for line in [format!("/login {code}"), "/stats".into()] {
        assert!(send(&mut other, &line).await.lines.contains(&best.into()));
    }
    let history = server.folder.run(&["history", "ada"], "").unwrap();
    assert!(
        history.contains("exam attempt 2: 9 of 10\n")
            && history.contains("likely mistake: overflow")
    );
    assert_eq!(history.matches("exam attempt").count(), 10);
}
