//! The examples of docs/testing.md. They need no feature.

use guessd::{Answer, Client, EventKind, Game, Server};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[tokio::test]
async fn a_retry_after_a_reset() -> Outcome {
    let server = Server::builder()
        .fault("reset@1")
        .fault_connections(1)
        .start()?;
    let (mut client, _) = Client::connect(server.addr()).await?;
    let error = client.send("correct").await.unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);

    let (mut client, _) = Client::connect(server.addr()).await?;
    assert_eq!(
        client.send("correct").await?.lines,
        ["Computer says: Good game, Dave!"]
    );
    Ok(())
}

#[tokio::test]
async fn a_known_number() -> Outcome {
    let server = Server::builder().game(Game::Seek).secret(42).start()?;
    let (mut client, _) = Client::connect(server.addr()).await?;
    assert_eq!(client.send(50).await?.answer(), Some(Answer::TooHigh));
    assert_eq!(client.send(42).await?.answer(), Some(Answer::Correct));
    Ok(())
}

#[tokio::test]
async fn what_the_server_saw() -> Outcome {
    let server = Server::start()?;
    let (mut client, _) = Client::connect(server.addr()).await?;
    client.send("hihg").await?;
    let events: Vec<_> = server
        .events()
        .into_iter()
        .map(|event| event.kind)
        .collect();
    assert!(events.contains(&EventKind::Line {
        text: "hihg".into()
    }));
    assert!(events.contains(&EventKind::Error { code: "bad-answer" }));
    Ok(())
}

#[test]
fn an_event_that_has_no_reply() -> Outcome {
    let (sender, events) = std::sync::mpsc::channel();
    let server = Server::builder()
        .on_event(move |event| {
            let _ = sender.send(event.kind.clone());
        })
        .start()?;
    drop(std::net::TcpStream::connect(server.addr())?);
    let wait = std::time::Duration::from_secs(30);
    while !matches!(events.recv_timeout(wait)?, EventKind::Disconnect { .. }) {}
    Ok(())
}
