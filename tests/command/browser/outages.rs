//! The board across restarts, outages and many tabs, and its downloads.

use nix::sys::signal::Signal;

use super::*;

impl Lab {
    fn restart(&mut self) {
        self.server = self
            .server
            .folder
            .serve(&["--web", self.web.origin.trim_start_matches("http://")]);
    }

    async fn download(&self, button: &str, fields: Value) {
        self.value(&format!(
            "Object.entries({fields}).forEach(([name, value]) => downloads[name].value = value)"
        ))
        .await;
        self.click(&format!("//button[contains(., '{button}')]"))
            .await;
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_figures_are_the_same_after_a_restart_and_a_stranger_sees_no_names() {
    in_lab(Brand::Chromium, &[], async |lab| {
        exchange_text(lab.server.addr, &format!("/name Eve\n/secret 9\nlow\n/exam\n{}", "correct\n".repeat(10)));
        let students = lab.server.folder.import("Ada\nBob\n").unwrap();
        lab.log_in(&students[0], "high|c|/lies 1|c|/exam|/play classic|/lies 0|/secret 7|low").await;
        lab.log_in(&students[1], &format!("{}/exam", "/secret 1|low|y|".repeat(20))).await;
        exchange_text(lab.server.addr, &format!("/login {}\n/exam\n{}", students[1]["code"], "correct\n".repeat(10)));
        exchange_text(lab.server.addr, &format!("/exam\n{}", "correct\n".repeat(10)));
        exchange_text(lab.server.addr, "c\ny\n/secret 1\nlow\n");
        lab.see_in("top", "Other rounds24 + 2 not stored").await;
        lab.see_in("histogram", "2 of 2 found within the ideal 7. Guests played 1 of them, since the server started.").await;
        lab.see_in("cheats", "Guests and duels, since this start").await;
        // Neither a student's wrong answer nor anybody's in the exam is a cheat.
        let accused = "[...document.querySelectorAll('#cheats b')].map(it => it.textContent.split(' ')[0])";
        assert_eq!(lab.value(accused).await, json!(["Eve", "Guest"]));

        lab.server.stop(Signal::SIGTERM);
        lab.see_in("lost", "Lost the server").await;
        lab.download("Gradebook", json!({})).await;
        lab.see_in("outcome", "Nothing was saved: the server did not answer").await;
        lab.see_in("class", "Ada").await;
        lab.restart();
        lab.see_in("connect", &format!("telnet 127.0.0.1 {}", lab.server.addr.port())).await;
        // The link is the old one, and the browser is still signed in.
        lab.browser.goto(&lab.web.link).await.unwrap();
        assert_eq!(lab.browser.current_url().await.unwrap().query(), None);
        for (part, text) in [("top", "Exam attempts4"), ("top", "Other rounds24"), ("histogram", "1 of 1 found"), ("cheats", "but the number was 9.")] {
            lab.see_in(part, text).await;
        }
        assert_eq!(lab.value(accused).await, json!(["Eve"]));
        assert_eq!(lab.value("[...document.querySelectorAll('#histogram .count')].map(it => it.textContent)").await, json!(["1"]));
        let labels = "[...document.querySelectorAll('#histogram text:not(.count)')].map(it => it.getBoundingClientRect())";
        assert_eq!(lab.value(&format!("{labels}.every((it, at, all) => !at || all[at - 1].right + 4 < it.left)")).await, true);

        lab.server.stop(Signal::SIGTERM);
        std::fs::remove_file(lab.server.folder.path("guessd-data/guessd.pass")).unwrap();
        lab.restart();
        lab.see_in("lost", "no longer knows this browser").await;
        assert!(!lab.browser.source().await.unwrap().contains("Ada"));
        lab.browser.refresh().await.unwrap();
        lab.see("//head[meta[@name='viewport']]/following::p[contains(., 'The link changes')]").await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn downloads_do_what_the_command_does_also_with_eight_tabs_open() {
    in_lab(Brand::Chromium, &[], async |lab| {
        for _ in 0..7 {
            let tab = lab.browser.new_window(true).await.unwrap().handle;
            lab.browser.switch_to_window(tab).await.unwrap();
            lab.browser.goto(&lab.web.origin).await.unwrap();
        }
        let students = lab
            .server
            .folder
            .import("Name,Email,Section\nÅsa,a@example.org,A\nBob,b@example.org,B\n")
            .unwrap();
        lab.download("Moodle", json!({})).await;
        let refusal = "▲ Nothing was saved: an upload needs the assignment's title.";
        lab.until("outcome.textContent", json!(refusal)).await;
        lab.click("//input[@name='points']").await;
        lab.press(Key::Enter).await;
        lab.see_in("outcome", "Choose For Canvas or For Moodle")
            .await;
        assert_eq!(lab.value("document.activeElement.id").await, "upload");
        lab.download("Canvas", json!({"assignment": "Lab"})).await;
        lab.see_in(
            "outcome",
            "would be empty, since no student has attempted the exam",
        )
        .await;
        lab.download("Canvas", json!({"assignment": "Final Score"}))
            .await;
        lab.see_in("outcome", "drops or misreads").await;
        for student in &students {
            crate::student::Program::Overflows
                .sit(&mut lab.log_in(student, "").await)
                .await;
        }
        let file =
            |name: &str| std::fs::read_to_string(lab.server.folder.path(name)).unwrap_or_default();
        lab.download(
            "Moodle",
            json!({"assignment": "Lab 1", "section": "b", "points": "20", "due": "2999-01-01"}),
        )
        .await;
        lab.see_in("outcome", "Counting attempts that began by")
            .await;
        eventually(|| {
            file("moodle-lab-1-b-2999-01-01.csv") == "Email address,Lab 1\nb@example.org,18\n"
        });

        std::fs::remove_dir_all(lab.server.folder.path("guessd-data")).unwrap();
        lab.see_in(
            "problem",
            "Results cannot be stored: the data folder was deleted",
        )
        .await;
        lab.download("Gradebook", json!({"section": "", "due": ""}))
            .await;
        eventually(|| {
            file("gradebook.csv").starts_with("\u{feff}name,")
                && file("gradebook.csv").contains("Åsa,a@example.org,9,")
        });
    })
    .await;
}
