//! `kill -9` at random moments, under a stream of submissions.

use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::app::{App, items, multipart, text};
use crate::process::{Server, agent};
use crate::support::tiny_starters;

const KILLS: usize = 200;
const CONFIG: &str = "
    [limits]
    queued_per_sender = 100000
    submissions_per_hour = 1000000
    push_off_percent = 100
    [mail]
    secret = 's'
    [hills.h]
    preset = 'diversity'
    slots = 4
    rounds = 3
";

#[derive(Clone, Copy, Debug)]
enum Route {
    Form,
    Api,
    Mail,
}

impl Route {
    /// A mail server tries again until it is answered. A player's lost request is simply lost.
    fn tries(self) -> usize {
        match self {
            Self::Mail => 5000,
            Self::Form | Self::Api => 1,
        }
    }

    /// Tells whether the server acknowledged the warrior.
    fn send(self, url: &str, name: &str, source: &str) -> bool {
        let answer = match self {
            Self::Form => {
                let (content_type, body) =
                    multipart(&[("hill", b"h"), ("source", source.as_bytes())]);
                agent()
                    .post(format!("{url}/submit"))
                    .content_type(content_type)
                    .send(body)
            }
            Self::Api => agent()
                .post(format!("{url}/api/hills/h/challenges"))
                .send(source),
            Self::Mail => {
                let message = format!("From: a@example.org\nMessage-ID: <{name}@x>\n\n{source}");
                agent()
                    .post(format!("{url}/mail/raw"))
                    .header("authorization", "Bearer s")
                    .send(message)
            }
        };
        let Ok(answer) = answer else {
            return false;
        };
        let status = answer.status().as_u16();
        assert!(status < 400, "{name} was refused with {status}");
        true
    }
}

/// A warrior's name, such as `Api-7`, decides which of the starters gives it its code.
fn source_of(name: &str, starters: &[String]) -> String {
    let (_, number) = name.split_once('-').unwrap();
    let number: usize = number.parse().unwrap();
    let code = starters[number % starters.len()].replace(";redcode", ";");
    format!(";redcode-h\n{code}\n;name {name}\n")
}

/// What the threads that submit share with the thread that kills.
struct Traffic {
    starters: Vec<String>,
    /// `None` while no server runs. Another test's server may take the old port, so nobody may send to it.
    url: RwLock<Option<String>>,
    is_over: AtomicBool,
}

impl Traffic {
    fn new() -> Self {
        Self {
            starters: tiny_starters(),
            url: RwLock::new(None),
            is_over: AtomicBool::new(false),
        }
    }

    /// Gives the names of the warriors that were acknowledged.
    fn submit_until_over(&self, route: Route) -> Vec<String> {
        let mut acknowledged = Vec::new();
        let mut number = 0;
        while !self.is_over.load(Ordering::SeqCst) {
            let name = format!("{route:?}-{number}");
            if self.submit(route, &name) {
                acknowledged.push(name);
            }
            number += 1;
        }
        acknowledged
    }

    /// Tells whether any try was acknowledged.
    fn submit(&self, route: Route, name: &str) -> bool {
        let source = source_of(name, &self.starters);
        for _ in 0..route.tries() {
            sleep(Duration::from_millis(12));
            // The lock is not held during the request, so that a kill can come in the middle of it.
            let url = self.url.read().unwrap().clone();
            if let Some(url) = url
                && route.send(&url, name, &source)
            {
                return true;
            }
        }
        false
    }

    fn start_server(&self, folder: &Path) -> Server {
        let server = Server::start(folder, CONFIG);
        *self.url.write().unwrap() = Some(server.url.clone());
        server
    }

    fn kill_server(&self, server: Server) {
        *self.url.write().unwrap() = None;
        drop(server);
    }
}

/// Gives the last server, which still runs, and the names that were acknowledged on each route.
fn kill_again_and_again(folder: &Path, traffic: &Traffic) -> (Server, [Vec<String>; 3]) {
    let mut server = traffic.start_server(folder);
    std::thread::scope(|scope| {
        let senders = [Route::Form, Route::Api, Route::Mail]
            .map(|route| scope.spawn(move || traffic.submit_until_over(route)));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..KILLS {
            sleep(Duration::from_millis(rng.u64(..50)));
            traffic.kill_server(server);
            server = traffic.start_server(folder);
        }
        traffic.is_over.store(true, Ordering::SeqCst);
        (server, senders.map(|sender| sender.join().unwrap()))
    })
}

/// Waits until the queue is empty, and gives the name of each challenger, oldest first.
fn judged_names(server: &Server) -> Vec<String> {
    while server.get("/api/queue") != json!([]) {
        sleep(Duration::from_millis(50));
    }
    let mut names = Vec::new();
    loop {
        let page = server.get(&format!("/api/hills/h/turns?offset={}", names.len()));
        if items(&page).is_empty() {
            break;
        }
        for turn in items(&page) {
            names.push(text(&turn["verdict"]["challenger"]["name"]).to_owned());
        }
    }
    names.reverse();
    names
}

/// What two hills have in common if the same warriors came to them in the same order. Ids and times differ.
fn outcome(hill: &Value) -> Value {
    let members: Vec<Value> = items(&hill["warriors"])
        .iter()
        .map(|member| json!({"name": member["name"], "age": member["age"]}))
        .collect();
    json!({"matrix": hill["matrix"], "age": hill["age"], "members": members})
}

#[tokio::test]
async fn every_acknowledged_warrior_is_judged_once_and_the_hill_is_as_without_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let traffic = Traffic::new();

    let (server, acknowledged_by_route) = kill_again_and_again(folder.path(), &traffic);

    let judged = judged_names(&server);
    let judged_twice: Vec<&String> = judged.iter().duplicates().collect();
    assert!(judged_twice.is_empty(), "judged twice: {judged_twice:?}");
    for acknowledged in acknowledged_by_route {
        assert!(acknowledged.len() > 20, "too few to tell: {acknowledged:?}");
        for name in acknowledged {
            assert!(judged.contains(&name), "{name} was lost");
        }
    }

    let without_crashes = App::new(CONFIG).await;
    for name in &judged {
        without_crashes
            .enter("h", &source_of(name, &traffic.starters))
            .await;
    }
    let expected = without_crashes.get("/api/hills/h").await.json();
    assert_eq!(outcome(&server.get("/api/hills/h")), outcome(&expected));
}
