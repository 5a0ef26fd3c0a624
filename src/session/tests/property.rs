//! No input breaks the rule of one prompt a reply.

use proptest::prelude::*;

use super::*;

fn any_line() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => "high|low|h|l|correct|1|2|3|yes|y|50|-?[0-9]{1,3}|",
        4 => "/(undo|undo|auto|auto [0-9]{1,2}|secret [0-9]{1,2}|stats|help|who|scores|exam)",
        2 => "/(play (classic|numeric|casino|seek)|lies [0-4]|strategy (bisect|safe-random)|opponent adaptive)",
        1 => "/(range (-9223372036854775808|1|5) (9223372036854775807|5|9)|name [A-Z]\\PC{0,4}[:?]|login [0-9]{16})",
        1 => "/?\\PC{0,12}",
    ]
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    #[test]
    fn every_reply_ends_in_one_prompt_or_a_close(
        seed: u64,
        steps in prop::collection::vec(
            (any_line(), prop::bool::weighted(0.05), prop::bool::weighted(0.05)),
            1..120,
        ),
    ) {
        let mut dialogue = Dialogue::new(seed);
        for (line, storage_fails, logins_lapse) in steps {
            dialogue.house.storage_fails.set(storage_fails);
            if logins_lapse {
                dialogue.house.remove_players();
            }
            let reply = dialogue.step(&line);
            let open = dialogue.is_open();
            let lines: Vec<_> = reply.lines().collect();
            let prompts = lines.iter().filter(|line| line.ends_with([':', '?'])).count();
            prop_assert_eq!(prompts, usize::from(open), "{}", reply);
            prop_assert_eq!(lines.last().unwrap().parse::<Prompt>().is_ok(), open, "{}", reply);
            if !open {
                break;
            }
        }
    }
}
