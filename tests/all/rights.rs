//! An author's rights end when the keeper takes them away, even for a request that is under way.

use std::net::IpAddr;

use axum::http::Method;
use corehill::service::{Error, Sender, Submission, Viewer};
use corehill_core::redcode::{Password, Source};
use serde_json::json;
use uuid::Uuid;

use crate::app::App;
use crate::authors::{app_with_gem, gem_id};
use crate::process::{admin_arguments, output_with_input};
use crate::proof::{Proof, basic};

fn loopback() -> Sender {
    Sender::from(IpAddr::from([127, 0, 0, 1]))
}

/// Ann as requests know her once they have checked her proof.
struct ProvenAnn {
    /// By her password, by a session and by an API token.
    viewers: [Viewer; 3],
    token_id: Uuid,
}

async fn prove_ann(app: &App) -> ProvenAnn {
    let accounts = &app.service.accounts;
    let password = Password::new("ann's secret").unwrap();
    let by_password = accounts
        .viewer_by_password("Ann Lee", &password, &loopback())
        .await
        .unwrap();

    let session_secret = accounts
        .sign_in("Ann Lee", &password, &loopback())
        .await
        .unwrap();
    let by_session = accounts.viewer_by_secret(&session_secret).await.unwrap();

    let (token, token_secret) = accounts
        .make_token(&by_password, "first", None)
        .await
        .unwrap();
    let by_token = accounts.viewer_by_secret(&token_secret).await.unwrap();

    ProvenAnn {
        viewers: [by_password, by_session, by_token],
        token_id: token.id,
    }
}

#[track_caller]
fn assert_not_allowed<T>(outcome: Result<T, Error>) {
    match outcome {
        Err(Error::Unauthorized(_) | Error::Forbidden(_)) => {}
        Err(error) => panic!("refused for another reason: {error:?}"),
        Ok(_) => panic!("the change was allowed"),
    }
}

async fn assert_changes_nothing(app: &App, ann: &ProvenAnn) {
    let service = &app.service;
    let gem = gem_id(app).await.parse().unwrap();
    for viewer in &ann.viewers {
        assert_not_allowed(service.accounts.make_token(viewer, "late", None).await);
        assert_not_allowed(service.accounts.revoke_token(viewer, ann.token_id).await);
        assert_not_allowed(service.warriors.set_public(viewer, gem, true).await);
        assert_not_allowed(service.warriors.retire(viewer, gem).await);
        let killer = Submission {
            viewer: Some(viewer.clone()),
            ..Submission::of(Source::new(";kill Gem\njmp 0"))
        };
        assert_not_allowed(service.submissions.submit(killer, &loopback()).await);
    }
    app.judge().await;
    assert_eq!(app.names("nano").await, ["Gem"]);
}

#[tokio::test]
async fn a_proof_from_before_a_reset_changes_nothing() {
    let app = app_with_gem().await;
    let ann = prove_ann(&app).await;

    output_with_input(&admin_arguments("reset annlee", app.data.path()), "fresh\n");

    assert_changes_nothing(&app, &ann).await;
}

#[tokio::test]
async fn a_proof_from_before_a_ban_changes_nothing() {
    let app = app_with_gem().await;
    let ann = prove_ann(&app).await;

    output_with_input(&admin_arguments("ban annlee", app.data.path()), "");

    assert_changes_nothing(&app, &ann).await;
}

async fn make_tokens_until_refused(app: &App, proof: &Proof) {
    loop {
        let label = json!({"label": "x"});
        let reply = app
            .send_json_as(Some(proof), Method::POST, "/api/account/tokens", label)
            .await;
        if reply.status == 401 {
            reply.says(401, "not the password");
            return;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_token_made_during_a_reset_outlives_it() {
    let app = app_with_gem().await;
    let old_password = basic("Ann Lee", "ann's secret");
    let arguments = admin_arguments("reset annlee", app.data.path());

    let reset = tokio::task::spawn_blocking(move || output_with_input(&arguments, "fresh\n"));
    tokio::join!(
        make_tokens_until_refused(&app, &old_password),
        make_tokens_until_refused(&app, &old_password),
    );
    reset.await.unwrap();

    let ann = app.session("Ann Lee", "fresh").await;
    let account = app.get_as(Some(&ann), "/api/account").await.json();
    assert_eq!(account["tokens"], json!([]));
}
