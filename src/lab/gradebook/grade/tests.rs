//! Tests that a grade agrees with a plain list of all attempts, whatever the window.

use jiff::Timestamp;
use proptest::prelude::*;

use super::*;
use crate::game::{Game, Outcome, Range, Record};
use crate::lab::gradebook::Export;
use crate::lab::history;
use crate::session::{Accounts, Login, Results};
use crate::store::lab::{Attempts, MAX_ATTEMPTS};
use crate::store::{DataDir, Store};

/// Times are small numbers of milliseconds, so that many attempts fall on the edge of a window.
const LAST_TIME: i64 = 40;
const LONGEST_ADDRESS: &str = "2001:db8:1111:2222:3333:4444:5555:6666";

/// When an attempt began, and its score.
type Made = (i64, u8);

fn any_attempts() -> impl Strategy<Value = Vec<Made>> {
    prop::collection::vec((0..=LAST_TIME, 0..=10_u8), 0..30)
}

/// Either end may be open.
fn any_window() -> impl Strategy<Value = (Option<i64>, Option<i64>)> {
    let end = || prop::option::of(0..=LAST_TIME);
    (end(), end()).prop_map(|ends| match ends {
        (Some(from), Some(due)) if from > due => (Some(due), Some(from)),
        in_order => in_order,
    })
}

fn range_of((from, due): (Option<i64>, Option<i64>)) -> RangeInclusive<i64> {
    from.unwrap_or(i64::MIN)..=due.unwrap_or(i64::MAX)
}

/// The best score and the count, from the plain list.
fn expected(all: &[Made], window: &RangeInclusive<i64>) -> (Option<u8>, u32) {
    let inside = all.iter().filter(|(started, _)| window.contains(started));
    let scores: Vec<u8> = inside.map(|&(_, score)| score).collect();
    (scores.iter().copied().max(), scores.len() as u32)
}

/// Stores the attempts for a new player, as a session does.
fn store_with(all: &[Made], data_dir: &DataDir) -> (Store, Login) {
    let store = data_dir.open_or_create().unwrap();
    let login = store.register("Ada").unwrap().0.login;
    let won = Record {
        outcome: Outcome::Won,
        ..Record::new(Game::Seek, Range::new(1, 100).unwrap(), &[])
    };
    for &(started, score) in all {
        let (mut attempt, _) = store.open_exam(login, LONGEST_ADDRESS).unwrap();
        attempt.started = started;
        let rounds = vec![won.clone(); score.into()];
        store.save_exam(login, &attempt, &rounds).unwrap();
    }
    store.commit().unwrap();
    (store, login)
}

/// The best score and the count in the plain gradebook, and its notes.
fn exported(store: &Store, (from, due): (Option<i64>, Option<i64>)) -> ((Option<u8>, u32), String) {
    let typed = |millis| Timestamp::from_millisecond(millis).unwrap().to_string();
    let export = Export {
        from: from.map(typed),
        due: due.map(typed),
        ..Export::default()
    };
    let exported = export.run(store).unwrap();
    let csv = String::from_utf8(exported.csv).unwrap();
    let cells: Vec<&str> = csv.lines().nth(1).unwrap().split(',').collect();
    let grade = (cells[2].parse().ok(), cells[3].parse().unwrap());
    (grade, exported.notes.join("\n"))
}

/// What is left if 0.1.0 served the first `by_first_release` attempts, and 0.2.0 the others.
fn kept_by_older_releases(all: &[Made], by_first_release: usize) -> Vec<KeptAttempt> {
    let mut kept: Vec<KeptAttempt> = Vec::new();
    for (index, &(started, score)) in all.iter().enumerate() {
        let latest = index as u32 + 1;
        let is_first_release = index < by_first_release;
        kept.push(KeptAttempt {
            number: latest,
            started,
            score,
            rounds_played: 10,
            address: (!is_first_release).then(String::new),
        });
        let before = kept.clone();
        kept.retain(|this| {
            let replaces_it = |other: &KeptAttempt| {
                let matches = other.number < this.number && other.score >= this.score;
                matches || (is_first_release && other.score > this.score)
            };
            this.number + 5 > latest || !before.iter().any(replaces_it)
        });
    }
    kept
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    /// The attempts are in any order of time, as if the clock had been set back.
    #[test]
    fn the_gradebook_agrees_with_a_list_of_all_attempts(
        all in any_attempts(),
        windows in prop::collection::vec(any_window(), 8),
    ) {
        let (store, _) = store_with(&all, &DataDir::in_memory());
        for window in windows {
            let (grade, notes) = exported(&store, window);
            prop_assert_eq!(grade, expected(&all, &range_of(window)));
            prop_assert!(!notes.contains("not kept"));
        }
    }

    #[test]
    fn with_attempts_dropped_a_grade_is_exact_or_says_that_it_may_not_be(
        mut all in any_attempts(),
        by_first_release in 0..30_usize,
        windows in prop::collection::vec(any_window(), 30),
    ) {
        all.sort_by_key(|&(started, _)| started);
        let kept = kept_by_older_releases(&all, by_first_release);
        for window in windows.into_iter().map(range_of) {
            let grade = Grade::of(&kept, &window);
            let best = grade.best.map(|best| best.score);
            let (true_best, true_attempts) = expected(&all, &window);
            prop_assert!(best == true_best || (best < true_best && grade.best_may_be_higher));
            let may_be_too_few = grade.attempts < true_attempts && grade.attempts_may_be_more;
            prop_assert!(grade.attempts == true_attempts || may_be_too_few);
        }
        let whole_term = Grade::of(&kept, &range_of((None, None)));
        prop_assert!(!whole_term.best_may_be_higher && !whole_term.attempts_may_be_more);
    }
}

#[test]
fn past_the_limit_the_oldest_matched_attempts_go_and_both_commands_say_so() {
    let first_scores = [1, 0, 2, 2, 1, 3, 0];
    let made = MAX_ATTEMPTS as usize + 3;
    let scores = first_scores.into_iter().chain(std::iter::repeat(0));
    let all: Vec<Made> = (1..).zip(scores).take(made).collect();
    let folder = tempfile::tempdir().unwrap();
    let (store, login) = store_with(&all, &DataDir::new(folder.path().into()));

    let kept = store.attempts(login.player).unwrap();
    let numbers: Vec<u32> = kept.iter().map(|attempt| attempt.number).collect();
    assert_eq!(numbers[..4], [1, 3, 6, 7]);
    assert_eq!(numbers.len(), 10_000);
    let with_turns = store.history(login.player, Attempts::WithTurns).unwrap();
    assert_eq!(with_turns.len(), 3 + 5);

    let (grade, notes) = exported(&store, (None, Some(6)));
    assert_eq!((grade, notes.contains("not kept")), ((Some(3), 6), false));
    let (grade, notes) = exported(&store, (Some(4), Some(5)));
    assert_eq!(grade, (None, 0));
    assert!(notes.contains("earned more") && notes.contains("more attempts"));

    let mut text = Vec::new();
    history::write(&history::read(&store, "Ada").unwrap(), &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with(
        "Ada\nNot kept: 3 of 10003 attempts, numbered 2, 4 to 5.\n\
         A player keeps at most 10000. None of them scored more than 2.\n"
    ));
    assert_eq!(text.matches("exam attempt").count(), 10_000);

    drop(store);
    let database = folder.path().join("guessd.db");
    assert!(database.metadata().unwrap().len() < 1_000_000);
}
