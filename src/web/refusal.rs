//! Errors as responses.
//!
//! Every error starts as plain text, whether it is the service's or axum's. The pages then turn that text into HTML,
//! and the API turns it into JSON.

use axum::body::{Body, to_bytes};
use axum::http::response::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::axum_errors::in_plain_words;
use crate::service::Error;

/// Also logs the cause of an [`Error::Unavailable`], which the client is not told.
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
                // The API adds these to its JSON.
                response.extensions_mut().insert(self.diagnostics());
            }
            Self::TooOften { seconds, .. } => {
                response
                    .headers_mut()
                    .insert(header::RETRY_AFTER, seconds.into());
            }
            Self::Unauthorized(_) => {
                let scheme = HeaderValue::from_static("Bearer");
                response
                    .headers_mut()
                    .insert(header::WWW_AUTHENTICATE, scheme);
            }
            _ => {}
        }
        response
    }
}

/// Replaces the body of a plain-text error by what `render` makes of its message. Other responses pass unchanged.
pub async fn with_error_body(
    response: Response,
    render: impl FnOnce(&Parts, &str) -> Response,
) -> Response {
    if !is_plain_text_error(&response) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let message = read_message(parts.status, body).await;
    let (rendered_parts, rendered_body) = render(&parts, &message).into_parts();
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.extend(rendered_parts.headers);
    Response::from_parts(parts, rendered_body)
}

fn is_plain_text_error(response: &Response) -> bool {
    let is_error = response.status() >= StatusCode::BAD_REQUEST;
    let content_type = response.headers().get(header::CONTENT_TYPE);
    is_error && content_type.is_none_or(|value| value.as_bytes().starts_with(b"text/plain"))
}

/// An error with no text is described by its status, such as "Method Not Allowed".
async fn read_message(status: StatusCode, body: Body) -> String {
    let bytes = to_bytes(body, usize::MAX).await.unwrap_or_default();
    match std::str::from_utf8(&bytes) {
        Ok("") | Err(_) => status.canonical_reason().unwrap_or_default().to_owned(),
        Ok(message) => in_plain_words(message),
    }
}
