//! Notices a program that is out of step, so that each of its lines answers an earlier prompt.
//!
//! That happens if it skips the greeting, or sends a line without reading the reply. Its logic may
//! be perfect, and yet its lines can look like almost any bug. The server cannot see what a program
//! has read, so this goes by the lines: it tries each one against the prompts that came before.

use crate::game::{Answer, Game, Range, Record};
use crate::protocol::{Dialect, input};

/// A program that skips the greeting and the replies to `/login` and `/exam` is this far behind.
const MAX_LAG: usize = 3;

/// What a prompt asked for, as far as a right reply to it is known.
#[derive(Clone, Copy)]
pub(super) enum Question {
    AnyAnswer,
    Answer(Answer),
    Guess(Range),
}

/// What a program sent.
#[derive(Clone, Copy)]
enum Move {
    Answer(Answer),
    Guess(i64),
    Neither,
}

struct Exchange {
    question: Question,
    reply: Move,
}

impl Question {
    /// What the prompts of an ordinary game ask for.
    pub(super) fn in_game(game: Game, range: Range) -> Self {
        match game {
            Game::Classic => Self::AnyAnswer,
            _ => Self::Guess(range),
        }
    }

    /// Programs round the middle in different ways, so its neighbours are right too.
    fn first_guess(range: Range) -> Self {
        let middle = range.midpoint();
        Self::Guess(Range::of(middle - 1, middle + 1))
    }

    fn takes(self, reply: Move) -> bool {
        match (self, reply) {
            (Self::AnyAnswer, Move::Answer(_)) => true,
            (Self::Answer(due), Move::Answer(given)) => due == given,
            (Self::Guess(range), Move::Guess(guess)) => range.contains(guess),
            _ => false,
        }
    }
}

impl Move {
    fn parse(line: &str) -> Self {
        if let Ok(guess) = line.parse() {
            return Self::Guess(guess);
        }
        input::answer(line, Dialect::Classic).map_or(Self::Neither, Self::Answer)
    }
}

/// Whether the round was lost at a word where a number was due, or at a number where a word was.
pub(super) fn ends_in_other_kind_of_move(round: &Record) -> bool {
    match round.line.as_deref().map(Move::parse) {
        Some(Move::Answer(_)) => round.game == Game::Seek,
        Some(Move::Guess(_)) => round.game != Game::Seek,
        _ => false,
    }
}

/// Whether every line so far would be right for a program that is a few replies behind. This is no
/// proof, since a few lines fit by chance. `before_exam` is what the earlier prompts asked for.
pub(super) fn is_possible(round: &Record, earlier: &[Record], before_exam: Question) -> bool {
    let all: Vec<Exchange> = earlier.iter().chain([round]).flat_map(exchanges).collect();
    (1..=MAX_LAG).any(|lag| {
        let questions = all.iter().map(|exchange| exchange.question);
        let late_questions = std::iter::repeat_n(before_exam, lag).chain(questions);
        late_questions
            .zip(&all)
            .all(|(question, exchange)| question.takes(exchange.reply))
    })
}

/// Whether this round was sent the first guess of an earlier search, which had ended before that
/// guess came. Only searches of other ranges count, so this does not happen by chance.
pub(super) fn is_certain(round: &Record, earlier: &[Record]) -> bool {
    let exchanges = exchanges(round);
    earlier
        .iter()
        .filter(|search| search.game == Game::Seek && search.turn_count == 0)
        .filter(|search| search.range != round.range)
        .any(|search| {
            let question = Question::first_guess(search.range);
            exchanges
                .iter()
                .take(MAX_LAG)
                .any(|exchange| question.takes(exchange.reply))
        })
}

/// Each prompt of a round of the exam, with the line that came after it.
fn exchanges(round: &Record) -> Vec<Exchange> {
    let mut all = Vec::new();
    let guess_after = |earlier: &[Exchange]| match earlier {
        [] => Question::first_guess(round.range),
        _ => Question::Guess(Range::WHOLE),
    };
    for turn in &round.turns {
        // Only a round in which the program answers has its secret on record.
        all.push(match round.secret {
            Some(secret) => Exchange {
                question: Question::Answer(Answer::truthful(turn.guess, secret)),
                reply: Move::Answer(turn.answer),
            },
            None => Exchange {
                question: guess_after(&all),
                reply: Move::Guess(turn.guess),
            },
        });
    }
    if let Some(line) = &round.line {
        let question = match round.secret {
            Some(_) => Question::AnyAnswer,
            None => guess_after(&all),
        };
        let reply = Move::parse(line);
        all.push(Exchange { question, reply });
    }
    all
}
