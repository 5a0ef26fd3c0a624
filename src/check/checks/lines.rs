//! The checks of framing. TCP is a stream of bytes, so one read is not one line.

use crate::check::failure::{Checked, Explain};
use crate::check::habits::LINE_ENDS;
use crate::check::link::PAUSE;
use crate::check::server::Server;
use crate::game::Answer;

/// Every line from the server ends with CRLF. A line from the client may end with LF or with CRLF.
pub(super) async fn line_ends(server: &mut Server<'_>) -> Checked {
    const UNENDED: &str = "A line has no end. Even a prompt must end in \\r\\n.";
    const NOT_TAKEN: &str =
        "A line ends at \\n. Read up to there, and then strip the \\n and any \\r before it.";

    let mut player = server.connect().await?;
    player.link.wants_crlf = true;
    player.expect_round().await.suspect(UNENDED)?;
    player.play_briefly(Answer::TooLow).await.suspect(UNENDED)?;
    server.dismiss(player).await;

    for line_end in LINE_ENDS {
        let mut player = server.new_game().await?;
        player.habits.line_end = line_end;
        player
            .play_briefly(Answer::TooLow)
            .await
            .suspect(NOT_TAKEN)?;
        server.dismiss(player).await;
    }
    Ok(())
}

/// A line may come in several pieces. The server replies only once it has the whole line.
pub(super) async fn split_lines(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str =
        "It treats each read as one line. Keep reading, and gather the bytes until a \\n comes.";
    const DUE: &str = "no reply until the line has ended";

    let mut player = server.new_game().await?;
    for piece in ["co", "r", "r", "e", "c", "t"] {
        player.link.send(piece.as_bytes()).await;
        if let Some(early) = player.link.reply_within(PAUSE, DUE).await {
            early.suspect(SUSPICION)?;
            return Err(player
                .link
                .failure(DUE, "The server did not wait.", SUSPICION));
        }
    }
    player.send("").await;
    player.expect_end().await.suspect(SUSPICION)
}

/// Several lines may come in one piece. The server replies to each of them.
pub(super) async fn joined_lines(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str = "It treats each read as one line, or throws away what follows the first \
                             \\n. Keep the rest, and use it before you read again.";

    let mut player = server.new_game().await?;
    let answer = player.any_safe_answer();
    let both = [player.line(answer.as_str()), player.line("correct")].concat();
    player.link.send(&both).await;
    player.expect_guess().await.suspect(SUSPICION)?;
    player.expect_end().await.suspect(SUSPICION)
}
