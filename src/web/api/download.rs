//! Tables as JSON, CSV or text. A large one is sent in pieces, so that it is whole and takes little memory.

use std::ops::Range;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use utoipa::openapi::{self, ContentBuilder, ResponseBuilder};
use utoipa::{IntoParams, ToSchema};

use crate::service::Result;
use crate::web::cache::Streamed;
use corehill_report::Table;

const VALUES_IN_A_PIECE: usize = 64_000;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Json,
    Csv,
    Text,
}

impl Format {
    fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Text => "text/plain; charset=utf-8",
        }
    }

    /// Some rows of a table. In text each piece has its own headings, since it has its own widths.
    fn piece(self, sheet: &Table, is_first: bool, is_last: bool) -> String {
        match self {
            Self::Json => {
                let array = sheet.to_json().to_string();
                let rows = &array[1..array.len() - 1];
                format!(
                    "{}{rows}{}",
                    if is_first { "[" } else { "," },
                    if is_last { "]" } else { "" }
                )
            }
            Self::Csv if is_first => sheet.to_csv(),
            Self::Csv => sheet.rows_to_csv(),
            Self::Text => sheet.to_text(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Download {
    #[serde(default)]
    pub format: Format,
}

impl Download {
    pub fn of(&self, sheet: &Table) -> Response {
        (
            [(header::CONTENT_TYPE, self.format.content_type())],
            self.format.piece(sheet, true, true),
        )
            .into_response()
    }

    /// A table of so many columns, of which `sheet` makes any of these `rows`.
    pub async fn in_pieces<F: Future<Output = Result<Table>> + Send + 'static>(
        &self,
        rows: Range<usize>,
        columns: usize,
        sheet: impl Fn(Range<usize>) -> F + Send + 'static,
    ) -> Result<Response> {
        let step = (VALUES_IN_A_PIECE / columns).max(1);
        if rows.len() <= step {
            return Ok(self.of(&sheet(rows).await?));
        }
        let format = self.format;
        let piece = move |start: usize| {
            let end = rows.end.min(start + step);
            let (is_first, is_last) = (start == rows.start, end == rows.end);
            let sheet = sheet(start..end);
            async move {
                let sheet = sheet.await?;
                Result::Ok(
                    tokio::task::spawn_blocking(move || format.piece(&sheet, is_first, is_last))
                        .await?,
                )
            }
        };
        // After an error the connection is cut, so that a part cannot pass for the whole.
        let body =
            Body::from_stream(stream::iter((rows.start..rows.end).step_by(step)).then(piece));
        Ok((
            [(header::CONTENT_TYPE, format.content_type())],
            axum::Extension(Streamed),
            body,
        )
            .into_response())
    }
}

/// The answer of a route that gives a table.
pub struct TableResponse;

impl utoipa::IntoResponses for TableResponse {
    fn responses() -> std::collections::BTreeMap<String, openapi::RefOr<openapi::Response>> {
        let rows = openapi::ArrayBuilder::new().items(openapi::ObjectBuilder::new());
        let response = ResponseBuilder::new()
            .description(
                "An object for each row, keyed by the titles of the columns; or CSV, or text",
            )
            .content(
                "application/json",
                ContentBuilder::new().schema(Some(rows)).build(),
            )
            .content("text/csv", openapi::Content::default())
            .content("text/plain", openapi::Content::default());
        [("200".to_owned(), response.build().into())].into()
    }
}
