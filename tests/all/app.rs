//! The real router over a real database, with no socket.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request, request::Builder};
use corehill::config::Config;
use corehill::service::Service;
use corehill_core::hill::{LocalRunner, PairingRunner};
use serde_json::Value;
use tempfile::TempDir;
use tower::ServiceExt;

use crate::support::{assert_contains, assert_lacks};

/// A hill of three slots and short fights.
pub const SMALL: &str = "[hills.small]\npreset = 'diversity'\nslots = 3\nrounds = 10\n";

/// A server whose challenges wait until the test calls [`App::judge`].
pub struct App {
    pub service: Arc<Service>,
    pub data: TempDir,
    router: Router,
}

impl App {
    /// Starts on an empty data folder.
    pub async fn new(config: &str) -> Self {
        Self::open(tempfile::tempdir().unwrap(), config).await
    }

    pub async fn open(data: TempDir, config: &str) -> Self {
        Self::fighting_with(data, config, Arc::new(LocalRunner)).await
    }

    pub async fn fighting_with(
        data: TempDir,
        config: &str,
        runner: Arc<dyn PairingRunner>,
    ) -> Self {
        let config = Config::parse(config).unwrap();
        let service = Service::open_with(data.path(), &config, runner)
            .await
            .unwrap();
        let web_routes = corehill::web::router(service.clone());
        let mail_routes = corehill::mail::router(service.clone(), &config.mail).unwrap();
        Self {
            service,
            data,
            router: web_routes.merge(mail_routes),
        }
    }

    /// Closes the database, and gives the data folder.
    pub async fn stop(self) -> TempDir {
        self.service.close().await;
        self.data
    }

    pub async fn restart(self, config: &str) -> Self {
        Self::open(self.stop().await, config).await
    }

    /// The request comes from loopback, unless it has a `ConnectInfo` of its own.
    pub async fn send(&self, request: Builder, body: impl Into<Body>) -> Reply {
        let mut request = request.body(body.into()).unwrap();
        let loopback = SocketAddr::from(([127, 0, 0, 1], 1));
        request
            .extensions_mut()
            .get_or_insert(ConnectInfo(loopback));
        let response = self.router.clone().oneshot(request).await.unwrap();
        let (head, body) = response.into_parts();
        let bytes = to_bytes(body, usize::MAX).await.unwrap();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8_lossy(&bytes).into_owned(),
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.send(Request::get(path), ()).await
    }

    /// Sends the form of the page `/submit`.
    pub async fn form(&self, fields: &[(&str, &[u8])]) -> Reply {
        let (content_type, body) = multipart(fields);
        let request = Request::post("/submit").header("content-type", content_type);
        self.send(request, body).await
    }

    /// Submits a warrior by the API, and leaves it in the queue.
    pub async fn submit(&self, hill: &str, source: &str) -> Reply {
        let request = Request::post(format!("/api/hills/{hill}/challenges"));
        self.send(request, source.to_owned()).await
    }

    /// Judges every challenge that waits.
    pub async fn judge(&self) {
        self.service.referee.judge_waiting().await.unwrap();
    }

    /// Submits a warrior, and gives its challenge once that is judged.
    pub async fn enter(&self, hill: &str, source: &str) -> Value {
        let accepted = self.submit(hill, source).await;
        self.judge_accepted(&accepted).await
    }

    /// Gives the challenge of an accepted submission, once that is judged.
    pub async fn judge_accepted(&self, accepted: &Reply) -> Value {
        accepted.says(202, r#""state":"#);
        self.judge().await;
        self.get(accepted.header("location")).await.json()
    }

    /// The names on a hill, best first.
    pub async fn names(&self, hill: &str) -> Vec<String> {
        let hill = self.get(&format!("/api/hills/{hill}")).await.json();
        member_names(&hill)
    }

    /// Whether any file in the data folder holds this text.
    pub fn has_stored(&self, text: &str) -> bool {
        std::fs::read_dir(self.data.path())
            .unwrap()
            .filter_map(|file| std::fs::read(file.unwrap().path()).ok())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.text) {
            Ok(json) => json,
            Err(error) => panic!("{error} in {self:?}"),
        }
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let Some(value) = self.headers.get(name) else {
            panic!("no {name} in {self:?}");
        };
        value.to_str().unwrap()
    }

    /// Asserts the status, and that the body contains the text.
    #[track_caller]
    pub fn says(&self, status: u16, text: &str) -> &Self {
        assert_eq!(self.status, status, "{self:?}");
        assert_contains(&self.text, text);
        self
    }

    #[track_caller]
    pub fn does_not_say(&self, text: &str) -> &Self {
        assert_lacks(&self.text, text);
        self
    }

    /// Asserts that this sends a browser on to a path that starts with `prefix`.
    #[track_caller]
    pub fn redirects_to(&self, prefix: &str) -> &Self {
        assert_eq!(self.status, 303, "{self:?}");
        let location = self.header("location");
        assert!(
            location.starts_with(prefix),
            "wanted {prefix}, and not {location}"
        );
        self
    }
}

/// Why a server refuses to start on this data folder.
pub async fn start_error(data: &Path, config: &Config) -> String {
    match Service::open(data, config).await {
        Ok(_) => panic!("the server started"),
        Err(error) => format!("{error:#}"),
    }
}

/// The content type and the body of a multipart form.
pub fn multipart(fields: &[(&str, &[u8])]) -> (&'static str, Vec<u8>) {
    let mut body = Vec::new();
    for (name, value) in fields {
        let head = format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
        body.extend_from_slice(head.as_bytes());
        body.extend_from_slice(value);
        body.extend_from_slice(b"\r\n");
    }
    body.extend_from_slice(b"--edge--\r\n");
    ("multipart/form-data; boundary=edge", body)
}

/// The text of a JSON string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    match value {
        Value::String(text) => text,
        _ => panic!("{value} is not a string"),
    }
}

/// The items of a JSON array.
#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => panic!("{value} is not an array"),
    }
}

/// The names in the JSON of a hill, best first.
pub fn member_names(hill: &Value) -> Vec<String> {
    items(&hill["warriors"])
        .iter()
        .map(|warrior| text(&warrior["name"]).to_owned())
        .collect()
}
