//! Errors as responses. They start as plain text, ours and axum's alike; the pages and the API each dress them.

use axum::body::{Body, to_bytes};
use axum::http::response::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::service::Error;

pub fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::NoSuchHill { .. } | Error::NoHillNamed { .. } | Error::NotFound(_) => {
            StatusCode::NOT_FOUND
        }
        Error::Assembly(_) | Error::Directive(_) | Error::Invalid(_) => {
            StatusCode::UNPROCESSABLE_ENTITY
        }
        Error::Unauthorized(_) => StatusCode::UNAUTHORIZED,
        Error::Forbidden(_) => StatusCode::FORBIDDEN,
        Error::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
        Error::TooOften { .. } => StatusCode::TOO_MANY_REQUESTS,
        Error::Unavailable(cause) => {
            tracing::error!(cause = format!("{cause:#}"), "a request failed");
            StatusCode::SERVICE_UNAVAILABLE
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = (status_of(&self), self.to_string()).into_response();
        match self {
            Self::Assembly(_) | Self::Directive(_) => {
                drop(response.extensions_mut().insert(self.diagnostics()))
            }
            Self::TooOften { seconds, .. } => drop(
                response
                    .headers_mut()
                    .insert(header::RETRY_AFTER, seconds.into()),
            ),
            Self::Unauthorized(_) => drop(
                response
                    .headers_mut()
                    .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            ),
            _ => {}
        }
        response
    }
}

/// axum words what it cannot read for a programmer, as in `Failed to deserialize query string: turn: invalid digit`.
fn in_plain_words(message: &str) -> String {
    const LINK: &str = "The link is mistyped or cut short";
    let openings = [
        ("Failed to deserialize query string: ", LINK),
        ("Invalid URL: ", LINK),
        (
            "Failed to deserialize form body: ",
            "The form cannot be read",
        ),
        (
            "Failed to deserialize the JSON body into the target type: ",
            "The JSON cannot be used",
        ),
    ];
    let found = openings
        .into_iter()
        .find_map(|(theirs, ours)| Some((ours, message.strip_prefix(theirs)?)));
    let Some((opening, detail)) = found else {
        return message.to_owned();
    };
    let (field, cause) = match detail.split_once(": ") {
        Some((field, cause)) if !field.contains(' ') => (format!("`{field}`"), cause),
        _ => ("a part of it".to_owned(), detail),
    };
    let has = |words: &[&str]| words.iter().any(|word| cause.contains(word));
    let cause = if has(&["too large"]) {
        format!("{field} is too large")
    } else if has(&["invalid digit", "integer", "Cannot parse"]) {
        format!("{field} must be a whole number")
    } else if has(&["`true` or `false`"]) {
        format!("{field} must be true or false")
    } else if has(&["UUID"]) {
        format!("{field} must be the whole id of a warrior")
    } else {
        cause
            .replace("unknown variant", "there is no")
            .replace("missing field", "it lacks")
    };
    format!("{opening}: {cause}.")
}

/// Replaces the body of a plain-text error by what `render_body` makes of its message.
pub async fn with_error_body(
    response: Response,
    render_body: impl FnOnce(&Parts, &str) -> Response,
) -> Response {
    let is_plain = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if response.status().as_u16() < 400 || !is_plain {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let message = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let message = match std::str::from_utf8(&message) {
        Ok("") | Err(_) => parts.status.canonical_reason().unwrap_or_default(),
        Ok(message) => message,
    };
    let (new, body): (Parts, Body) = render_body(&parts, &in_plain_words(message)).into_parts();
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.extend(new.headers);
    Response::from_parts(parts, body)
}
