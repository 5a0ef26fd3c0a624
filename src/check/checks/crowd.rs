//! The checks with several players at once.

use crate::check::failure::{Checked, Explain};
use crate::check::server::Server;
use crate::game::Answer;

const PLAYERS: usize = 50;
/// A server that guesses at random may get past its bug by luck, but not in this many games.
const PAIRS: usize = 12;

const ONE_AT_A_TIME: &str = "It serves one client at a time. Give each its own thread or task, and \
                             go back to accepting at once.";

/// The server greets 50 players and plays with them, though the first never says anything.
pub(super) async fn many_players(server: &mut Server<'_>) -> Checked {
    const TOO_FEW: &str =
        "It has room for too few clients. Look for a pool or an array of a fixed size.";
    const BLOCKED: &str =
        "It waits for one client while another is ready, or its clients share a variable.";

    // They connect one after another. All at once, they could overflow a sound server's backlog.
    let mut players = Vec::new();
    for earlier in 0..PLAYERS {
        let suspicion = if earlier == 1 { ONE_AT_A_TIME } else { TOO_FEW };
        let player = server.greeted().await.on_failure(|failure| {
            failure.due = format!(
                "a greeting for player {}, while the others stay",
                earlier + 1
            );
        });
        players.push(player.suspect(suspicion).basic_if(earlier == 1)?);
    }
    for player in &mut players[1..] {
        player.win("correct").await.suspect(BLOCKED)?;
    }
    Ok(())
}

/// Each connection has a game of its own. Here one player always says low, and the other high.
pub(super) async fn separate_games(server: &mut Server<'_>) -> Checked {
    const SHARED: &str = "Another player was taking turns with this one, and they share their bounds. \
                          Keep those in local variables, and not in globals or under the address.";
    for _ in 0..PAIRS {
        let first = server.greeted().await?;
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
        for (mut player, _) in players {
            player.win("correct").await.suspect(SHARED)?;
            server.dismiss(player).await;
        }
    }
    Ok(())
}
