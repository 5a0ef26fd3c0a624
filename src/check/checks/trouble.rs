//! The checks of clients that leave or misbehave, and of a server that is stopped.

use std::time::Duration;

use crate::check::failure::{Checked, Explain};
use crate::check::link::PAUSE;
use crate::check::player::{DUE_END, Player};
use crate::check::server::Server;

/// A server's first write to a client that has gone succeeds, and only a later one raises SIGPIPE.
/// So the client must leave while many replies are still due.
const ROUNDS_SENT_AHEAD: usize = 100;
const CLIENTS_THAT_SEND_AHEAD: usize = 20;
const LONG_PAUSE: Duration = Duration::from_secs(1);
const LONG_LINE_BYTES: usize = 1024 * 1024;
const NOT_UTF_8: &[u8] = b"caf\xe9 \x80\xc3(";
/// A server that has not noticed the end of the input may reply to it a few times, but not more.
const MAX_LAST_REPLIES: usize = 5;

/// A client may end its output and go on reading. The server answers it, and then closes.
pub(super) async fn half_close(server: &mut Server<'_>) -> Checked {
    const TOO_EARLY: &str =
        "It gives up at the end of the input, before it has answered what came.";

    let mut player = server.new_game().await?;
    player.send("correct").await;
    player.link.end_output().await;
    player.expect_end().await.suspect(TOO_EARLY)?;
    expect_close(&mut player).await?;

    // The server reads in two places, and must notice the end of the input at a guess too.
    let mut player = server.new_game().await?;
    player.link.end_output().await;
    expect_close(&mut player).await
}

async fn expect_close(player: &mut Player) -> Checked {
    const NOT_NOTICED: &str = "A read that gives nothing means that the client has stopped sending. \
                               Leave the loop then, and close the connection.";
    const DUE: &str = "the end of the connection";

    for _ in 0..MAX_LAST_REPLIES {
        let last = player.link.reply_or_close(DUE).await.suspect(NOT_NOTICED)?;
        if last.prompt.is_none() {
            return Ok(());
        }
    }
    let instead = "The server played on.";
    Err(player.link.failure(DUE, instead, NOT_NOTICED))
}

/// Whenever a client closes or resets its connection, the server goes on serving the others.
pub(super) async fn hang_up(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str = "An error in one client's read or write, or the end of its input, must \
                             end only that client's game. Catch it, close that socket, and go on.";
    // If the next client comes too soon, it may meet a bug that is for `many-players` to find. So a
    // failure counts only if it happens again, in a new process that is given much more time.
    if reset_at_once(server, PAUSE).await.is_err() {
        server.stop().await;
        let outcome = reset_at_once(server, LONG_PAUSE).await;
        outcome.suspect(SUSPICION)?;
    }
    let bystander = bystander(server).await?;
    leave_in_every_way(server).await.suspect(SUSPICION)?;
    still_plays(bystander).await.suspect(SUSPICION)
}

async fn reset_at_once(server: &mut Server<'_>, pause: Duration) -> Checked {
    let player = server.connect().await?;
    player.link.reset_after(b"").await;
    tokio::time::sleep(pause).await;
    serves_after("reset its connection before the greeting", server).await
}

async fn leave_in_every_way(server: &mut Server<'_>) -> Checked {
    for (moment, text) in [("at a guess", ""), ("in the middle of a line", "corr")] {
        let player = server.greeted().await?;
        player.link.close_after(text.as_bytes()).await;
        serves_after(&format!("closed its connection {moment}"), server).await?;

        let player = server.greeted().await?;
        player.link.reset_after(text.as_bytes()).await;
        serves_after(&format!("reset its connection {moment}"), server).await?;
    }

    let mut player = server.greeted().await?;
    gets_a_reply(&mut player).await?;
    player.link.close_after(b"").await;
    serves_after("closed its connection at \"Play again?\"", server).await?;

    for _ in 0..CLIENTS_THAT_SEND_AHEAD {
        let player = server.greeted().await?;
        let round = [player.line("correct"), player.line("yes")].concat();
        let many_rounds = round.repeat(ROUNDS_SENT_AHEAD);
        player.link.close_after(&many_rounds).await;
        serves_after("sent many lines and closed its connection", server).await?;
    }
    Ok(())
}

/// A client may send any bytes. The server may drop that client, but goes on serving the others.
pub(super) async fn bad_bytes(server: &mut Server<'_>) -> Checked {
    const UNDECODABLE: &str = "Turning those bytes into text failed, and that stopped the server. \
                               Replace bad bytes, or catch the error for each client.";
    const OVERFLOW: &str = "The line overflowed a buffer, or stopped the server in some other way. \
                            Put a limit on the length of a line.";
    let long_line = vec![b'x'; LONG_LINE_BYTES];
    for (bytes, what, suspicion) in [
        (NOT_UTF_8, "sent a line that is not UTF-8", UNDECODABLE),
        (&long_line, "sent a line of a megabyte", OVERFLOW),
    ] {
        // The client then leaves in the ordinary way, so that only the bad line is tested.
        let mut player = server.greeted().await.suspect(suspicion)?;
        let all = [
            bytes,
            &player.line(""),
            &player.line("correct"),
            &player.line("no"),
        ]
        .concat();
        if !player.link.finish_with(&all).await {
            // A slow server that takes one client at a time would otherwise never get to the next.
            player.link.reset_after(b"").await;
        }
        serves_after(what, server).await.suspect(suspicion)?;
    }
    Ok(())
}

/// A server that is stopped while it has a client can listen on the same port again at once.
pub(super) async fn restart(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str = "The system still holds the port for the last run's connections. Set \
                             the option SO_REUSEADDR before you bind.";
    let mut player = server.greeted().await?;
    let port = server.stop().await;
    // The server's end has closed first, which is what makes the system hold the port.
    player.link.finish_with(b"").await;

    let mut player = server.start_again(port).await.suspect(SUSPICION)?;
    player.expect_round().await?;
    Ok(())
}

/// A player who waits at a guess while others make trouble. It is `None` if the server serves only
/// one player at a time, because `many-players` takes the point for that.
async fn bystander(server: &mut Server<'_>) -> Checked<Option<Player>> {
    let first = server.greeted().await?;
    let mut second = server.connect().await?;
    let is_greeted = second.expect_round().await.is_ok();
    play_and_leave(first, server).await?;
    if is_greeted {
        return Ok(Some(second));
    }
    second.expect_round().await?;
    play_and_leave(second, server).await?;
    Ok(None)
}

/// Says `correct`, and takes any reply. The server may still be reading what a client that has gone
/// had sent, and nothing says when it is done. If it mixes that up with this player's line, the
/// reply is wrong only by chance, so that bug is left for `separate-games` to find.
async fn gets_a_reply(player: &mut Player) -> Checked {
    player.send("correct").await;
    player.link.reply(DUE_END).await?;
    Ok(())
}

async fn play_and_leave(mut player: Player, server: &mut Server<'_>) -> Checked {
    gets_a_reply(&mut player).await?;
    server.dismiss(player).await;
    Ok(())
}

async fn still_plays(bystander: Option<Player>) -> Checked {
    let Some(mut player) = bystander else {
        return Ok(());
    };
    gets_a_reply(&mut player).await.on_failure(|failure| {
        failure.due = "that this player can play on, after others have left".into();
    })
}

/// A new player can still play, now that an earlier one has done `deed`.
async fn serves_after(deed: &str, server: &mut Server<'_>) -> Checked {
    let played = async {
        let player = server.greeted().await?;
        play_and_leave(player, server).await
    };
    played.await.on_failure(|failure| {
        failure.due = format!("a normal game for a new player (the one before had {deed})");
    })
}
