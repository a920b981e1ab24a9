//! A posted form whose values are kept as bytes. A raw message is in no one charset, so the usual readers of forms,
//! which give strings, would spoil it.

use std::collections::HashMap;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::Result;
use percent_encoding::percent_decode;

use super::inbound::{header_text, no_raw_message};
use crate::service::Error;

pub struct Form {
    fields: HashMap<String, Bytes>,
}

impl Form {
    pub async fn read(headers: &HeaderMap, body: Bytes) -> Result<Self> {
        match header_text(headers, CONTENT_TYPE.as_str()) {
            Some(kind) if kind.starts_with("multipart/") => Self::read_multipart(kind, body).await,
            _ => Ok(Self::read_url_encoded(&body)),
        }
    }

    async fn read_multipart(content_type: &str, body: Bytes) -> Result<Self> {
        let mut request = Request::builder()
            .header(CONTENT_TYPE, content_type)
            .body(Body::from(body))
            .map_err(|_| no_raw_message("form"))?;
        DefaultBodyLimit::disable().apply(&mut request);
        let mut multipart = Multipart::from_request(request, &()).await?;
        let mut fields = HashMap::new();
        while let Some(field) = multipart.next_field().await? {
            let name = field.name().unwrap_or_default().to_lowercase();
            fields.insert(name, field.bytes().await?);
        }
        Ok(Self { fields })
    }

    fn read_url_encoded(body: &[u8]) -> Self {
        let mut fields = HashMap::new();
        for pair in body.split(|&byte| byte == b'&') {
            if let Some(equals) = pair.iter().position(|&byte| byte == b'=') {
                let name = url_decode(&pair[..equals]);
                let value = url_decode(&pair[equals + 1..]);
                fields.insert(String::from_utf8_lossy(&name).into_owned(), value);
            }
        }
        Self { fields }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        std::str::from_utf8(self.fields.get(name)?).ok()
    }

    /// The field of this name must be there.
    pub fn raw_message(&self, name: &str) -> Result<Bytes, Error> {
        self.fields
            .get(name)
            .cloned()
            .ok_or_else(|| no_raw_message(name))
    }
}

fn url_decode(encoded: &[u8]) -> Bytes {
    let with_blanks: Vec<u8> = encoded
        .iter()
        .map(|&byte| if byte == b'+' { b' ' } else { byte })
        .collect();
    percent_decode(&with_blanks).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_keeps_bytes_that_are_not_utf_8() {
        let form = Form::read_url_encoded(b"sender=a+%2B+b&email=%C9");
        assert_eq!(form.text("sender"), Some("a + b"));
        assert_eq!(form.raw_message("email").unwrap(), b"\xc9".as_slice());
    }
}
