//! No one sender, and no slip at a start, empties a hill.

use axum::http::Request;
use corehill::config::Config;
use corehill::service::Service;
use serde_json::Value;

use crate::app::{App, text};
use crate::mail::message;
use crate::process::{Server, corehill};

const HILL: &str = "[mail]\nsecret = 'mail-secret'\n[hills.nano]\nslots = 8\n";
const STRONG: &str = ";name Strong\njmp 0";

impl App {
    async fn enter_from(&self, address: &str, source: &str) -> Value {
        let request =
            Request::post("/api/hills/nano/challenges").header("x-forwarded-for", address);
        let accepted = self.send(request, source.to_owned()).await;
        self.judge().await;
        self.get(accepted.says(202, "").header("location"))
            .await
            .json()
    }

    /// A hill full of one player's weak warriors.
    async fn full(config: &str) -> Self {
        let app = App::new(config).await;
        for _ in 0..8 {
            app.enter_from("192.0.2.1", ";name Weak\n;author Ann\n;password a\ndat 0")
                .await;
        }
        app
    }

    async fn count(&self, name: &str) -> usize {
        self.names("nano")
            .await
            .iter()
            .filter(|member| *member == name)
            .count()
    }

    async fn let_a_day_pass(&self) {
        let database = format!("sqlite:{}/corehill.sqlite", self.data.path().display());
        let pool = sqlx::SqlitePool::connect(&database).await.unwrap();
        sqlx::query("UPDATE recent_entries SET judged_at = judged_at - 86401")
            .execute(&pool)
            .await
            .unwrap();
        pool.close().await;
    }
}

#[tokio::test]
async fn one_sender_costs_others_a_quarter_of_the_slots_a_day() {
    let app = App::full(HILL).await;
    for number in 0..2 {
        assert_eq!(
            app.enter_from("192.0.2.66", &format!(";author {number}\n{STRONG}"))
                .await["test"],
            false
        );
    }
    let app = app.restart(HILL).await;
    let before = app.get("/api/hills/nano").await.json();
    let held = app.enter_from("192.0.2.66", STRONG).await;
    assert_eq!(held["test"], true);
    assert!(
        text(&held["summary"]).starts_with("One sender may push off 2 of other people's warriors"),
        "{held}"
    );
    app.get(&format!("/challenges/{}", text(&held["id"])))
        .await
        .says(200, "answered as a test");
    assert_eq!(app.get("/api/hills/nano").await.json(), before);

    assert_eq!(app.enter_from("192.0.2.66", "dat 0").await["test"], false);
    assert_eq!(app.enter_from("192.0.2.67", STRONG).await["test"], false);
    app.let_a_day_pass().await;
    assert_eq!(app.enter_from("192.0.2.66", STRONG).await["test"], false);
    assert_eq!(app.count("Weak").await, 4);
    assert!(!app.has_stored("192.0.2"));
}

#[tokio::test]
async fn one_s_own_warriors_cost_nothing() {
    for (address, source) in [
        ("192.0.2.1", STRONG.to_owned()),
        ("192.0.2.2", format!(";author Ann\n;password a\n{STRONG}")),
    ] {
        let app = App::full(HILL).await;
        for _ in 0..8 {
            app.enter_from(address, &source).await;
        }
        assert_eq!(app.count("Strong").await, 8);
    }
}

#[tokio::test]
async fn starters_cost_nothing() {
    let app = App::new("[hills.nano]\nslots = 4\nmax_age = 4\nstarters = true").await;
    app.judge().await;
    for _ in 0..6 {
        assert_eq!(
            app.enter(
                "nano",
                include_str!("../../warriors/nano/evolved-mayfly.red")
            )
            .await["test"],
            false
        );
    }
    assert!(app.count("Mayfly").await > 1);
}

#[tokio::test]
async fn ageing_others_off_counts() {
    let app = App::full(&format!("{HILL}max_age = 8")).await;
    for _ in 0..8 {
        app.enter_from(
            "192.0.2.66",
            &format!(";author Eve\n;password e\n;kill Strong\n{STRONG}"),
        )
        .await;
    }
    assert_eq!(app.count("Weak").await, 6);
}

#[tokio::test]
async fn all_unconfirmed_addresses_are_one_sender() {
    let app = App::full(HILL).await;
    for number in 0..5 {
        app.mail(message(
            &format!("{number}@example.org"),
            "",
            &format!(";redcode-nano\n{STRONG}"),
        ))
        .await;
    }
    let sent = app.sent().await;
    assert_eq!(
        sent.iter()
            .filter(|sent| sent.text.contains("answered as a test"))
            .count(),
        3
    );
    let held = app.answer(&format!(";redcode-nano\n{STRONG}")).await;
    assert!(
        held.text.contains("Confirm yours by the link"),
        "{}",
        held.text
    );
    app.send(Request::post(format!("{}/start", held.notices())), ())
        .await;
    app.answer(&format!(";redcode-nano\n{STRONG}")).await;
    assert_eq!(app.count("Strong").await, 3);
}

#[tokio::test]
async fn the_keeper_sets_the_share() {
    for (percent, entered) in [(50, 4), (100, 8)] {
        let app = App::full(&format!("[limits]\npush_off_percent = {percent}\n{HILL}")).await;
        for _ in 0..8 {
            app.enter_from("192.0.2.66", STRONG).await;
        }
        assert_eq!(app.count("Strong").await, entered);
    }
}

#[tokio::test]
async fn a_start_that_would_push_members_off_is_refused_until_it_is_confirmed() {
    const UNLIMITED: &str = "[hills.nano]\nunlimited = true\nrounds = 2";
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), UNLIMITED);
    for _ in 0..6 {
        server.verdict(&server.submit("nano", "jmp 0"));
    }
    drop(server);
    let data = folder.path().join("data");
    let open = async |limit: &str, may_push_off: &[&str]| {
        let mut config =
            Config::parse(&format!("[hills.tiny]\n[hills.nano]\nrounds = 2\n{limit}")).unwrap();
        config.may_push_off = may_push_off.iter().map(|&key| key.to_owned()).collect();
        Service::open(&data, &config)
            .await
            .map(drop)
            .map_err(|error| format!("{error:#}"))
    };
    let refusal = open("slots = 4", &["tiny"]).await.unwrap_err();
    assert!(
        refusal.contains("would push off 2 of its 6 members"),
        "{refusal}"
    );
    assert!(refusal.contains("--allow-push-off nano"), "{refusal}");
    assert!(
        open("max_age = 3", &[])
            .await
            .unwrap_err()
            .contains("would retire 3 of its 6")
    );
    assert!(
        corehill(&format!("admin pause tiny --data {}", data.display()), "")
            .2
            .contains("there is no hill `tiny`")
    );
    open("slots = 6", &[]).await.unwrap();

    drop(Server::start_with(
        folder.path(),
        "[hills.nano]\nrounds = 2\nslots = 4",
        "--allow-push-off nano",
    ));
    open("slots = 4", &[]).await.unwrap();
}

#[test]
fn an_unlimited_hill_is_not_served_without_its_config() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "[hills.nano]\nunlimited = true");
    for _ in 0..51 {
        server.verdict(&server.submit("nano", "dat 0"));
    }
    drop(server);
    let (status, _, errors) = corehill(
        &format!(
            "serve --listen 127.0.0.1:0 --data {}/data",
            folder.path().display()
        ),
        "",
    );
    assert_eq!(status, 1);
    assert!(errors.contains("Is --config missing?"), "{errors}");
}

#[tokio::test]
async fn a_start_counts_the_challengers_that_wait() {
    let app = App::new("[hills.nano]\nunlimited = true").await;
    app.enter("nano", "jmp 0").await;
    app.submit("nano", "jmp 0").await;
    let data = app.stop().await;
    let refusal = Service::open(
        data.path(),
        &Config::parse("[hills.nano]\nslots = 1").unwrap(),
    )
    .await
    .err()
    .unwrap();
    assert!(
        format!("{refusal:#}").contains("too few for its 1 members and the 1 challengers"),
        "{refusal:#}"
    );
}
