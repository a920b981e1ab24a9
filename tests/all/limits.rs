//! What one sender can and cannot do to the others.

use std::io::{Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::http::Request;
use corehill::service::{Sender, SharedLimit};

use crate::app::{App, Reply, SMALL, text};
use crate::process::{Server, agent, server_log};
use crate::support::{assert_contains, assert_lacks};

const PROXY: &str = "127.0.0.9";
const TRUST_THE_PROXY: &str = "trusted_proxies = ['127.0.0.9']";

/// Each sender may submit once. `proxies` is the config's line about them.
async fn app_with_one_submission_each(proxies: &str) -> App {
    App::new(&format!(
        "{proxies}\n[limits]\nsubmissions_per_hour = 1\n{SMALL}"
    ))
    .await
}

/// Submits over a connection from `peer`, with `forwarded_for` in the header that proxies add.
async fn submit_from(app: &App, peer: &str, forwarded_for: &str) -> Reply {
    let peer = SocketAddr::new(peer.parse().unwrap(), 1);
    let request = Request::post("/api/hills/small/challenges")
        .extension(ConnectInfo(peer))
        .header("x-forwarded-for", forwarded_for);
    app.send(request, "jmp 0").await
}

#[track_caller]
fn assert_queued(reply: Reply) {
    reply.says(202, r#""state":"queued""#);
}

#[track_caller]
fn assert_over_the_limit(reply: Reply) {
    reply.says(429, "The limit is 1 submissions an hour");
}

#[tokio::test]
async fn an_address_forwarded_by_an_untrusted_peer_is_ignored() {
    let app = app_with_one_submission_each(TRUST_THE_PROXY).await;

    assert_queued(submit_from(&app, "127.0.0.2", "192.0.2.1").await);
    assert_over_the_limit(submit_from(&app, "127.0.0.2", "192.0.2.2").await);
    // Nothing was counted against the addresses that the peer gave.
    assert_queued(submit_from(&app, PROXY, "192.0.2.1").await);
    assert_queued(submit_from(&app, PROXY, "192.0.2.2").await);
}

#[tokio::test]
async fn only_the_address_that_the_trusted_proxy_added_counts() {
    let app = app_with_one_submission_each(TRUST_THE_PROXY).await;

    assert_queued(submit_from(&app, PROXY, "192.0.2.2").await);
    assert_over_the_limit(submit_from(&app, PROXY, "192.0.2.3, 192.0.2.2").await);
}

#[tokio::test]
async fn an_ipv6_network_is_one_sender() {
    let app = app_with_one_submission_each(TRUST_THE_PROXY).await;

    assert_queued(submit_from(&app, PROXY, "2001:db8::1").await);
    assert_over_the_limit(submit_from(&app, PROXY, "2001:db8::2").await);
}

#[tokio::test]
async fn a_proxy_on_loopback_is_trusted_by_default() {
    let app = app_with_one_submission_each("").await;

    assert_queued(submit_from(&app, "127.0.0.1", "192.0.2.1").await);
    assert_queued(submit_from(&app, "127.0.0.1", "192.0.2.2").await);
}

#[tokio::test]
async fn the_keeper_may_trust_no_proxy() {
    let app = app_with_one_submission_each("trusted_proxies = []").await;

    assert_queued(submit_from(&app, "127.0.0.1", "192.0.2.1").await);
    assert_over_the_limit(submit_from(&app, "127.0.0.1", "192.0.2.2").await);
}

#[test]
fn a_forwarded_header_from_an_untrusted_peer_is_logged_once_and_without_the_address() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &format!("trusted_proxies = []\n{SMALL}"));

    for _ in 0..3 {
        let request = agent().get(format!("{}/healthz", server.url));
        request
            .header("x-forwarded-for", "192.0.2.1")
            .call()
            .unwrap();
    }

    let log = server_log(folder.path());
    assert_eq!(log.matches("trusted_proxies").count(), 1, "{log}");
    assert_lacks(&log, "192.0.2.1");
}

#[tokio::test]
async fn a_full_queue_refuses_even_a_new_sender() {
    let app = App::new(&format!("[limits]\nqueued = 5\n{SMALL}")).await;
    for host in 1..=5 {
        assert_queued(submit_from(&app, &format!("127.0.0.{host}"), "").await);
    }

    let refusal = submit_from(&app, "127.0.0.6", "").await;

    refusal.says(429, "The queue is full");
}

/// `limit` is a line of the config's `[limits]`.
async fn app_with_limit(limit: &str) -> App {
    App::new(&format!("[limits]\n{limit}\n{SMALL}")).await
}

/// `work` is `checks` or `trials`.
async fn send_a_duck_to(app: &App, work: &str) -> Reply {
    let request = Request::post(format!("/api/hills/small/{work}"));
    app.send(request, ";name Duck\njmp 0").await
}

#[tokio::test]
async fn checks_have_an_allowance() {
    let app = app_with_limit("checks_per_hour = 1").await;

    send_a_duck_to(&app, "checks").await.says(200, "Duck");
    send_a_duck_to(&app, "checks")
        .await
        .says(429, "The limit is 1 checks an hour");
}

#[tokio::test]
async fn trials_have_an_allowance() {
    let app = app_with_limit("trials_per_hour = 1").await;
    app.enter("small", ";name Rival\n;show source\njmp 0").await;

    send_a_duck_to(&app, "trials").await.says(200, "Rival");
    send_a_duck_to(&app, "trials")
        .await
        .says(429, "The limit is 1 trials an hour");
}

#[tokio::test]
async fn a_trial_counts_as_a_check_even_if_it_is_refused() {
    let app = app_with_limit("checks_per_hour = 3\ntrials_per_hour = 1").await;
    app.enter("small", ";name Rival\n;show source\njmp 0").await;

    send_a_duck_to(&app, "trials").await.says(200, "Rival");
    send_a_duck_to(&app, "checks").await.says(200, "Duck");
    send_a_duck_to(&app, "trials")
        .await
        .says(429, "1 trials an hour");
    send_a_duck_to(&app, "checks")
        .await
        .says(429, "3 checks an hour");
}

#[tokio::test]
async fn replays_have_an_allowance() {
    let app = app_with_limit("replays_per_hour = 1").await;
    let challenge = app.enter("small", ";show source\njmp 0").await;
    let id = text(&challenge["warrior"]);
    let replay = format!("/api/rounds/1?a={id}&b={id}");

    let first = app.get(&replay).await;
    let second = app.get(&replay).await;

    // A recording starts with the size of the core: 800, as two little-endian bytes.
    assert_eq!(first.status, 200, "{first:?}");
    assert_eq!(first.text.as_bytes()[..2], 800_u16.to_le_bytes());
    second.says(429, "The limit is 1 replays an hour");
}

#[tokio::test]
async fn what_ifs_have_an_allowance() {
    let app = app_with_limit("what_ifs_per_hour = 1").await;
    app.enter("small", "jmp 0").await;

    let first = app.get("/api/hills/small/what-if?slots=1").await;
    let second = app.get("/api/hills/small/what-if?slots=2").await;

    first.says(200, r#""hill":"#);
    second.says(429, "The limit is 1 what-ifs an hour");
}

#[tokio::test]
async fn a_long_name_is_refused() {
    let app = App::new(SMALL).await;
    let name = "x".repeat(201);

    let refusal = app.submit("small", &format!(";name {name}\njmp 0")).await;

    refusal.says(422, "1 to 200 characters");
}

#[tokio::test]
async fn a_long_password_is_refused() {
    let app = App::new(SMALL).await;
    let password = "x".repeat(2000);

    let refusal = app
        .submit("small", &format!(";author A\n;password {password}\njmp 0"))
        .await;

    refusal.says(413, "A password");
}

fn sender(host: u8) -> Sender {
    Sender::from(IpAddr::from([127, 0, 0, host]))
}

#[test]
fn a_shared_limit_leaves_room_for_other_senders_and_is_given_back() {
    let ann = sender(1);
    let bob = sender(2);
    let limit = SharedLimit::new(5, 3);

    let anns_permit = limit.take(&ann, 3).unwrap();
    let _bobs_permit = limit.take(&bob, 2).unwrap();
    assert!(limit.take(&ann, 1).is_none());
    assert!(limit.take(&bob, 1).is_none());

    drop(anns_permit);
    assert!(limit.take(&ann, 4).is_none());
    assert!(limit.take(&ann, 3).is_some());
}

/// Asks for the hill's page as a browser does that has a copy with this ETag.
async fn get_unless_unchanged(app: &App, etag: &str) -> Reply {
    let request = Request::get("/hills/small")
        .header("accept-encoding", "gzip")
        .header("if-none-match", etag);
    app.send(request, ()).await
}

#[tokio::test]
async fn a_page_is_compressed_only_for_a_client_that_accepts_it() {
    let app = App::new(SMALL).await;

    let compressed = get_unless_unchanged(&app, "\"none\"").await;
    let plain = app.get("/hills/small").await;

    assert_eq!(compressed.status, 200);
    assert_eq!(compressed.header("content-encoding"), "gzip");
    plain.says(200, "Nobody is here");
}

#[tokio::test]
async fn a_page_keeps_its_etag_until_the_hill_changes() {
    let app = App::new(SMALL).await;
    let first = get_unless_unchanged(&app, "\"none\"").await;
    let etag = first.header("etag");

    let unchanged = get_unless_unchanged(&app, etag).await;
    app.enter("small", "jmp 0").await;
    let changed = get_unless_unchanged(&app, etag).await;

    assert_eq!(unchanged.status, 304);
    assert_eq!(changed.status, 200);
    assert_ne!(changed.header("etag"), etag);
}

/// Connections that fall silent before their request, in its head, and in its body.
fn open_silent_connections(server: &Server) -> Vec<TcpStream> {
    let beginnings = [
        "",
        "GET / HTT",
        "POST /api/hills/small/challenges HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\njmp",
    ];
    let mut connections = Vec::new();
    for beginning in beginnings.repeat(30) {
        let mut connection = server.connect().unwrap();
        connection.write_all(beginning.as_bytes()).unwrap();
        connections.push(connection);
    }
    connections
}

#[test]
fn silent_connections_are_closed_and_hold_nobody_up() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), SMALL);
    let connections = open_silent_connections(&server);

    let challenge = server.enter("small", "jmp 0");

    assert_eq!(challenge["state"], "done");
    for mut connection in connections {
        connection
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        connection
            .read_to_end(&mut Vec::new())
            .expect("the server closes the connection");
    }
    // No half-sent warrior has become a challenge.
    let metrics = server.page("/metrics");
    assert_contains(
        &metrics,
        r#"corehill_challenge_seconds_count{hill="small"} 1"#,
    );
    assert_contains(&metrics, r#"corehill_queued{hill="small"} 0"#);
}
