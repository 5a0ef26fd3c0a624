//! Tests of the rules, played without a session or a socket.
//!
//! Small ranges are tested with every secret number, and large ones with proptest. Every generator
//! has a fixed seed, so a failure always repeats.

use proptest::prelude::*;
use proptest::strategy::Strategy as _;
use proptest::test_runner::RngSeed;

use super::casino::{Balances, Draw, Shortfall};
use super::{Rng, Strategy, *};

const WHOLE: Range = Range::of(i64::MIN, i64::MAX);
const STRATEGIES: [Strategy; 3] = [Strategy::Random, Strategy::Bisect, Strategy::SafeRandom];

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn any_range() -> impl proptest::strategy::Strategy<Value = Range> {
    let end = || {
        prop_oneof![
            any::<i64>(),
            -9..9_i64,
            i64::MIN..i64::MIN + 3,
            i64::MAX - 2..=i64::MAX
        ]
    };
    (end(), end()).prop_map(|(one, other)| Range::of(one.min(other), one.max(other)))
}

/// Plays honestly, checks that each guess fits all earlier answers, and returns the turn count.
fn find(range: Range, strategy: Strategy, secret: i64, rng: &mut Rng) -> u32 {
    let mut round = Answering::new(range, strategy, 0, rng);
    while round.verdict() == Verdict::Open {
        let guess = round.guess();
        assert!(range.contains(guess) && round.turns().iter().all(|turn| turn.is_true_of(guess)));
        round.answer(Answer::truthful(guess, secret), rng);
    }
    assert_eq!(round.verdict(), Verdict::Found(secret));
    round.turns().len() as u32
}

fn high_or_low(rng: &mut Rng) -> Answer {
    if rng.flip() {
        Answer::TooHigh
    } else {
        Answer::TooLow
    }
}

fn seek(mut round: Seeking, mut choose: impl FnMut(Range) -> i64, rng: &mut Rng) -> u32 {
    while !round.is_found() {
        round.guess(choose(round.open()), rng);
    }
    assert!(
        round
            .turns()
            .iter()
            .all(|turn| turn.is_true_of(round.open().min()))
    );
    round.turn_count()
}

#[test]
fn the_generator_is_pinned() {
    let mut rng = Rng::new(Some(1));
    assert_eq!(
        [(); 6].map(|()| rng.pick(Range::default())),
        [4, 41, 69, 81, 44, 22]
    );
    assert_eq!(
        [(); 2].map(|()| rng.pick(WHOLE)),
        [-7881391247811944465, -7596890268910504717]
    );
    let mut letters = *b"abcdef";
    rng.shuffle(&mut letters);
    assert_eq!(str::from_utf8(&letters), Ok("bdefac"));
    assert_eq!([(); 4].map(|()| rng.flip()), [false, false, true, true]);
}

#[test]
fn every_secret_to_100_is_found_by_every_strategy() {
    let mut rng = Rng::new(Some(1));
    for (strategy, most) in STRATEGIES.into_iter().zip([100, 7, 7]) {
        assert!((1..=100).all(|secret| find(Range::default(), strategy, secret, &mut rng) <= most));
    }
}

#[test]
fn bisect_takes_the_computed_number_of_turns() {
    for (size, total, worst) in [(10, 29, 4), (100, 580, 7), (1000, 8987, 10)] {
        let range = Range::of(1, size);
        let rng = &mut Rng::new(Some(1));
        let turns: Vec<_> = (1..=size)
            .map(|secret| find(range, Strategy::Bisect, secret, rng))
            .collect();
        assert_eq!(turns.iter().sum::<u32>(), total);
        assert_eq!(turns.iter().max(), Some(&worst));
        assert_eq!(range.ideal_turns(), worst);
    }
    assert_eq!(
        [Range::of(1, 1_000_000_000), WHOLE].map(Range::ideal_turns),
        [30, 65]
    );
}

#[test]
fn safe_random_opens_with_every_safe_guess_and_no_other() {
    let mut rng = Rng::new(Some(1));
    let first = |_| Answering::new(Range::default(), Strategy::SafeRandom, 0, &mut rng).guess();
    let guesses: std::collections::BTreeSet<_> = (0..1000).map(first).collect();
    assert_eq!(guesses, (37..=64).collect());
}

#[test]
fn fishing_for_bad_guesses_cannot_grow_a_round_without_end() {
    let rng = &mut Rng::new(Some(1));
    let mut round = Answering::new(WHOLE, Strategy::Random, 0, rng);
    while round.verdict() == Verdict::Open {
        let before = round.guess();
        round.answer(Answer::TooLow, rng);
        for _ in 0..100 {
            if round.guess().abs_diff(before) > i64::MAX.abs_diff(before) / 20 {
                round.undo();
                round.answer(Answer::TooLow, rng);
            }
        }
    }
    assert!((200..=MAX_KEPT_TURNS).contains(&round.turns().len()));
    let halves = |pair: &[Turn]| pair[1].guess == Range::of(pair[0].guess + 1, i64::MAX).midpoint();
    let first_halving = round.turns().windows(2).find(|pair| halves(pair));
    assert_eq!(first_halving.map(|pair| pair[1].number), Some(192));
}

#[test]
fn the_liars_game_matches_its_vectors() {
    let vectors = [
        "50l 73h 60h 52h 32h 16l 24h 20h 18c",
        "50l 71h 58h 49h 29h 16l 23h 19h 15l 18c",
        "50l 70h 58h 47h 29h 17l 24h 19h 13l 18c",
    ];
    for (lies, vector) in (1..).zip(vectors) {
        let rng = &mut Rng::new(Some(1));
        let mut round = Answering::new(Range::default(), Strategy::Random, lies, rng);
        round.answer(Answer::TooLow, rng);
        while round.verdict() == Verdict::Open {
            round.answer(Answer::truthful(round.guess(), 18), rng);
        }
        let short = |turn: &Turn| format!("{}{:.1}", turn.guess, turn.answer);
        let played: Vec<_> = round.turns().iter().map(short).collect();
        assert_eq!(played.join(" "), vector);
    }
}

/// Tries every way to go on with the lies that are left, and returns the length of the longest
/// round. `told` holds the lies so far.
fn worst_case(round: &mut Answering, secret: i64, told: &mut Vec<Turn>, rng: &mut Rng) -> usize {
    if round.verdict() != Verdict::Open {
        assert_eq!(round.verdict(), Verdict::Found(secret));
        assert_eq!(round.lies_about(secret).collect::<Vec<_>>(), *told);
        return round.turns().len();
    }
    assert!(usize::from(round.lies_proven()) <= told.len());
    let truth = Answer::truthful(round.guess(), secret);
    let mut worst = 0;
    for answer in [Answer::TooHigh, Answer::TooLow, Answer::Correct] {
        let may_lie = answer != Answer::Correct && told.len() < round.lies_allowed().into();
        if answer == truth || may_lie {
            let told_before = told.len();
            let turn = round.answer(answer, rng);
            if answer != truth {
                told.push(turn);
            }
            worst = worst.max(worst_case(round, secret, told, rng));
            told.truncate(told_before);
            round.undo();
        }
    }
    worst
}

#[test]
fn every_pattern_of_lies_is_found_out_in_time() {
    for (lies, bound) in [(1, 11), (2, 14), (3, 17)] {
        let rng = &mut Rng::new(Some(1));
        let mut round = Answering::new(Range::default(), Strategy::Random, lies, rng);
        let worst = (1..=100)
            .map(|secret| worst_case(&mut round, secret, &mut Vec::new(), rng))
            .max();
        assert_eq!(worst, Some(bound));
        assert_eq!(turns_needed(Range::default(), lies), bound as u32);
    }
    assert_eq!(
        [1, 2, 3].map(|lies| turns_needed(WHOLE, lies)),
        [71, 76, 81]
    );
}

#[test]
fn the_casino_is_won_within_ten() {
    for guess in 1..=100 {
        let winners: Vec<_> = (1..=100)
            .filter(|&number| Draw { guess, number }.player_wins())
            .collect();
        assert_eq!(
            winners,
            ((guess - 10).max(1)..=(guess + 10).min(100)).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_bet_moves_chips_between_player_and_pool() {
    let win = Draw {
        guess: 50,
        number: 60,
    };
    let loss = Draw {
        guess: 50,
        number: 61,
    };
    let settle = |chips, pool, stake, draw| {
        Balances { chips, pool }
            .settle(stake, Draw::player_wins(draw))
            .map(|end| (end.balances.chips, end.balances.pool, end.granted))
    };
    assert_eq!(settle(100, 30, 10, win), Ok((130, 0, 0)));
    assert_eq!(settle(100, 29, 10, win), Err(Shortfall::Pool));
    assert_eq!(settle(6, 500, 5, loss), Ok((1, 505, 0)));
    assert_eq!(settle(5, 500, 5, loss), Ok((100, 505, 100)));
    assert_eq!(settle(4, 500, 5, win), Err(Shortfall::Chips));
}

#[test]
fn the_adaptive_opponent_holds_off_a_guesser_that_does_not_halve() {
    let rng = &mut Rng::new(Some(1));
    let mut turns =
        |max, choose: fn(Range) -> i64| seek(Seeking::adaptive(Range::of(1, max)), choose, rng);
    assert_eq!(turns(100, Range::min), 100);
    assert_eq!(turns(100, |open| open.nth(open.size() / 3)), 10);
    let one_off_at_first = |open: Range| {
        if open.size() == 127 {
            63
        } else {
            open.midpoint()
        }
    };
    assert_eq!(turns(127, one_off_at_first), 8);
}

#[test]
fn the_adaptive_opponent_tosses_a_coin_between_equal_sides() {
    let rng = &mut Rng::new(Some(1));
    let answers = (0..100).map(|_| Seeking::adaptive(Range::of(1, 3)).guess(2, rng).answer);
    let highs = answers.filter(|&answer| answer == Answer::TooHigh).count();
    assert!((30..70).contains(&highs));
}

#[test]
fn one_search_of_the_exam_ends_at_each_end_and_the_others_need_both_answers() {
    let upper_middle = |open: Range| open.nth(open.size() / 2);
    for choose in [Range::midpoint, upper_middle] {
        for seed in 0..200 {
            let rng = &mut Rng::new(Some(seed));
            let mut kinds = Vec::new();
            for round in exam::rounds(rng) {
                let exam::ExamRound::Seek(mut search) = round else {
                    continue;
                };
                while !search.is_found() {
                    search.guess(choose(search.open()), rng);
                }
                let has = |answer| search.turns().iter().any(|turn| turn.answer == answer);
                let number = search.open().min();
                kinds.push(if number == search.range().min() {
                    "bottom"
                } else if number == search.range().max() {
                    "top"
                } else if has(Answer::TooHigh) && has(Answer::TooLow) {
                    "mixed"
                } else {
                    "one-sided"
                });
            }
            kinds.sort();
            assert_eq!(kinds, ["bottom", "mixed", "mixed", "mixed", "mixed", "top"]);
        }
    }
}

#[test]
fn seek_counts_every_turn_but_keeps_only_the_first() {
    let rng = &mut Rng::new(Some(1));
    let mut round = Seeking::adaptive(Range::default());
    for _ in 1..1000 {
        round.guess(1, rng);
    }
    let last = round.guess(1, rng);
    assert_eq!(last.number, 1000);
    assert_eq!(round.turns().len(), MAX_KEPT_TURNS);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_honest_player_is_found_and_never_accused(range in any_range(), seed: u64) {
        let rng = &mut Rng::new(Some(seed));
        for secret in [range.min(), range.max(), rng.pick(range)] {
            let [_, bisect, safe] = STRATEGIES.map(|strategy| find(range, strategy, secret, rng));
            prop_assert!(bisect.max(safe) <= range.ideal_turns());
        }
    }

    #[test]
    fn a_cheat_is_reported_exactly_when_no_number_is_left(range in any_range(), seed: u64) {
        let rng = &mut Rng::new(Some(seed));
        let mut round = Answering::new(range, Strategy::Random, 0, rng);
        let mut low = i128::from(range.min());
        let mut high = i128::from(range.max());
        while low <= high {
            prop_assert_eq!(round.verdict(), Verdict::Open);
            let turn = round.answer(high_or_low(rng), rng);
            match turn.answer {
                Answer::TooHigh => high = i128::from(turn.guess) - 1,
                _ => low = i128::from(turn.guess) + 1,
            }
        }
        let Verdict::Caught(cheat) = round.verdict() else { panic!("not caught") };
        let left = cheat.turns.iter().try_fold(range, |left, turn| left.narrowed(turn.guess, turn.answer));
        prop_assert!(cheat.turns.len() <= 2 && left.is_none());
    }

    #[test]
    fn a_liar_is_caught_exactly_when_no_number_fits(max in 1..40_i64, lies in 1..=MAX_LIES, seed: u64) {
        let rng = &mut Rng::new(Some(seed));
        let mut round = Answering::new(Range::of(1, max), Strategy::Random, lies, rng);
        while (1..=max).any(|number| round.allows(number)) {
            prop_assert_eq!(round.verdict(), Verdict::Open);
            prop_assert!(round.allows(round.guess()) && round.allows(round.plausible_secret(rng)));
            round.answer(high_or_low(rng), rng);
        }
        prop_assert_eq!(round.verdict(), Verdict::Caught(Cheat { turns: round.turns().to_vec(), secret: None }));
    }

    #[test]
    fn a_liar_on_any_range_is_found_within_the_bound(range in any_range(), lies in 1..=MAX_LIES, seed: u64) {
        let rng = &mut Rng::new(Some(seed));
        let secret = rng.pick(range);
        let mut round = Answering::new(range, Strategy::Random, lies, rng);
        while round.verdict() == Verdict::Open {
            let may_lie = round.lies_about(secret).count() < lies.into() && rng.pick(Range::of(1, 8)) == 1;
            let truth = Answer::truthful(round.guess(), secret);
            let answer = if may_lie { Answer::TooLow } else { truth };
            round.answer(answer, rng);
        }
        prop_assert_eq!(round.verdict(), Verdict::Found(secret));
        prop_assert!(round.turns().len() as u32 <= turns_needed(range, lies));
    }

    #[test]
    fn the_adaptive_opponent_never_lies_and_bisection_beats_it(range in any_range(), seed: u64) {
        let rng = &mut Rng::new(Some(seed));
        let mut guesser = Rng::new(Some(!seed));
        let bisecting = seek(Seeking::adaptive(range), Range::midpoint, rng);
        let at_random = seek(Seeking::adaptive(range), |open| guesser.pick(open), rng);
        prop_assert_eq!(bisecting, range.ideal_turns());
        prop_assert!(at_random >= bisecting);
    }
}

#[test]
fn a_contradiction_in_ordinary_play_is_read_for_its_mistake() {
    use Answer::*;
    for (secret, answers, mistake) in [
        (Some(1), &[(2, TooLow)][..], Mistake::Swapped),
        (Some(10), &[(2, TooHigh)], Mistake::WrongAnswer),
        (Some(2), &[(2, TooLow)], Mistake::WrongAnswer),
        (Some(1), &[(2, Correct)], Mistake::FalseCorrect),
        (None, &[(2, TooHigh), (1, TooHigh)], Mistake::Swapped),
        (None, &[(2, TooLow), (3, TooHigh)], Mistake::WrongAnswer),
    ] {
        let turns: Vec<_> = answers
            .iter()
            .map(|&(guess, answer)| Turn {
                number: 1,
                guess,
                answer,
            })
            .collect();
        let round = Record {
            secret,
            clashing: turns.clone(),
            ..Record::new(Game::Classic, Range::default(), &turns)
        };
        assert_eq!(
            diagnosis::of_contradiction(&round),
            mistake,
            "{secret:?} {answers:?}"
        );
    }
}

#[test]
fn the_spans_of_a_stored_round_narrow_as_it_did() {
    let turns = [(1, 50, Answer::TooHigh), (2, 49, Answer::TooLow)];
    let turns = turns.map(|(number, guess, answer)| Turn {
        number,
        guess,
        answer,
    });
    assert_eq!(
        spans_left(Range::default(), 0, &turns),
        [Range::new(1, 49), None]
    );
    assert_eq!(
        spans_left(Range::default(), 1, &turns),
        [Range::new(1, 100); 2]
    );
}
