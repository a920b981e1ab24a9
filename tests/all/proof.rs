//! Requests that prove who sends them: by a session, an API token or a password.

use axum::http::{HeaderMap, Method, Request};
use axum_extra::headers::{Authorization, HeaderMapExt};
use serde_json::{Value, json};

use crate::app::{App, Reply, text};

pub const URL_ENCODED: &str = "application/x-www-form-urlencoded";

/// The name and the value of a header that says who is asking.
pub type Proof = (&'static str, String);

pub fn basic(name: &str, password: &str) -> Proof {
    let mut headers = HeaderMap::new();
    headers.typed_insert(Authorization::basic(name, password));
    let value = headers["authorization"].to_str().unwrap();
    ("authorization", value.to_owned())
}

pub fn bearer(secret: &str) -> Proof {
    ("authorization", format!("Bearer {secret}"))
}

pub fn cookie(cookies: &str) -> Proof {
    ("cookie", cookies.to_owned())
}

/// The cookies that a reply sets, as the next request sends them: `a=1; b=2`.
pub fn cookies_set_by(reply: &Reply) -> String {
    let cookies: Vec<&str> = reply
        .headers
        .get_all("set-cookie")
        .iter()
        .map(|header| header.to_str().unwrap().split(';').next().unwrap())
        .collect();
    cookies.join("; ")
}

pub struct ApiToken {
    pub id: String,
    pub proof: Proof,
}

impl App {
    pub async fn sign_in(&self, name: &str, password: &str) -> Reply {
        let form = serde_urlencoded::to_string([("name", name), ("password", password)]).unwrap();
        self.post_form_as(None, "/account/sign-in", &form).await
    }

    /// Signs in, and gives the session's cookie.
    pub async fn session(&self, name: &str, password: &str) -> Proof {
        let signed_in = self.sign_in(name, password).await;
        signed_in.redirects_to("/account");
        cookie(&cookies_set_by(&signed_in))
    }

    pub async fn new_api_token(&self, proof: &Proof) -> ApiToken {
        let label = json!({"label": "test"});
        let made = self
            .send_json_as(Some(proof), Method::POST, "/api/account/tokens", label)
            .await;
        let token = made.json();
        ApiToken {
            id: text(&token["id"]).to_owned(),
            proof: bearer(text(&token["secret"])),
        }
    }

    pub async fn ask(
        &self,
        proof: Option<&Proof>,
        method: Method,
        path: &str,
        content_type: &str,
        body: &str,
    ) -> Reply {
        let mut request = Request::builder()
            .method(method)
            .uri(path)
            .header("content-type", content_type);
        if let Some((name, value)) = proof {
            request = request.header(*name, value);
        }
        self.send(request, body.to_owned()).await
    }

    pub async fn get_as(&self, proof: Option<&Proof>, path: &str) -> Reply {
        self.ask(proof, Method::GET, path, "text/plain", "").await
    }

    pub async fn post_form_as(&self, proof: Option<&Proof>, path: &str, form: &str) -> Reply {
        self.ask(proof, Method::POST, path, URL_ENCODED, form).await
    }

    pub async fn send_json_as(
        &self,
        proof: Option<&Proof>,
        method: Method,
        path: &str,
        body: Value,
    ) -> Reply {
        self.ask(proof, method, path, "application/json", &body.to_string())
            .await
    }

    /// Submits a warrior by the API, and leaves it in the queue.
    pub async fn submit_with_proof(&self, proof: &Proof, hill: &str, source: &str) -> Reply {
        let path = format!("/api/hills/{hill}/challenges");
        self.ask(Some(proof), Method::POST, &path, "text/plain", source)
            .await
    }
}
