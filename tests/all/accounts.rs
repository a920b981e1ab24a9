//! Sessions, API tokens and changes of password.

use axum::http::Method;
use serde_json::json;

use crate::app::{App, Reply};
use crate::authors::{ann_session, app_with_gem, gem_id};
use crate::proof::{Proof, basic};
use crate::support::assert_contains;

async fn change_password_by_api(app: &App, proof: &Proof, old: &str, new: &str) -> Reply {
    let change = json!({"old": old, "new": new});
    app.send_json_as(Some(proof), Method::PUT, "/api/account/password", change)
        .await
}

#[tokio::test]
async fn the_session_cookie_is_kept_from_scripts_and_other_sites() {
    let app = app_with_gem().await;

    let signed_in = app.sign_in("ann lee", "ann's secret").await;

    assert_contains(signed_in.header("set-cookie"), "HttpOnly");
    assert_contains(signed_in.header("set-cookie"), "SameSite=Lax");
}

#[tokio::test]
async fn no_password_and_no_secret_of_a_session_is_stored() {
    let app = app_with_gem().await;

    let (_, cookie) = ann_session(&app).await;

    let session_secret = cookie.strip_prefix("corehill=").unwrap();
    assert!(!app.has_stored(session_secret));
    assert!(!app.has_stored("s secret"));
}

#[tokio::test]
async fn signing_out_ends_the_session() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;

    let signed_out = app.post_form_as(Some(&ann), "/account/sign-out", "").await;

    signed_out.redirects_to("/account");
    app.get_as(Some(&ann), "/account")
        .await
        .says(200, "Sign in");
}

#[tokio::test]
async fn a_token_works_until_it_is_revoked() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let token = app.new_api_token(&ann).await;
    let other_token = app.new_api_token(&ann).await;
    app.get_as(Some(&token.proof), "/api/account")
        .await
        .says(200, "Ann Lee");

    let revoke = format!("/account/tokens/{}/revoke", token.id);
    let revoked = app.post_form_as(Some(&ann), &revoke, "").await;

    revoked.redirects_to("/account");
    app.get_as(Some(&token.proof), "/api/account")
        .await
        .says(401, "revoked");
    app.get_as(Some(&other_token.proof), "/api/account")
        .await
        .says(200, "Ann Lee");
}

#[tokio::test]
async fn a_token_cannot_make_another() {
    let app = app_with_gem().await;
    let token = app.new_api_token(&ann_session(&app).await).await;

    let label = json!({"label": "more"});
    let refusal = app
        .send_json_as(
            Some(&token.proof),
            Method::POST,
            "/api/account/tokens",
            label,
        )
        .await;

    refusal.says(403, "A token cannot make another");
}

#[tokio::test]
async fn a_change_of_password_needs_the_old_one() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let token = app.new_api_token(&ann).await;

    let by_form = app
        .post_form_as(Some(&ann), "/account/password", "old=wrong&new=fresh")
        .await;
    let by_api = change_password_by_api(&app, &token.proof, "wrong", "fresh").await;

    by_form.says(401, "Your password is unchanged");
    by_api.says(401, "That is not the password of Ann Lee");
}

#[tokio::test]
async fn a_change_of_password_ends_every_older_proof() {
    let app = app_with_gem().await;
    let session = ann_session(&app).await;
    let token = app.new_api_token(&session).await;

    let changed = change_password_by_api(&app, &token.proof, "ann's secret", "fresh").await;

    assert_eq!(changed.status, 204, "{changed:?}");
    assert_eq!(changed.text, "");
    for (proof, status, text) in [
        (session, 401, "Sign in first"),
        (token.proof, 401, "has been revoked"),
        (basic("Ann Lee", "ann's secret"), 401, "not the password"),
        (basic("Ann Lee", "fresh"), 200, "Ann Lee"),
    ] {
        app.get_as(Some(&proof), "/api/account")
            .await
            .says(status, text);
    }
}

#[tokio::test]
async fn a_browser_may_not_keep_what_is_shown_only_to_an_author() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let id = gem_id(&app).await;

    for (path, cache_control) in [
        (format!("/warriors/{id}"), "private, no-store"),
        (format!("/api/warriors/{id}"), "private, no-store"),
        ("/account".to_owned(), "private, no-store"),
        ("/hills/nano".to_owned(), "private, no-cache"),
    ] {
        let reply = app.get_as(Some(&ann), &path).await;
        assert_eq!(reply.header("cache-control"), cache_control, "{path}");
    }
}
