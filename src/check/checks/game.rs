//! The checks of the dialogue: how a round opens, which lines are understood, and how it ends.

use crate::check::failure::{Checked, Explain};
use crate::check::player::{DUE_GUESS, Player, has_error};
use crate::check::server::Server;
use crate::game::{Answer, Range};
use crate::protocol::{Prompt, line};

/// A server may guess 1, 2, 3 and so on, so a round can take this many turns.
const MAX_TURNS: usize = 100;

const STALE: &str = "The new round still has the last round's bounds. Start again from 1 and 100.";

/// The server speaks first. Its greeting ends with a guess and the prompt.
pub(super) async fn greeting(server: &mut Server<'_>) -> Checked {
    server.greeted().await.blocks_others_if(true)?;
    Ok(())
}

/// `h`, `l` and `c` mean the same as the whole words, and capitals make no difference.
pub(super) async fn short_answers(server: &mut Server<'_>) -> Checked {
    const SUSPICION: &str = "Put the line in lower case, and take h, l and c as well as the words.";
    for [high, low, correct] in [["h", "l", "c"], ["H", "L", "C"], ["HIGH", "Low", "Correct"]] {
        // The first guess may leave no room for one of the answers, so there are a few rounds.
        for first in [Answer::TooHigh, Answer::TooLow].repeat(3) {
            let mut player = server.new_game().await?;
            for wanted in [first, Answer::TooHigh, Answer::TooLow] {
                if let Some(answer) = player.safe_answer(wanted) {
                    let text = if answer == Answer::TooHigh { high } else { low };
                    player.answer(answer, text).await.suspect(SUSPICION)?;
                }
            }
            player.win(correct).await.suspect(SUSPICION)?;
            server.dismiss(player).await;
        }
    }
    Ok(())
}

/// At `Play again?`, only the first letter counts. Yes starts a round with all 100 numbers. No gets
/// `Thanks for playing!`, and then the server closes the connection.
pub(super) async fn play_again(server: &mut Server<'_>) -> Checked {
    const FIRST_LETTER: &str =
        "Only the first letter counts, in either case: y is yes, and n is no.";
    for (answer, yes, no) in [
        (Answer::TooLow, "yes", "no"),
        (Answer::TooHigh, "Y", "N"),
        (Answer::TooLow, "yeah, sure", "Not right now"),
        (Answer::TooHigh, "y", "n"),
    ] {
        let mut player = server.new_game().await?;
        player.play_briefly(answer).await?;

        let earlier = player.open;
        player.send(yes).await;
        player.expect_round().await.suspect(FIRST_LETTER)?;
        lead_out_of(earlier, &mut player).await?;
        player.win("correct").await?;

        player.send(no).await;
        expect_thanks(&mut player).await?;
    }

    // A round that follows a caught cheat must start from 1 and 100 too. A server that misses the
    // cheat loses no point here, because `cheating` tests that.
    let mut player = server.new_game().await?;
    if is_caught_cheating(&mut player).await {
        player.send("yes").await;
        player.expect_round().await.suspect(STALE)?;
    }
    Ok(())
}

/// Says high to every guess, until the server objects or shows that it never will.
async fn is_caught_cheating(player: &mut Player) -> bool {
    for _ in 0..MAX_TURNS {
        player.send("high").await;
        match player.link.reply(DUE_GUESS).await {
            Ok(reply) if reply.prompt == Some(Prompt::Answer) => {}
            Ok(reply) => return reply.caught_cheating(),
            Err(_) => return false,
        }
    }
    false
}

/// Leads the guesses towards the numbers that the round before had ruled out.
async fn lead_out_of(earlier: Range, player: &mut Player) -> Checked {
    // A guess outside the range has ruled nothing out. That bug is for `every-number` to find.
    if earlier == Range::default() {
        return Ok(());
    }
    let answer = if earlier.min() > 1 {
        Answer::TooHigh
    } else {
        Answer::TooLow
    };
    let answer = player.habits.meaning_of(answer);
    for _ in 0..MAX_TURNS {
        if !earlier.contains(player.guess) {
            return Ok(());
        }
        player.send(answer.as_str()).await;
        player.expect_guess().await.suspect(STALE)?;
    }
    let instead = format!("The guesses stayed within {earlier}.");
    Err(player.link.failure("a round of 1 to 100", instead, STALE))
}

async fn expect_thanks(player: &mut Player) -> Checked {
    let due = format!("the end of the connection, after {:?}", line::THANKS);
    let farewell = player.link.reply_or_close(&due).await;
    let farewell = farewell.suspect("After you send the thanks, close the connection.")?;
    if farewell.prompt.is_some() {
        let suspicion = "Any line that starts with n or N means no.";
        return Err(player
            .link
            .failure(&due, "The server played on.", suspicion));
    }
    if farewell.after(line::THANKS).is_none() {
        let suspicion = "Send that line, spelled exactly so, and flush it before the close.";
        return Err(player
            .link
            .failure(&due, "The server closed without it.", suspicion));
    }
    Ok(())
}

/// Any other line at a guess gets a line that starts with `Error`, the same guess, and the prompt.
pub(super) async fn bad_line(server: &mut Server<'_>) -> Checked {
    const DUE: &str = "a line that starts with \"Error\", the same guess, and the prompt";
    const NO_BRANCH: &str = "A line that is no answer needs a branch of its own. Compare whole \
                             words, and not only their first letters.";
    let mut player = server.new_game().await?;
    // This comes first, so that a server which starts the round again gives itself away.
    player.take_a_turn(Answer::TooLow).await?;
    for word in ["banana", "42", "maybe so", "hello"] {
        player.send(word).await;
        let reply = player.link.reply(DUE).await.suspect(NO_BRANCH)?;
        if !has_error(&reply) {
            return Err(player.link.failure(DUE, "No error came.", NO_BRANCH));
        }
        if reply.guess() != Some(player.guess) || reply.prompt != Some(Prompt::Answer) {
            let instead = format!("The server did not ask about {} again.", player.guess);
            let suspicion = "After the error, send the same guess and the prompt again.";
            return Err(player.link.failure(DUE, instead, suspicion));
        }
    }
    player.win("correct").await
}
