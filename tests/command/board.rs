//! The board over plain HTTP: who may see what, and the metrics.

use ureq::http::Response;

use crate::support::*;

const GUARDED: [&str; 8] = [
    "/",
    "/?player=1",
    "/projector",
    "/parts",
    "/projector/parts",
    "/gradebook.csv",
    "/gradebook.csv?assignment=x",
    "/board.js",
];

pub(crate) struct Web {
    pub(crate) link: String,
    pub(crate) origin: String,
}

impl Web {
    pub(crate) fn of(server: &mut Guessd) -> Self {
        let link = server.next_ready_line("board on ");
        Self {
            origin: link.split_once("/?token=").unwrap().0.into(),
            link,
        }
    }

    pub(crate) fn request(&self, path: &str, cookie: &str) -> Response<ureq::Body> {
        let request = ureq::get(format!("{}{path}", self.origin))
            .header("Cookie", cookie)
            .config();
        let request = request
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false);
        request
            .timeout_global(Some(TIMEOUT))
            .build()
            .call()
            .unwrap()
    }

    pub(crate) fn text(&self, path: &str, cookie: &str) -> String {
        self.request(path, cookie)
            .into_body()
            .read_to_string()
            .unwrap()
    }

    pub(crate) fn cookie(&self) -> String {
        let welcome = self.request(&self.link[self.origin.len()..], "");
        assert_eq!(welcome.headers()["location"], "/");
        welcome.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .into()
    }

    pub(crate) fn metric(&self, name: &str) -> u64 {
        let metrics = self.text("/metrics", "");
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(name))
            .unwrap()
            .trim()
            .parse()
            .unwrap()
    }
}

fn serve(args: &[&str]) -> (Guessd, Web) {
    let mut server =
        Guessd::serve(&[&["--web", "127.0.0.1:0", "--strategy", "bisect"], args].concat());
    let web = Web::of(&mut server);
    (server, web)
}

#[test]
fn without_the_token_no_route_gives_a_name() {
    let (server, web) = serve(&[]);
    exchange_text(server.addr, "/name Lovelace\n/secret 1\nlow\n");
    let (cookie, token) = (web.cookie(), web.link.split_once('=').unwrap().1);
    let forged = format!("{}={token}", cookie.split_once('=').unwrap().0);
    for path in GUARDED {
        let with_token = |token| {
            format!(
                "{path}{}token={token}",
                if path.contains('?') { '&' } else { '?' }
            )
        };
        for (path, cookie) in [
            (path, ""),
            (path, &forged),
            (&with_token(""), ""),
            (&with_token(&token[1..]), ""),
        ] {
            assert_eq!(web.request(path, cookie).status(), 403, "{path}");
            assert!(!web.text(path, cookie).contains("Lovelace"));
        }
        let headers = web.request(path, &cookie).headers().clone();
        assert!(
            headers["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'none'")
        );
        assert_eq!(headers["referrer-policy"], "no-referrer");
    }
    assert_eq!(web.text("/healthz", ""), "ok\n");
    assert!(!web.text("/metrics", "").contains("Lovelace") && !server.log().contains(token));
    assert!(web.text("/", &cookie).contains("Lovelace"));
}

#[test]
fn the_projector_names_nobody() {
    let (server, web) = serve(&["--ephemeral", "--advertise", "lab.example"]);
    exchange_text(server.addr, "/name Lovelace\n/secret 1\nlow\ny\nc\n");
    let page = web.text("/projector", &web.cookie());
    assert!(
        page.contains(&format!("telnet lab.example {}", server.addr.port()))
            && page.contains("1 of 1 found")
    );
    let update = web.text("/projector/parts", &web.cookie());
    assert!(update.contains("Turns a second") && !(page + &update).contains("Lovelace"));
}

#[tokio::test]
async fn those_who_need_help_come_first_and_the_absent_are_there_too() {
    let (server, web) = serve(&[]);
    let codes = server
        .folder
        .import("Absent\nDone\nPlaying\nStuck\nSwapped\nRecovered\n")
        .unwrap();
    let mut clients = Vec::new();
    for (row, lines) in
        codes[1..]
            .iter()
            .zip(["", "high", "a|b|d", "/secret 1|low", "/secret 1|low|y|c"])
    {
        clients.push(server.connect().await);
        send(
            clients.last_mut().unwrap(),
            &format!("/login {}|{lines}", row["code"]),
        )
        .await;
    }
    crate::student::Program::Right.sit(&mut clients[0]).await;
    let table = |path| -> Vec<String> {
        let summary = |row: &str| {
            format!(
                "{} {}",
                row.split(['<', '>']).nth(7).unwrap(),
                row.split('"').nth(2).unwrap()
            )
        };
        web.text(path, &web.cookie())
            .split("<tr id=\"row-")
            .skip(1)
            .map(summary)
            .collect()
    };
    let order = [
        "Stuck needs-help",
        "Swapped needs-help",
        "Playing playing",
        "Recovered playing",
        "Done done",
        "Absent absent",
    ];
    assert_eq!(table("/"), order);
    assert_eq!(table("/?search=SWAP"), ["Swapped needs-help"]);
}

#[tokio::test]
async fn the_metrics_count_what_happened() {
    let (server, web) = serve(&["--max-connections", "1"]);
    let mut client = server.connect().await;
    send(&mut client, "high|c|y|/secret 1|low|/undo|high|/auto").await;
    exchange_text(server.addr, "");
    let names = [
        "connections",
        "turns_total",
        "rounds_total",
        "cheats_total",
        "refusals_total{reason=\"max-connections\"}",
    ];
    assert_eq!(
        names.map(|name| web.metric(&format!("guessd_{name}"))),
        [1, 9, 2, 1, 1]
    );
}

#[test]
#[ignore = "needs promtool"]
fn promtool_accepts_the_metrics() {
    let (server, web) = serve(&[]);
    let mut promtool = server.folder.program("promtool", &["check", "metrics"]);
    assert_eq!(
        run(&mut promtool, web.text("/metrics", "")),
        Ok(String::new())
    );
}

#[test]
fn a_student_who_contradicts_themselves_in_a_duel_is_not_accused() {
    let (server, web) = serve(&[]);
    let code = &server.folder.import("Ada\n").unwrap()[0]["code"];
    let login = format!("/login {code}\n/play duel\nlow\n");
    let _holder = crate::tables::Seated::after(server.addr, &login, "is kept");
    let _seeker = crate::tables::Seated::after(server.addr, "/play duel\n100\n", "result: won");
    eventually(|| web.text("/", &web.cookie()).contains("+ 2 not stored"));
    assert!(web.text("/", &web.cookie()).contains("None so far"));
}

#[test]
fn a_removed_player_leaves_the_list_of_cheats() {
    let (server, web) = serve(&[]);
    let lines = "/name Rudeword\n/play duel\nlow\n";
    let _holder = crate::tables::Seated::after(server.addr, lines, "is kept");
    let _seeker = crate::tables::Seated::after(server.addr, "/play duel\n100\n", "result: won");
    let cheats = || {
        let parts = web.text("/parts", &web.cookie());
        serde_json::from_str::<serde_json::Value>(&parts).unwrap()["cheats"].to_string()
    };
    eventually(|| cheats().contains("Rudeword"));
    let removal = server.folder.run(&["roster", "remove", "Rudeword"], "");
    removal.unwrap();
    assert!(!cheats().contains("Rudeword"));
}

#[test]
fn rounds_that_end_in_one_millisecond_are_told_apart() {
    let (server, web) = serve(&["--max", "1"]);
    exchange_text(
        server.addr,
        &format!("/name Ann\n{}", "high\nyes\n".repeat(3)),
    );
    let database = server.folder.database();
    database.execute("UPDATE rounds SET ended = 1", []).unwrap();

    let page = web.text("/?player=1", &web.cookie());
    let after_ids = page.split("<details id=\"round-").skip(1);
    let ids: std::collections::HashSet<_> = after_ids.map(|rest| rest.split('"').next()).collect();
    assert_eq!(ids.len(), 3);
}
