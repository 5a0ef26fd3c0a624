//! Tests that no sequence of rosters moves a student's results to another person.
//!
//! The rosters are made to be confusing, with names and IDs that repeat between sections. They are
//! imported in a random order, and students are removed in between.

use proptest::prelude::*;

use super::*;
use crate::lab::enrol;
use crate::lab::roster::{self, Hints};
use crate::store::DataDir;

/// Each section numbers its people from 1, and has the same few names in another order.
/// The e-mail address says who a person really is.
fn roster_of(section: usize, layout: usize, people: &[usize]) -> String {
    let row = |&seat: &usize| {
        let name =
            ["Wei Li", "Ada Alder", "Wei Li", "Bob Birch", "Cy Cedar"][(seat + section * seat) % 5];
        let person = section * 10 + seat;
        let number = seat + 1;
        match layout {
            0 => format!("{name},{number},p{person}@example.org\n"),
            1 => format!(
                "{name},{},S{person},p{person}@example.org,{section}\n",
                person + 1
            ),
            2 => format!("{name},p{person}@example.org\n"),
            _ => format!("{name},00{number},p{person}@example.org,{section}\n"),
        }
    };
    let headers = [
        "Name,Roll No,Email",
        "Student,Canvas ID,SIS ID,Email,Section",
        "Name,Email",
        "Name,ID,Email,Section",
    ];
    format!(
        "{}\n{}",
        headers[layout],
        people.iter().map(row).collect::<String>()
    )
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    #[test]
    fn without_rename_a_player_is_always_the_same_person(
        steps in prop::collection::vec(
            (0..3_usize, 0..4_usize, prop::sample::subsequence(vec![0, 1, 2, 3, 4], 1..5), any::<Option<prop::sample::Index>>()),
            2..8,
        ),
    ) {
        let store = DataDir::in_memory().open_or_create().unwrap();
        let mut owners = HashMap::new();
        for (section, layout, people, removal) in steps {
            let roster = roster::read(roster_of(section, layout, &people).as_bytes(), &Hints::default()).unwrap();
            let players = store.standings().unwrap();
            let planned = enrol::import(&players, &roster, false);
            prop_assert!(planned.is_ok() || !players.is_empty());
            let (changes, _notes) = planned.unwrap_or_default();
            store.apply(store.class_version().unwrap(), &changes).unwrap();
            let players = store.standings().unwrap();
            for Standing { login, student, .. } in &players {
                let person = (student.name.key(), student.ids[EMAIL].clone());
                prop_assert_eq!(&*owners.entry(login.player).or_insert(person.clone()), &person);
            }
            if let Some(index) = removal {
                store.remove(index.get(&players)).unwrap();
            }
        }
    }
}
