//! The panel of one student: what it tells the teacher, and how it opens and closes.

use super::*;
use crate::student::Program;

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_class_sorts_again_after_a_mouse_has_opened_and_closed_the_panel() {
    in_lab(Brand::Chromium, &[], async |lab| {
        let students = lab.numbered_class(3);
        lab.click("//a[@id='player-1']").await;
        lab.click("//a[@id='close']").await;
        lab.point_at("//h1").await;
        let _third = lab.log_in(&students[2], "a|b|d").await;
        lab.until(NAMES, json!("Player 3 | Player 1 | Player 2"))
            .await;

        lab.click("//a[@id='player-1']").await;
        lab.until("document.activeElement.id", json!("student"))
            .await;
        lab.click("//input[@id='search']").await;
        lab.press(Key::Escape).await;
        lab.until("student.hasChildNodes()", json!(false)).await;
        lab.point_at("//h1").await;
        let _second = lab.log_in(&students[1], "a|b|d").await;
        lab.until(NAMES, json!("Player 2 | Player 3 | Player 1"))
            .await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_panel_names_the_rows_mistake_and_gives_the_students_advice() {
    in_lab(Brand::Chromium, &[], async |lab| {
        let students = lab.numbered_class(4);
        let code = |student: usize| &students[student - 1]["code"];
        let run = |student, lines: &str| {
            exchange_text(
                lab.server.addr,
                &format!("/login {}\n{lines}", code(student)),
            )
        };
        let open = async |student: usize, mistake: &str| {
            lab.see_in(&format!("row-{student}"), mistake).await;
            lab.click(&format!("//a[@id='player-{student}']")).await;
            lab.see_in("student", &format!("Player {student}")).await;
            lab.see_in("advice", mistake).await;
        };

        // This attempt has several mistakes, and a second one that is left at once hides none.
        let told = run(1, &format!("/exam\n{}/exam\n", "50.5\n".repeat(10)));
        let (_, after) = told.split_once("mistake: fraction.\r\n").unwrap();
        open(1, "fraction").await;
        lab.see_in("advice", after.lines().next().unwrap()).await;
        lab.see("//details[@open][contains(., 'fraction')][contains(., '50.5')]")
            .await;

        // This program crashes in round 7, before it can be told anything.
        let mut crashing = lab.log_in(&students[1], "").await;
        Program::Right.sit_until(&mut crashing, 7).await;
        drop(crashing);
        open(2, "framing, with lines in pieces").await;
        lab.see_in("advice", "Read whole lines until").await;

        // This one misreads there, and repeats its guess.
        let mut repeating = lab.log_in(&students[2], "").await;
        Program::Right.sit_until(&mut repeating, 7).await;
        send(&mut repeating, "50|50|50|50|50|50|50").await;
        open(3, "framing").await;
        lab.see("//details[@open]//tr[@class='marked'][contains(., 'reply misread')]")
            .await;

        let stuck = lab.log_in(&students[3], "a|b|<i>HIGH!?</i>").await;
        open(4, "unusable line").await;
        lab.see_in("advice", "<i>HIGH!?</i>").await;
        drop(stuck);
        lab.see("//details[contains(., 'unusable line')]//code[contains(., '<i>HIGH!?</i>')]")
            .await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_panel_and_the_storage_warning_stay_in_view() {
    in_lab(Brand::Chromium, &[], async |lab| {
        lab.numbered_class(80);
        lab.browser.set_window_size(1400, 600).await.unwrap();
        lab.click("//a[@id='player-40']").await;
        lab.see_in("student", "Player 40").await;
        std::fs::remove_dir_all(lab.server.folder.path("guessd-data")).unwrap();
        lab.see_in("problem", "Results cannot be stored").await;

        lab.until("(side.scrollTop = 1000, side.scrollTop > 100)", json!(true)).await;
        lab.click("//a[@id='player-41']").await;
        lab.see_in("student", "Player 41").await;
        let edges = "(([warning, panel]) => [scrollY > 500, warning.top, panel.top >= warning.bottom])\
                     ([problem, student].map(it => it.getBoundingClientRect()))";
        lab.until(edges, json!([true, 0, true])).await;
    })
    .await;
}
