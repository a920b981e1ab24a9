//! The real router over a real database, with no socket.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request, request::Builder};
use corehill::config::Config;
use corehill::service::Service;
use corehill_core::hill::{Fighter, LocalFighter};
use serde_json::Value;
use tempfile::TempDir;
use tower::ServiceExt;

/// A hill of three slots and short fights.
pub const SMALL: &str = "[hills.small]\npreset = 'diversity'\nslots = 3\nrounds = 10\n";

pub struct App {
    pub service: Arc<Service>,
    pub data: TempDir,
    router: Router,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .unwrap_or_else(|| panic!("no {name} in {self:?}"))
            .to_str()
            .unwrap()
    }

    #[track_caller]
    pub fn says(&self, status: u16, text: &str) -> &Self {
        assert!(
            self.status == status && self.text.contains(text),
            "wanted {status} and {text:?} in {self:?}"
        );
        self
    }
}

/// The content type and the body of a multipart form.
pub fn multipart(fields: &[(&str, &[u8])]) -> (&'static str, Vec<u8>) {
    let mut body = Vec::new();
    for (name, value) in fields {
        body.extend(
            format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n").bytes(),
        );
        body.extend(value.iter().chain(b"\r\n"));
    }
    body.extend(b"--edge--\r\n");
    ("multipart/form-data; boundary=edge", body)
}

/// The text of a JSON string.
pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
}

impl App {
    pub async fn new(config: &str) -> Self {
        Self::open(tempfile::tempdir().unwrap(), config).await
    }

    pub async fn open(data: TempDir, config: &str) -> Self {
        Self::fighting_with(data, config, Arc::new(LocalFighter)).await
    }

    pub async fn fighting_with(data: TempDir, config: &str, fighter: Arc<dyn Fighter>) -> Self {
        let config = Config::parse(config).unwrap();
        let service = Service::open_with(data.path(), &config, fighter)
            .await
            .unwrap();
        let router = corehill::web::router(service.clone())
            .merge(corehill::mail::router(service.clone(), &config.mail).unwrap());
        Self {
            router,
            service,
            data,
        }
    }

    /// Gives the data folder.
    pub async fn stop(self) -> TempDir {
        self.service.close().await;
        self.data
    }

    pub async fn restart(self, config: &str) -> Self {
        Self::open(self.stop().await, config).await
    }

    pub async fn send(&self, request: Builder, body: impl Into<Body>) -> Reply {
        let mut request = request.body(body.into()).unwrap();
        request
            .extensions_mut()
            .get_or_insert(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 1))));
        let (parts, body) = self
            .router
            .clone()
            .oneshot(request)
            .await
            .unwrap()
            .into_parts();
        let text = String::from_utf8_lossy(&to_bytes(body, usize::MAX).await.unwrap()).into_owned();
        Reply {
            status: parts.status.as_u16(),
            headers: parts.headers,
            text,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.send(Request::get(path), ()).await
    }

    pub async fn form(&self, fields: &[(&str, &[u8])]) -> Reply {
        let (kind, body) = multipart(fields);
        self.send(Request::post("/submit").header("content-type", kind), body)
            .await
    }

    pub async fn submit(&self, hill: &str, source: &str) -> Reply {
        self.send(
            Request::post(format!("/api/hills/{hill}/challenges")),
            source.to_owned(),
        )
        .await
    }

    pub async fn judge(&self) {
        self.service.referee.judge_waiting().await.unwrap();
    }

    /// Submits a warrior, and gives its challenge once that is judged.
    pub async fn enter(&self, hill: &str, source: &str) -> Value {
        let accepted = self.submit(hill, source).await;
        self.judge().await;
        self.get(accepted.says(202, "").header("location"))
            .await
            .json()
    }

    /// The names on a hill, best first.
    pub async fn names(&self, hill: &str) -> Vec<String> {
        let hill = self.get(&format!("/api/hills/{hill}")).await.json();
        hill["warriors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|warrior| text(&warrior["name"]).to_owned())
            .collect()
    }

    /// Whether any file in the data folder holds this text.
    pub fn has_stored(&self, text: &str) -> bool {
        let mut files = std::fs::read_dir(self.data.path())
            .unwrap()
            .filter_map(|file| std::fs::read(file.unwrap().path()).ok());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }
}
