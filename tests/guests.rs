//! The library with no features: a whole game server for guests.
#![cfg(not(feature = "store"))]

use guessd::{Answer, Client, Server};

#[tokio::test]
async fn guests_play_and_what_needs_the_database_gets_a_plain_error() {
    let server = Server::builder().seed(238488).start().unwrap();
    let (mut client, mut reply) = Client::connect(server.addr()).await.unwrap();
    while let Some(guess) = reply.guess() {
        reply = client.send(Answer::truthful(guess, 18)).await.unwrap();
    }
    assert_eq!(reply.lines, ["Computer says: Good game, Dave!"]);
    for line in ["/name Ada", "/login 0000-0000-0000-0000", "/scores"] {
        assert_eq!(client.send(line).await.unwrap().error(), Some("no-store"));
    }
    assert_eq!(
        client.send("/who").await.unwrap().lines[0],
        "Here now: 0 players and 1 guest."
    );
    assert!(
        client
            .send("/exam")
            .await
            .unwrap()
            .after("Exam round 1")
            .is_some()
    );
}
