//! Rights end when they are taken away, and no stranger can take them.

use axum::http::{Method, Request};
use corehill::service::{Error, Sender, Submission};
use corehill_core::redcode::{Password, Source};

use crate::app::{App, Reply, text};
use crate::authors::{ANN, NANO};
use crate::mail::{CONFIG, IMP, message};
use crate::process::corehill;

impl App {
    fn admin(&self, chore: &str, input: &str) {
        let (status, _, errors) = corehill(
            &format!("admin {chore} --data {}", self.data.path().display()),
            input,
        );
        assert_eq!(status, 0, "{errors}");
    }

    /// As through a proxy on loopback.
    async fn sign_in_from(&self, address: &str, password: &str) -> Reply {
        let request = Request::post("/account/sign-in").header("x-forwarded-for", address);
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        self.send(request, format!("name=Ann&password={password}"))
            .await
    }
}

#[tokio::test]
async fn a_proof_from_before_a_reset_or_a_ban_changes_nothing() {
    for chore in ["reset annlee", "ban annlee"] {
        let app = App::new(NANO).await;
        let service = &app.service;
        let id = text(&app.enter("nano", ANN).await["warrior"])
            .parse()
            .unwrap();
        let sender = Sender::from(std::net::IpAddr::from([127, 0, 0, 1]));
        let password = Password::new("ann's secret").unwrap();
        let by_password = service
            .accounts
            .viewer_by_password("Ann Lee", &password, &sender)
            .await
            .unwrap();
        let session = service
            .accounts
            .sign_in("Ann Lee", &password, &sender)
            .await
            .unwrap();
        let (token, secret) = service
            .accounts
            .make_token(&by_password, "first", None)
            .await
            .unwrap();
        let viewers = [
            service.accounts.viewer_by_secret(&session).await.unwrap(),
            service.accounts.viewer_by_secret(&secret).await.unwrap(),
            by_password,
        ];

        app.admin(chore, "fresh\n");
        for viewer in viewers {
            let submission = Submission {
                viewer: Some(viewer.clone()),
                ..Submission::of(Source::new(";kill Gem\njmp 0"))
            };
            let outcomes = [
                service
                    .accounts
                    .make_token(&viewer, "late", None)
                    .await
                    .map(drop),
                service.accounts.revoke_token(&viewer, token.id).await,
                service.warriors.set_public(&viewer, id, true).await,
                service.warriors.retire(&viewer, id).await,
                service
                    .submissions
                    .submit(submission, &sender)
                    .await
                    .map(drop),
            ];
            for outcome in outcomes {
                assert!(
                    matches!(outcome, Err(Error::Unauthorized(_) | Error::Forbidden(_))),
                    "{chore}: {outcome:?}"
                );
            }
        }
        app.judge().await;
        assert_eq!(app.names("nano").await, ["Gem"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_token_made_during_a_reset_outlives_it() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    let old = crate::authors::basic("Ann Lee", "ann's secret");
    let make_tokens = async || {
        let make = || {
            app.ask(
                Some(&old),
                Method::POST,
                "/api/account/tokens",
                "application/json",
                r#"{"label":"x"}"#,
            )
        };
        while make().await.status != 401 {}
    };
    let reset = format!("admin reset annlee --data {}", app.data.path().display());
    let reset = tokio::task::spawn_blocking(move || corehill(&reset, "fresh\n").0);
    let (status, (), ()) = tokio::join!(reset, make_tokens(), make_tokens());
    assert_eq!(status.unwrap(), 0);
    let ann = app.session("Ann Lee", "fresh").await;
    assert_eq!(
        app.get_as(Some(&ann), "/api/account").await.json()["tokens"],
        serde_json::json!([])
    );
}

#[tokio::test]
async fn many_guessers_are_bounded_and_lock_nobody_out() {
    let app = App::new(CONFIG).await;
    app.enter("nano", IMP).await;
    for guesser in 1..=5 {
        for _ in 0..20 {
            app.sign_in_from(&format!("192.0.2.{guesser}"), "guess")
                .await
                .says(401, "");
        }
        app.sign_in_from(&format!("192.0.2.{guesser}"), "hunter2")
            .await
            .says(429, "too many wrong passwords");
    }
    // From here on a new sender has one try, and a /48 is one sender.
    app.sign_in_from("2001:db8:0:1::1", "guess")
        .await
        .says(401, "");
    app.sign_in_from("2001:db8:0:2::1", "hunter2")
        .await
        .says(429, "");
    app.sign_in_from("192.0.2.99", "hunter2")
        .await
        .says(303, "");
    app.sign_in("Ann", "slip").await.says(401, "");
    app.sign_in("Ann", "hunter2").await.says(303, "");
    assert!(app.answer(IMP).await.text.contains("Imp enters"));

    app.admin("reset Ann", "fresh\n");
    app.sign_in_from("192.0.2.1", "fresh").await.says(303, "");
    assert!(!app.has_stored("192.0.2"));
    assert!(!app.has_stored("127.0.0"));
}

fn guess(number: usize) -> String {
    IMP.replace("hunter2", &format!("guess {number}"))
}

#[tokio::test]
async fn guesses_by_mail_are_bounded_and_lock_nobody_out() {
    let app = App::new(CONFIG).await;
    app.answer(IMP).await;
    let nineteen_wrong: String = (0..19).map(guess).collect();
    for stranger in 0..100 {
        app.mail(message(
            &format!("{stranger}@example.com"),
            "",
            &format!("{nineteen_wrong}{IMP}"),
        ))
        .await;
    }
    assert!(
        app.sent()
            .await
            .iter()
            .all(|sent| sent.text.contains("so this one was not tried"))
    );
    app.mail(message("new@example.com", "", IMP)).await;
    assert!(
        app.sent().await[0]
            .text
            .contains("too many wrong passwords by mail")
    );
    assert_eq!(app.names("nano").await.len(), 1);

    assert!(app.answer(IMP).await.text.contains("Imp enters"));
    app.sign_in("Ann", "hunter2").await.says(303, "");
}

#[tokio::test]
async fn forging_an_author_s_address_does_not_silence_them() {
    let limits = "[limits]\nmails_per_hour = 3\nsubmissions_per_hour = 3\n";
    let app = App::new(&format!("{limits}{CONFIG}")).await;
    app.enter("nano", IMP).await;
    let forge = async |body: &str| app.mail(message("ann@example.org", "", body)).await;
    for _ in 0..5 {
        forge(";redcode-tiny\njmp 0").await;
    }
    let junk = app.sent().await;
    assert_eq!(junk.len(), 3);
    assert!(app.answer(IMP).await.text.contains("Imp enters"));
    assert!(
        app.answer(&IMP.replace("0, 1", "0, far"))
            .await
            .text
            .contains("`far` is not defined")
    );

    for number in 0..100 {
        forge(&guess(number)).await;
    }
    forge(IMP).await;
    assert!(app.sent().await.is_empty());
    let with_link = format!(
        "https://hill.example{}\n{}",
        junk[0].notices(),
        IMP.replace("nano", "tiny")
    );
    assert!(app.answer(&with_link).await.text.contains("Imp enters"));
}

#[tokio::test]
async fn a_waiting_test_is_listed_only_for_its_author_and_the_keeper() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    let test = app
        .submit(
            "nano",
            &format!(";redcode test\n{}", ANN.replace("Gem", "Draft")),
        )
        .await
        .json();
    let ann = app.session("Ann Lee", "ann's secret").await;
    for path in ["/queue", "/api/queue"] {
        assert!(!app.get(path).await.says(200, "").text.contains("Draft"));
        app.get_as(Some(&ann), path).await.says(200, "Draft");
    }
    let listed = corehill(
        &format!("admin queue --data {}", app.data.path().display()),
        "",
    )
    .1;
    assert!(
        listed.contains(&format!("/challenges/{}", text(&test["id"]))),
        "{listed}"
    );
}
