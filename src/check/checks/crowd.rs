//! The checks with several players at once.

use crate::check::failure::{Checked, Explain, Failure};
use crate::check::link::PAUSE;
use crate::check::player::DUE_END;
use crate::check::server::Server;
use crate::game::Answer;

const PLAYERS: usize = 50;
/// A server that guesses at random may get past its bug by luck, but not in this many games.
const PAIRS: usize = 12;

const ONE_AT_A_TIME: &str = "It serves one client at a time. Give each its own thread or task, and \
                             go back to accepting at once.";

/// The server greets 50 players and plays with them, though the first never says anything.
pub(super) async fn many_players(server: &mut Server<'_>) -> Checked {
    const TOO_FEW: &str = "It has room for too few clients, as in a pool or an array of a fixed \
                           size. Or two threads got the same socket, because each was given a \
                           variable, or a pointer to one, that the next accept overwrites.";
    const BLOCKED: &str =
        "It waits for one client while another is ready, or its clients share a variable.";

    let silent = server.greeted().await?;
    let second = server.greeted().await.on_failure(due_greeting(2));
    let second = second.suspect(ONE_AT_A_TIME).blocks_others_if(true)?;
    let mut players = vec![silent, second];

    // The rest come in pairs. All at once, they could overflow a sound server's backlog.
    while players.len() < PLAYERS {
        let one = server.connect().await.suspect(TOO_FEW)?;
        let other = server.connect().await.suspect(TOO_FEW)?;
        for mut player in [one, other] {
            let number = players.len() + 1;
            let greeted = player.expect_round().await;
            greeted.on_failure(due_greeting(number)).suspect(TOO_FEW)?;
            players.push(player);
        }
    }
    for player in &mut players[1..] {
        player.win("correct").await.suspect(BLOCKED)?;
    }
    Ok(())
}

fn due_greeting(number: usize) -> impl FnOnce(&mut Failure) {
    move |failure| {
        failure.due =
            format!("a greeting for player {number}, with the earlier ones still connected");
    }
}

/// Each connection has a game of its own. Here one player always says low, and the other high.
pub(super) async fn separate_games(server: &mut Server<'_>) -> Checked {
    const SHARED: &str = "Another player was taking turns with this one, and they share their bounds. \
                          Keep those in local variables, and not in globals or under the address.";
    for _ in 0..PAIRS {
        let first = server.new_game().await?;
        let second = server.greeted().await.suspect(ONE_AT_A_TIME)?;
        let mut players = [(first, Answer::TooLow), (second, Answer::TooHigh)];
        while players
            .iter()
            .any(|(player, answer)| player.has_room_for(*answer))
        {
            for (player, answer) in &mut players {
                if player.has_room_for(*answer) {
                    player
                        .answer(*answer, answer.as_str())
                        .await
                        .suspect(SHARED)?;
                }
            }
        }
        for (player, _) in &mut players {
            player.win("correct").await.suspect(SHARED)?;
        }
        for (player, _) in players {
            server.dismiss(player).await;
        }
    }
    half_a_line_troubles_nobody_else(server).await
}

async fn half_a_line_troubles_nobody_else(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str = "Another player had sent half a line. Each client needs a buffer of its \
                             own, and the server must not wait for one while another is ready.";
    let mut slow = server.new_game().await?;
    let mut other = server.greeted().await?;
    // The reply to the whole line shows that the server has read the piece that holds the half
    // line.
    let line_and_a_half = [&slow.line("correct"), b"ye".as_slice()].concat();
    slow.link.send(&line_and_a_half).await;
    slow.link.reply(DUE_END).await?;
    // A server that reads one byte at a time gets to the half line only after that reply.
    tokio::time::sleep(PAUSE).await;
    other.win("correct").await.suspect(SUSPICION)
}
