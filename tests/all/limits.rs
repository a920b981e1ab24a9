//! What one sender can and cannot do to the others.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use axum::extract::ConnectInfo;
use axum::http::Request;
use corehill::service::SharedLimit;

use crate::app::{App, SMALL};
use crate::process::{Server, agent};

async fn submit_from(app: &App, peer: &str, forwarded: &str) -> u16 {
    let request = Request::post("/api/hills/small/challenges")
        .extension(ConnectInfo(SocketAddr::new(peer.parse().unwrap(), 1)));
    app.send(request.header("x-forwarded-for", forwarded), "jmp 0")
        .await
        .status
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    let app = App::new(&format!(
        "trusted_proxies = ['127.0.0.9']\n[limits]\nsubmissions_per_hour = 1\nqueued = 5\n{SMALL}"
    ))
    .await;
    for (peer, forwarded, status) in [
        ("127.0.0.2", "192.0.2.1", 202),
        ("127.0.0.2", "192.0.2.2", 429),
        ("127.0.0.9", "192.0.2.1", 202),
        ("127.0.0.9", "192.0.2.2", 202),
        ("127.0.0.9", "192.0.2.3, 192.0.2.2", 429),
        ("127.0.0.9", "2001:db8::1", 202),
        ("127.0.0.9", "2001:db8::2", 429),
        ("127.0.0.3", "", 202),
        ("127.0.0.4", "", 429),
    ] {
        assert_eq!(
            submit_from(&app, peer, forwarded).await,
            status,
            "{peer} {forwarded}"
        );
    }
}

#[tokio::test]
async fn each_kind_of_work_has_an_allowance() {
    let limits = "[limits]\nchecks_per_hour = 3\ntrials_per_hour = 1\nreplays_per_hour = 1\nwhat_ifs_per_hour = 1\n";
    let app = App::new(&format!("{limits}{SMALL}")).await;
    let id = app.enter("small", ";show source\njmp 0").await["warrior"]
        .as_str()
        .unwrap()
        .to_owned();
    for (status, slots) in [(200, 1), (429, 2)] {
        app.send(Request::post("/api/hills/small/trials"), "jmp 0")
            .await
            .says(status, "");
        app.send(Request::post("/api/hills/small/checks"), "jmp 0")
            .await
            .says(status, "");
        app.get(&format!("/api/rounds/1?a={id}&b={id}"))
            .await
            .says(status, "");
        app.get(&format!("/api/hills/small/what-if?slots={slots}"))
            .await
            .says(status, "");
    }
    app.submit("small", &format!(";name {}\njmp 0", "x".repeat(201)))
        .await
        .says(422, "1 to 200 characters");
    app.submit(
        "small",
        &format!(";author A\n;password {}\njmp 0", "x".repeat(2000)),
    )
    .await
    .says(413, "A password");
}

#[test]
fn a_share_leaves_room_for_others_and_is_given_back() {
    let [ann, bob] = [1, 2].map(|host| std::net::IpAddr::from([127, 0, 0, host]).into());
    let share = SharedLimit::new(5, 3);
    let held = (share.take(&ann, 3).unwrap(), share.take(&bob, 2).unwrap());
    assert!(share.take(&ann, 1).is_none() && share.take(&bob, 1).is_none());
    drop(held.0);
    assert!(share.take(&ann, 4).is_none() && share.take(&ann, 3).is_some());
}

#[tokio::test]
async fn a_page_is_compressed_and_keeps_its_etag_until_the_hill_changes() {
    let app = App::new(SMALL).await;
    let get = async |etag: &str| {
        app.send(
            Request::get("/hills/small")
                .header("accept-encoding", "gzip")
                .header("if-none-match", etag),
            (),
        )
        .await
    };
    let first = get("\"none\"").await;
    assert_eq!(
        (
            first.status,
            first.header("content-encoding"),
            get(first.header("etag")).await.status
        ),
        (200, "gzip", 304)
    );
    app.get("/hills/small").await.says(200, "Nobody is here");
    app.enter("small", "jmp 0").await;
    assert_eq!(get(first.header("etag")).await.status, 200);
}

#[test]
fn silent_connections_are_closed_and_hold_nobody_up() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), SMALL);
    let starts = [
        "",
        "GET / HTT",
        "POST /api/hills/small/challenges HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\njmp",
    ];
    let connect = |start: &str| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let streams: Vec<TcpStream> = starts.into_iter().cycle().take(90).map(connect).collect();
    assert_eq!(
        server.verdict(&server.submit("small", "jmp 0"))["state"],
        "done"
    );
    for mut stream in streams {
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    let metrics = agent()
        .get(format!("{}/metrics", server.url))
        .call()
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap();
    assert!(
        metrics.contains("corehill_challenge_seconds_count{hill=\"small\"} 1")
            && metrics.contains("corehill_queued{hill=\"small\"} 0")
    );
}

#[tokio::test]
async fn a_proxy_on_loopback_is_trusted_unless_the_keeper_says_otherwise() {
    for (proxies, second) in [("", 202), ("trusted_proxies = []", 429)] {
        let app = App::new(&format!(
            "{proxies}\n[limits]\nsubmissions_per_hour = 1\n{SMALL}"
        ))
        .await;
        assert_eq!(submit_from(&app, "127.0.0.1", "192.0.2.1").await, 202);
        assert_eq!(submit_from(&app, "127.0.0.1", "192.0.2.2").await, second);
    }
}

#[test]
fn a_forwarded_header_from_an_untrusted_peer_is_logged_once() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &format!("trusted_proxies = []\n{SMALL}"));
    for _ in 0..3 {
        agent()
            .get(format!("{}/healthz", server.url))
            .header("x-forwarded-for", "192.0.2.1")
            .call()
            .unwrap();
    }
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log.matches("trusted_proxies").count(), 1, "{log}");
    assert!(!log.contains("192.0.2.1"));
}
