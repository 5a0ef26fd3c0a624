//! Bets are durable: what was announced survives SIGKILL, and no chip is made or lost.

use std::cell::RefCell;

use futures::future::join_all;
use guessd::Client;
use nix::sys::signal::Signal;
use rand_pcg::rand_core::{Rng, SeedableRng};
use tokio::sync::Semaphore;

use crate::support::*;

const PLAYERS: usize = 200;

/// What one player has been told.
#[derive(Clone, Copy, Default)]
struct Told {
    bets: i64,
    won: i64,
    /// Guesses that were sent and got no reply, and so may or may not count.
    in_doubt: i64,
}

/// Bets one chip at a time until the server dies.
async fn bet(
    server: std::net::SocketAddr,
    code: &str,
    told: &RefCell<Told>,
    settled: &Semaphore,
) -> Option<()> {
    let (mut client, _) = Client::connect(server).await.ok()?;
    client.send(format!("/login {code}")).await.ok()?;
    loop {
        client.send("yes").await.ok()?.prompt?;
        client.send("1").await.ok()?.prompt?;
        told.borrow_mut().in_doubt += 1;
        let result = client.send("50").await.ok()?;
        result.after("Computer's number: ")?;
        let mut told = told.borrow_mut();
        told.in_doubt -= 1;
        told.bets += 1;
        told.won += if result.after("Player WINS").is_some() {
            3
        } else {
            -1
        };
        settled.add_permits(1);
    }
}

#[tokio::test]
async fn twenty_kills_lose_no_announced_bet_and_no_chip() {
    let folder = Folder::new();
    let roster: String = (0..PLAYERS)
        .map(|number| format!("Player {number}\n"))
        .collect();
    let codes = folder.import(roster).unwrap();
    let told = vec![RefCell::new(Told::default()); PLAYERS];
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let mut server = folder.serve(&["--game", "casino"]);
    for _ in 0..20 {
        let (settled, addr) = (Semaphore::new(0), server.addr);
        let seats = (0..PLAYERS).chain([0; 9]);
        let bets =
            join_all(seats.map(|seat| bet(addr, &codes[seat]["code"], &told[seat], &settled)));
        tokio::join!(bets, async {
            let enough = settled.acquire_many(1 + rng.next_u32() % 600);
            let enough = tokio::time::timeout(TIMEOUT, enough).await;
            server.stop(Signal::SIGKILL);
            drop(enough.expect("too few bets were settled"));
        });
        server = folder.serve(&["--game", "casino"]);

        let db = folder.database();
        let sql = "SELECT sum(chips) + pool - sum(grants), min(chips) >= 0 FROM players, house";
        assert_eq!(
            db.query_row(sql, [], |row| row.try_into()),
            Ok((10_000, true))
        );
        for (id, told) in (1..).zip(&told) {
            let sql = "SELECT rounds, chips - grants FROM players WHERE id = ?";
            let (bets, won): (i64, i64) = db.query_row(sql, [id], |row| row.try_into()).unwrap();
            let before = told.replace(Told {
                bets,
                won,
                in_doubt: 0,
            });
            let unannounced = bets - before.bets;
            assert!((0..=before.in_doubt).contains(&unannounced));
            assert!((-unannounced..=3 * unannounced).contains(&(won - before.won)));
        }
    }
}

#[tokio::test]
async fn a_stake_is_checked_again_at_the_guess() {
    let server = Guessd::serve(&["--game", "casino"]);
    let mut client = server.connect().await;
    register(&mut client, "Ada").await;
    send(&mut client, "y|10").await;
    server
        .folder
        .database()
        .execute_batch("UPDATE players SET chips = 9")
        .unwrap();
    let refusal = send(&mut client, "50").await;
    assert_eq!(
        (refusal.error(), refusal.prompt),
        (Some("stake"), Some(guessd::Prompt::Stake))
    );
    assert_eq!(server.folder.gradebook()[0]["chips"], "9");
}

#[tokio::test]
async fn going_broke_brings_a_grant_that_is_not_counted_as_winnings() {
    let server = Guessd::serve(&["--game", "casino"]);
    register(&mut server.connect().await, "Never bets").await;
    let mut client = server.connect().await;
    register(&mut client, "Ada").await;
    let mut result = send(&mut client, "y|10|1").await;
    let mut bets = 0..10_000;
    while result.after("That was your last chip").is_none() {
        bets.next().expect("no grant came");
        result = send(&mut client, "y|10|1").await;
    }
    assert_eq!(
        result.lines.last().unwrap(),
        "You have 100 chips. The pool holds 10100."
    );
    assert_eq!(
        send(&mut client, "/scores").await.lines[1..],
        [" 1. Ada (-100)"]
    );
}

#[tokio::test]
async fn scores_are_the_top_ten() {
    let server = Guessd::serve(&["--game", "casino"]);
    let mut client = server.connect().await;
    for number in 1..=12 {
        register(&mut server.connect().await, &format!("P{number}")).await;
    }
    server
        .folder
        .database()
        .execute_batch("UPDATE players SET has_bet = 1, chips = 95 + id")
        .unwrap();
    let scores = send(&mut client, "/scores").await.lines;
    assert_eq!(
        (scores.len(), &*scores[1], &*scores[10]),
        (11, " 1. P12 (+7)", "10. P3 (-2)")
    );
}
