//! Guesses at a password are bounded, and cannot lock its author out.

use axum::http::Request;
use futures_util::future::join_all;

use crate::app::{App, Reply};
use crate::authors::{ANN, app_with_gem};
use crate::mail::{CONFIG, IMP, message};
use crate::process::{admin_arguments, output_with_input};
use crate::proof::{URL_ENCODED, basic};
use crate::support::assert_contains;

const GUESSES_PER_SENDER: usize = 20;
const WRONG: &str = "That is not the password of Ann";
const THROTTLED: &str = "too many wrong passwords";

/// Signs in as Ann, through a proxy on loopback.
async fn sign_in_from(app: &App, address: &str, password: &str) -> Reply {
    let request = Request::post("/account/sign-in")
        .header("x-forwarded-for", address)
        .header("content-type", URL_ENCODED);
    app.send(request, format!("name=Ann&password={password}"))
        .await
}

async fn use_up_guesses_from(app: &App, address: &str) {
    for _ in 0..GUESSES_PER_SENDER {
        sign_in_from(app, address, "guess").await.says(401, WRONG);
    }
    sign_in_from(app, address, "hunter2")
        .await
        .says(429, THROTTLED);
}

/// Ann's Imp, with a wrong password that differs for each number.
fn imp_with_guess(number: usize) -> String {
    IMP.replace("hunter2", &format!("guess {number}"))
}

/// Anybody can send this, since nothing proves the address that a mail comes from.
async fn mail_from_anns_address(app: &App, body: &str) {
    app.mail(message("ann@example.org", "", body)).await;
}

#[tokio::test]
async fn after_too_many_guesses_even_the_right_password_is_refused() {
    let app = app_with_gem().await;

    for guess in 0..GUESSES_PER_SENDER {
        app.sign_in("Ann Lee", &guess.to_string())
            .await
            .says(401, WRONG);
    }

    app.sign_in("Ann Lee", "ann's secret")
        .await
        .says(429, THROTTLED);
    app.submit("nano", ANN).await.says(429, THROTTLED);
}

#[tokio::test]
async fn many_right_passwords_at_once_do_not_count_as_guesses() {
    let app = app_with_gem().await;
    let ann = basic("Ann Lee", "ann's secret");

    let requests = (0..GUESSES_PER_SENDER + 4).map(|_| app.get_as(Some(&ann), "/api/account"));
    let replies = join_all(requests).await;

    for reply in replies {
        reply.says(200, "Ann Lee");
    }
}

/// The checks share one attack, because its hundred guesses cost a password hash each.
#[tokio::test]
async fn many_guessers_are_bounded_and_lock_nobody_out() {
    let app = App::new(CONFIG).await;
    app.enter("nano", IMP).await;

    for guesser in 1..=5 {
        use_up_guesses_from(&app, &format!("192.0.2.{guesser}")).await;
    }

    assert_a_new_sender_has_one_try(&app).await;
    assert_ann_still_gets_in(&app).await;
    assert_a_reset_forgives_the_guesses(&app).await;
    assert!(!app.has_stored("192.0.2"));
    assert!(!app.has_stored("127.0.0"));
}

async fn assert_a_new_sender_has_one_try(app: &App) {
    // These two are in one /48, and so count as one sender.
    sign_in_from(app, "2001:db8:0:1::1", "guess")
        .await
        .says(401, WRONG);
    sign_in_from(app, "2001:db8:0:2::1", "hunter2")
        .await
        .says(429, THROTTLED);

    sign_in_from(app, "192.0.2.99", "hunter2")
        .await
        .redirects_to("/account");
}

/// She has used her password from loopback before, so there she may even mistype it.
async fn assert_ann_still_gets_in(app: &App) {
    app.sign_in("Ann", "slip").await.says(401, WRONG);
    app.sign_in("Ann", "hunter2").await.redirects_to("/account");
    app.answer(IMP).await.says("Imp enters");
}

async fn assert_a_reset_forgives_the_guesses(app: &App) {
    output_with_input(&admin_arguments("reset Ann", app.data.path()), "fresh\n");
    sign_in_from(app, "192.0.2.1", "fresh")
        .await
        .redirects_to("/account");
}

#[tokio::test]
async fn guesses_by_mail_are_bounded_and_lock_nobody_out() {
    let app = App::new(CONFIG).await;
    app.answer(IMP).await;
    let nineteen_wrong: String = (0..19).map(imp_with_guess).collect();
    let the_last_is_right = format!("{nineteen_wrong}{IMP}");

    for stranger in 0..100 {
        let address = format!("{stranger}@example.com");
        app.mail(message(&address, "", &the_last_is_right)).await;
    }

    // Each message was one guess.
    for answer in app.sent().await {
        assert_contains(&answer.text, "so this one was not tried");
    }
    // A new address has no guess left.
    app.mail(message("new@example.com", "", IMP)).await;
    app.sent().await[0].says("too many wrong passwords by mail");
    assert_eq!(app.names("nano").await, ["Imp"]);
    // Ann still gets in, from her own address and on the site.
    app.answer(IMP).await.says("Imp enters");
    app.sign_in("Ann", "hunter2").await.redirects_to("/account");
}

/// Ann has claimed her name, and a forger has used up the three mails an hour that her address is allowed.
/// Also gives the path of the link at the foot of the answers, which only Ann receives.
async fn app_after_forged_junk() -> (App, String) {
    let limits = "[limits]\nmails_per_hour = 3\nsubmissions_per_hour = 3\n";
    let app = App::new(&format!("{limits}{CONFIG}")).await;
    app.enter("nano", IMP).await;
    for _ in 0..5 {
        mail_from_anns_address(&app, ";redcode-tiny\njmp 0").await;
    }
    let answers = app.sent().await;
    assert_eq!(answers.len(), 3);
    (app, answers[0].notices().to_owned())
}

#[tokio::test]
async fn forged_junk_does_not_silence_an_author_who_gives_their_password() {
    let (app, _) = app_after_forged_junk().await;

    let to_a_sound_warrior = app.answer(IMP).await;
    let to_a_faulty_warrior = app.answer(&IMP.replace("0, 1", "0, far")).await;

    to_a_sound_warrior.says("Imp enters");
    to_a_faulty_warrior.says("`far` is not defined");
}

#[tokio::test]
async fn forged_guesses_do_not_silence_an_author_who_quotes_their_link() {
    let (app, link_path) = app_after_forged_junk().await;
    app.answer(IMP).await.says("Imp enters");
    for number in 0..100 {
        mail_from_anns_address(&app, &imp_with_guess(number)).await;
    }

    mail_from_anns_address(&app, IMP).await;
    let without_link = app.sent().await;
    let tiny_imp = IMP.replace("nano", "tiny");
    let with_link = app
        .answer(&format!("https://hill.example{link_path}\n{tiny_imp}"))
        .await;

    assert!(without_link.is_empty(), "{without_link:?}");
    with_link.says("Imp enters");
}
