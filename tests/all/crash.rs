//! `kill -9` at random moments, under a stream of submissions.

use std::collections::HashMap;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::app::{App, multipart, text};
use crate::process::{Server, agent};
use crate::support::files;

const KILLS: usize = 200;
const CONFIG: &str = "[limits]\nqueued_per_sender = 100000\nsubmissions_per_hour = 1000000\npush_off_percent = 100\n\
                      [mail]\nsecret = 's'\n[hills.h]\npreset = 'diversity'\nslots = 4\nrounds = 3";

fn source(starters: &[String], name: &str) -> String {
    let number: usize = name.split('-').nth(1).unwrap().parse().unwrap();
    format!(
        ";redcode-h\n{}\n;name {name}\n",
        starters[number % starters.len()].replace(";redcode", ";")
    )
}

/// Tells whether the server acknowledged it.
fn send(url: &str, way: &str, name: &str, source: &str) -> bool {
    let post = |path| agent().post(format!("{url}{path}"));
    let answer = match way {
        "api" => post("/api/hills/h/challenges").send(source),
        "mail" => post("/mail/raw")
            .header("authorization", "Bearer s")
            .send(format!(
                "From: a@example.org\nMessage-ID: <{name}@x>\n\n{source}"
            )),
        _ => {
            let (kind, body) = multipart(&[("hill", b"h"), ("source", source.as_bytes())]);
            post("/submit").content_type(kind).send(body)
        }
    };
    answer
        .inspect(|answer| assert!(answer.status().as_u16() < 400, "{way}: {}", answer.status()))
        .is_ok()
}

#[tokio::test]
async fn every_acknowledged_warrior_is_judged_once_and_the_hill_is_as_without_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let starters: Vec<String> = files("warriors/tiny")
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect();
    let mut server = Some(Server::start(folder.path(), CONFIG));
    let (url, is_over) = (
        RwLock::new(server.as_ref().unwrap().url.clone()),
        AtomicBool::new(false),
    );
    let stream = |way: &str| {
        let mut acknowledged = Vec::new();
        for name in (0..)
            .map(|number| format!("{way}-{number}"))
            .take_while(|_| !is_over.load(Ordering::SeqCst))
        {
            // A mail server tries again until it is answered. A player's lost request is simply lost.
            let tries = std::iter::repeat_with(|| {
                std::thread::sleep(Duration::from_millis(12));
                let url = url.read().unwrap().clone();
                send(&url, way, &name, &source(&starters, &name))
            });
            if tries
                .take(if way == "mail" { 5000 } else { 1 })
                .any(|is_taken| is_taken)
            {
                acknowledged.push(name);
            }
        }
        acknowledged
    };
    let acknowledged = std::thread::scope(|scope| {
        let streams = ["form", "api", "mail"].map(|way| scope.spawn(|| stream(way)));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..KILLS {
            std::thread::sleep(Duration::from_millis(rng.u64(..50)));
            // Nobody may send to the old port once it is free, since another test's server may take it.
            *url.write().unwrap() = "http://127.0.0.1:0".to_owned();
            server = None;
            *url.write().unwrap() = server
                .insert(Server::start(folder.path(), CONFIG))
                .url
                .clone();
        }
        is_over.store(true, Ordering::SeqCst);
        streams.map(|stream| stream.join().unwrap())
    });
    let server = server.unwrap();
    while server.get("/api/queue") != Value::Array(Vec::new()) {
        std::thread::sleep(Duration::from_millis(50));
    }

    let pages = (0..).map(|page| {
        server
            .get(&format!("/api/hills/h/turns?offset={}", 100 * page))
            .as_array()
            .unwrap()
            .clone()
    });
    let turns: Vec<Value> = pages
        .take_while(|page| !page.is_empty())
        .flatten()
        .collect();
    let names: Vec<&str> = turns
        .iter()
        .rev()
        .map(|turn| text(&turn["verdict"]["challenger"]["name"]))
        .collect();
    let mut judged = HashMap::<&str, usize>::new();
    names
        .iter()
        .for_each(|name| *judged.entry(name).or_default() += 1);
    assert!(judged.values().all(|&times| times == 1));
    assert!(
        acknowledged
            .iter()
            .all(|names| names.len() > 20 && names.iter().all(|name| judged.contains_key(&**name)))
    );

    let calm = App::new(CONFIG).await;
    for name in names {
        calm.enter("h", &source(&starters, name)).await;
    }
    let figures = |hill: Value| {
        (
            hill["matrix"].clone(),
            hill["age"].clone(),
            hill["warriors"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| [row["name"].clone(), row["age"].clone()])
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        figures(server.get("/api/hills/h")),
        figures(calm.get("/api/hills/h").await.json())
    );
}
