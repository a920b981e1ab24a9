//! Forms that are sent twice, late or wrong.

use axum::http::Request;

use crate::app::{App, Reply, items, multipart};
use crate::authors::{ANN, NANO, ann_session, app_with_gem};
use crate::proof::{Proof, bearer, cookie, cookies_set_by};

const DRAFT: (&str, &[u8]) = ("source", b"jmp 0 ; my draft");
const DRAFT_IN_THE_FORM: &str = "jmp 0 ; my draft</textarea>";
/// The hidden field of a form that was opened while Ann was signed in.
const OPENED_AS_ANN: (&str, &[u8]) = ("signed_in_as", b"Ann Lee");

/// The text of a page from the first `start` up to the next `end`.
#[track_caller]
fn text_between<'a>(page: &'a Reply, start: &str, end: &str) -> &'a str {
    let Some((_, rest)) = page.text.split_once(start) else {
        panic!("no {start} in {page:?}");
    };
    rest.split(end).next().unwrap()
}

#[track_caller]
fn hidden_field<'a>(page: &'a Reply, name: &str) -> &'a str {
    text_between(page, &format!(r#"name="{name}" value=""#), "\"")
}

/// Sends the form of the page `/submit`.
async fn form_as(app: &App, proof: &Proof, fields: &[(&str, &[u8])]) -> Reply {
    let (content_type, body) = multipart(fields);
    let (header, value) = proof;
    let request = Request::post("/submit")
        .header("content-type", content_type)
        .header(*header, value);
    app.send(request, body).await
}

/// The cookie of a session that Ann has signed out of.
async fn ended_session(app: &App) -> Proof {
    let ann = ann_session(app).await;
    app.post_form_as(Some(&ann), "/account/sign-out", "").await;
    ann
}

async fn assert_nothing_is_queued(app: &App) {
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn the_form_remembers_who_was_signed_in() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;

    let page = app.get_as(Some(&ann), "/submit").await;

    assert_eq!(hidden_field(&page, "signed_in_as"), "Ann Lee");
}

#[tokio::test]
async fn a_form_whose_cookie_is_gone_enters_nothing_and_keeps_the_name_and_the_text() {
    let app = app_with_gem().await;

    let refusal = app.form(&[DRAFT, OPENED_AS_ANN]).await;

    refusal.says(401, "You were signed out");
    refusal.says(401, r#"name="author" value="Ann Lee""#);
    refusal.says(401, DRAFT_IN_THE_FORM);
    assert_nothing_is_queued(&app).await;
}

#[tokio::test]
async fn an_ended_session_enters_nothing_and_keeps_the_text() {
    let app = app_with_gem().await;
    let ended = ended_session(&app).await;

    let by_form = form_as(&app, &ended, &[DRAFT]).await;
    let by_api = app.submit_with_proof(&ended, "nano", "jmp 0").await;

    by_form.says(401, "You were signed out");
    by_form.says(401, DRAFT_IN_THE_FORM);
    by_api.says(401, "You were signed out");
    assert_nothing_is_queued(&app).await;
}

#[tokio::test]
async fn an_ended_session_may_still_check_a_warrior() {
    let app = app_with_gem().await;
    let ended = ended_session(&app).await;

    let checked = form_as(&app, &ended, &[DRAFT, OPENED_AS_ANN, ("intent", b"check")]).await;

    checked.says(200, "assembles");
    assert_nothing_is_queued(&app).await;
}

#[tokio::test]
async fn a_form_that_was_opened_while_signed_out_ignores_an_old_cookie() {
    let app = app_with_gem().await;
    let ended = ended_session(&app).await;

    let sent = form_as(&app, &ended, &[DRAFT, ("signed_in_as", b"")]).await;

    sent.redirects_to("/challenges/");
}

/// Sends Bob's warrior from a page with the form, and gives the path of its challenge.
async fn submit_from_page(app: &App, page: &Reply, source: &str) -> String {
    let sent = app
        .form(&[
            ("form_id", hidden_field(page, "form_id").as_bytes()),
            ("source", source.as_bytes()),
            ("author", b"Bob"),
            ("password", b"b"),
        ])
        .await;
    sent.redirects_to("/challenges/");
    sent.header("location").to_owned()
}

#[tokio::test]
async fn a_form_that_is_sent_again_enters_once() {
    let app = App::new(NANO).await;
    let page = app.get("/submit").await;

    let (first, at_the_same_time) = tokio::join!(
        submit_from_page(&app, &page, "jmp 0"),
        submit_from_page(&app, &page, "jmp 0"),
    );
    app.judge().await;
    let after_the_verdict = submit_from_page(&app, &page, "jmp 0").await;
    app.judge().await;

    assert_eq!(at_the_same_time, first);
    assert_eq!(after_the_verdict, first);
    assert_eq!(app.names("nano").await.len(), 1);
}

#[tokio::test]
async fn a_form_that_is_edited_and_sent_again_enters_again() {
    let app = App::new(NANO).await;
    let page = app.get("/submit").await;

    let first = submit_from_page(&app, &page, "jmp 0").await;
    let edited = submit_from_page(&app, &page, "jmp 0, 1").await;
    app.judge().await;

    assert_ne!(edited, first);
    assert_eq!(app.names("nano").await.len(), 2);
}

/// Opens the account page, and fills in its form for a new token.
async fn token_form(app: &App, session: &Proof) -> String {
    let page = app.get_as(Some(session), "/account").await;
    format!("label=script&form_id={}", hidden_field(&page, "form_id"))
}

#[tokio::test]
async fn a_token_form_that_is_sent_twice_makes_one_token() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let form = token_form(&app, &ann).await;

    let first = app.post_form_as(Some(&ann), "/account/tokens", &form).await;
    let second = app.post_form_as(Some(&ann), "/account/tokens", &form).await;

    first.redirects_to("/account");
    second.redirects_to("/account");
    assert_eq!(cookies_set_by(&second), cookies_set_by(&first));
    let account = app.get_as(Some(&ann), "/api/account").await.json();
    assert_eq!(items(&account["tokens"]).len(), 1);
}

#[tokio::test]
async fn the_secret_of_a_new_token_is_shown_once_and_not_stored() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let form = token_form(&app, &ann).await;

    let made = app.post_form_as(Some(&ann), "/account/tokens", &form).await;
    let (_, session_cookie) = &ann;
    let browser = cookie(&format!("{session_cookie}; {}", cookies_set_by(&made)));
    let page = app.get_as(Some(&browser), "/account").await;

    let secret = text_between(&page, "<code>", "<");
    app.get_as(Some(&bearer(secret)), "/api/account")
        .await
        .says(200, "Ann Lee");
    assert_eq!(
        cookies_set_by(&page),
        "corehill-news=",
        "the page empties the cookie that brought the secret"
    );
    assert!(!app.has_stored(secret));
}

#[tokio::test]
async fn revoking_a_token_twice_is_no_error() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let token = app.new_api_token(&ann).await;
    let revoke = format!("/account/tokens/{}/revoke", token.id);

    let first = app.post_form_as(Some(&ann), &revoke, "").await;
    let second = app.post_form_as(Some(&ann), &revoke, "").await;

    first.redirects_to("/account");
    second.redirects_to("/account");
}

#[tokio::test]
async fn a_change_of_password_that_is_sent_twice_says_both_times_that_it_is_changed() {
    let app = app_with_gem().await;
    let old_session = ann_session(&app).await;
    let form = "name=Ann+Lee&old=ann%27s+secret&new=fresh";

    for _ in 0..2 {
        let changed = app
            .post_form_as(Some(&old_session), "/account/password", form)
            .await;

        changed.redirects_to("/account");
        let browser = cookie(&cookies_set_by(&changed));
        app.get_as(Some(&browser), "/account")
            .await
            .says(200, "Your password is changed");
    }
    app.get_as(Some(&old_session), "/api/account")
        .await
        .says(401, "Sign in first");
}

/// Enters a warrior of Ann's that draws two warnings. One of them quotes `secretlabel` from the source.
async fn enter_with_warnings(app: &App) -> Reply {
    let source = format!(";kill Nothing\n{ANN}\nsecretlabel");
    let sent = app.form(&[("source", source.as_bytes())]).await;
    app.judge().await;
    sent
}

#[tokio::test]
async fn warnings_reach_the_browser_that_sent_the_form_and_the_author() {
    let app = app_with_gem().await;

    let sent = enter_with_warnings(&app).await;

    let browser = cookie(&cookies_set_by(&sent));
    let ann = ann_session(&app).await;
    for reader in [browser, ann] {
        let page = app.get_as(Some(&reader), sent.header("location")).await;
        page.says(200, "`;kill Nothing` matches none");
        page.says(200, "secretlabel");
    }
}

#[tokio::test]
async fn warnings_reach_no_stranger() {
    let app = app_with_gem().await;

    let sent = enter_with_warnings(&app).await;

    let guessed_receipt = cookie("corehill-receipt=guess");
    for stranger in [None, Some(&guessed_receipt)] {
        let page = app.get_as(stranger, sent.header("location")).await;
        page.says(200, "enters").does_not_say("secretlabel");
    }
}

#[tokio::test]
async fn the_public_field_means_what_it_says() {
    let app = App::new(NANO).await;

    for (value, is_public) in [
        ("false", false),
        ("0", false),
        ("off", false),
        ("on", true),
        ("true", true),
    ] {
        let sent = app.form(&[DRAFT, ("public", value.as_bytes())]).await;

        let path = format!("/api{}", sent.header("location"));
        let challenge = app.get(&path).await.json();
        let warrior = app.warrior_of(&challenge).await;
        assert_eq!(warrior["is_public"], is_public, "public={value}");
    }
}

#[tokio::test]
async fn a_mistyped_field_is_named_and_enters_nothing_and_keeps_the_text() {
    let app = App::new(NANO).await;

    for (name, value) in [
        ("intent", "chek"),
        ("intent", ""),
        ("public", "maybe"),
        ("test", "ture"),
        ("tset", "on"),
    ] {
        let refusal = app.form(&[(name, value.as_bytes()), DRAFT]).await;

        refusal.says(422, &format!("the field `{name}`"));
        refusal.says(422, DRAFT_IN_THE_FORM);
    }
    assert_nothing_is_queued(&app).await;
}
