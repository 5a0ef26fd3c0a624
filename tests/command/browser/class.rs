//! Finding a student, and seeing why they are stuck.

use super::*;
use crate::student::Program;

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_search_finds_students_as_a_teacher_types_and_the_counts_follow() {
    in_lab(Brand::Chromium, &[], async |lab| {
        lab.see_in("class", "Nobody has a name yet").await;
        let roster = "Student,ID,SIS User ID,SIS Login ID,Section\n\"Doe, Jane\",51,S9001,jd77,Lab A\n\
                      \"García, Ana\",52,S9002,ag,Lab B\n\"O’Brien, Al <img src=x>\",53,S9003,ob,Lab B\n\
                      Monica,54,S9004,m4,Tue\nZed,55,S9005,z5,Mon\n";
        lab.server.folder.import(roster).unwrap();
        let (jane, ana, al) = ("Doe, Jane", "García, Ana", "O’Brien, Al <img src=x>");
        let search = lab.see("//input[@id='search']").await;
        for (typed, found) in [
            ("Jane Doe", &[jane][..]),
            ("garcia", &[ana]),
            ("O'Brien", &[al]),
            ("s9002", &[ana]),
            ("JD77", &[jane]),
            ("lab b", &[ana, al]),
            ("Lab A", &[jane]),
            ("mon", &["Monica", "Zed"]),
            ("", &[jane, ana, al, "Monica", "Zed"]),
        ] {
            search.send_keys(&format!("{}a{}{}{typed}", Key::Control, Key::Null, Key::Backspace)).await.unwrap();
            lab.until(NAMES, json!(found.join(" | "))).await;
            lab.see_in("class", &format!("Absent {}", found.len())).await;
        }
        assert_eq!(lab.value("document.querySelector('main img')").await, Value::Null);
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn rows_hold_their_places_under_the_pointer_and_the_focus() {
    in_lab(Brand::Chromium, &[], async |lab| {
        let students = lab.numbered_class(3);
        let place = "document.getElementById('player-1').getBoundingClientRect().top";
        lab.point_at("//a[@id='player-1']").await;
        let before = lab.value(place).await;
        let _third = lab.log_in(&students[2], "a|b|d").await;
        let _guest = lab.server.connect().await;
        lab.see_in("row-3", "Needs help").await;
        assert_eq!(
            (lab.value(NAMES).await, lab.value(place).await),
            (json!("Player 1 | Player 2 | Player 3"), before)
        );
        lab.point_at("//h1").await;
        lab.until(NAMES, json!("Player 3 | Player 1 | Player 2"))
            .await;

        lab.click("//input[@id='search']").await;
        lab.press(Key::Tab).await;
        let _second = lab.log_in(&students[1], "high").await;
        lab.see_in("row-2", "Playing").await;
        assert_eq!(lab.value(NAMES).await, "Player 3 | Player 1 | Player 2");
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn choosing_a_row_far_down_shows_what_went_wrong_and_keeps_the_place() {
    in_lab(Brand::Chromium, &[], async |lab| {
        let students = lab.numbered_class(80);
        lab.server.folder.import(format!("Name,ID\nLong,{}\n", "7".repeat(200))).unwrap();
        let mut last = lab.log_in(&students[79], "").await;
        Program::Overflows.sit(&mut last).await;
        send(&mut last, "y|c|y|high|low").await;
        for student in &students[..79] {
            exchange_text(lab.server.addr, &format!("/login {}\nx\n", student["code"]));
        }
        lab.until("document.querySelector('#rows tr:nth-child(80)')?.textContent.includes('classic, turn 3')", json!(true)).await;
        lab.value("document.getElementById('player-80').focus()").await;
        let scrolled = lab.value("scrollY").await;
        lab.press(Key::Enter).await;
        for text in ["Player 80", "Attempt 1: 9 of 10", "Now: classic, turn 3", "26 to 49"] {
            lab.see_in("student", text).await;
        }
        lab.see("//details[@open][contains(., 'overflow')]//tr[@class='marked'][contains(., 'could not be used')]").await;
        assert!(scrolled.as_f64().unwrap() > 1000.0);
        let place = "[scrollY, document.activeElement.id]";
        lab.until(place, json!([scrolled, "student"])).await;
        lab.press(Key::Escape).await;
        lab.until("student.hasChildNodes()", json!(false)).await;
        assert_eq!(lab.value(place).await, json!([scrolled, "player-80"]));
        lab.press(Key::Enter).await;
        lab.see_in("student", "Player 80").await;
        let is_in_view = "(({top, right}) => top >= 0 && top < innerHeight && right <= innerWidth)(student.getBoundingClientRect())";
        let fits = "document.documentElement.scrollWidth <= innerWidth && rows.offsetWidth < rows.closest('.card').offsetWidth";
        for (width, height) in [(1400, 900), (1100, 800), (500, 800)] {
            lab.browser.set_window_size(width, height).await.unwrap();
            lab.until(&format!("[{is_in_view}, {fits}]"), json!([true, true])).await;
        }
        lab.browser.goto(&format!("{}/?player=abc&player=%ff", lab.web.origin)).await.unwrap();
        lab.see_in("class", "Player 80").await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn each_students_state_is_true() {
    in_lab(Brand::Chromium, &["--opponent", "adaptive"], async |lab| {
        let students = lab.numbered_class(6);
        let leave = |student: usize, lines| exchange_text(lab.server.addr, &format!("/login {}\n{lines}", students[student]["code"]));
        leave(0, "c\n/exam\n");
        leave(1, "c\ny\nfoo\nbar\nbaz\n/quit\n");
        let _circling = lab.log_in(&students[2], &format!("/play seek{}", "|1".repeat(400))).await;
        let mut done = lab.log_in(&students[3], "/secret 1|low").await;
        Program::Right.sit(&mut done).await;
        let _twice = lab.log_in(&students[4], "/play numeric").await;
        leave(4, "/play casino\n");
        let _stale = lab.log_in(&students[5], "").await;
        let reset = rows(&lab.server.folder.run(&["roster", "reset", "6"], "").unwrap());
        let _fresh = lab.log_in(&reset[0], "/play seek").await;
        let cells = "[1, 2, 3, 4, 5, 6].map(id => [1, 2, 5].map(at => document.getElementById(`row-${id}`)?.cells[at].textContent).join())";
        let expected = [
            "▲ Needs help,,left the exam",
            "▲ Needs help,,unusable line",
            "▲ Needs help,seek, turn 401,too many turns",
            "✓ Done,classic,",
            "● Playing,numeric,",
            "● Playing,seek,",
        ];
        lab.until(cells, json!(expected)).await;
        lab.see_in("top", "Players online4").await;
        // The browser's clock has no say.
        lab.value("Date.now = () => 0").await;
        lab.server.folder.database().execute_batch("UPDATE players SET last_seen = last_seen - 7300000 WHERE id = 1").unwrap();
        lab.see_in("row-1", "2 h ago").await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_long_name_can_be_read_whole_at_every_width() {
    in_lab(Brand::Chromium, &[], async |lab| {
        let name = "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh, Maria de los Ángeles";
        lab.server.folder.import(name).unwrap();
        lab.see_in("row-1", name).await;
        let is_whole = "(cell => cell.scrollWidth <= cell.clientWidth \
                        && cell.scrollHeight <= cell.clientHeight)(rows.querySelector('th'))";
        for width in [1400, 1100, 500] {
            lab.browser.set_window_size(width, 800).await.unwrap();
            lab.until(is_whole, json!(true)).await;
        }
    })
    .await;
}
