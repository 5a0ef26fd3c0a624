//! The library as a test fixture. This file is a process of its own, with one test, so that it
//! can count the process's threads and descriptors.
#![cfg(all(target_os = "linux", feature = "store"))]

use std::sync::mpsc;
use std::time::{Duration, Instant};

use guessd::{Answer, Client, EventKind, Server, Turn};

fn threads_and_descriptors() -> [usize; 2] {
    ["/proc/self/task", "/proc/self/fd"].map(|folder| std::fs::read_dir(folder).unwrap().count())
}

async fn run_servers(count: i64) {
    let mut tables = Vec::new();
    for number in 0..count {
        let (sender, events) = mpsc::channel();
        let builder = Server::builder().range(number, number);
        let server = builder
            .on_event(move |event| drop(sender.send(event.kind.clone())))
            .start()
            .unwrap();
        let (client, _) = Client::connect(server.addr()).await.unwrap();
        tables.push((number, server, client, events));
    }
    for (_, _, client, _) in &mut tables {
        assert_eq!(
            client.send("/name Ada").await.unwrap().lines[0],
            "Welcome, Ada!"
        );
        client.send("correct").await.unwrap();
    }
    for (guess, server, mut client, events) in tables {
        let turns = events
            .try_iter()
            .filter(|event| matches!(event, EventKind::Turn(_)));
        let turn = Turn {
            number: 1,
            guess,
            answer: Answer::Correct,
        };
        assert_eq!(turns.collect::<Vec<_>>(), [EventKind::Turn(turn)]);
        drop(server);
        assert_eq!(client.read().await.unwrap().goodbye(), Some("shutdown"));
    }
}

#[tokio::test]
async fn a_hundred_servers_keep_apart_and_leave_nothing_behind() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let before = threads_and_descriptors();
    run_servers(100).await;

    // The kernel lists a thread for a moment after it has been joined.
    let deadline = Instant::now() + Duration::from_secs(30);
    while threads_and_descriptors() != before && Instant::now() < deadline {
        std::thread::yield_now();
    }
    assert_eq!(threads_and_descriptors(), before);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    assert!(!tracing::dispatcher::has_been_set());
}
