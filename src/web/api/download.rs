//! Tables as JSON, CSV or text. A large table is sent in pieces, so that it takes little memory.

use std::collections::BTreeMap;
use std::ops::Range;

use axum::Extension;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use corehill_report::Table;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::task::spawn_blocking;
use utoipa::openapi::{
    self, ArrayBuilder, Content, ContentBuilder, ObjectBuilder, ResponseBuilder,
};
use utoipa::{IntoParams, IntoResponses, ToSchema};

use crate::service::Result;
use crate::web::cache::Streamed;

const VALUES_PER_PIECE: usize = 64_000;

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
}

/// Where some rows stand in their table.
#[derive(Clone, Copy)]
struct Piece {
    is_first: bool,
    is_last: bool,
}

impl Piece {
    const WHOLE: Self = Self {
        is_first: true,
        is_last: true,
    };

    fn write(self, rows: &Table, format: Format) -> String {
        match format {
            Format::Json => self.write_json(rows),
            Format::Csv if self.is_first => rows.to_csv(),
            Format::Csv => rows.rows_to_csv(),
            // Each piece of text has its own headings, since its columns have their own widths.
            Format::Text => rows.to_text(),
        }
    }

    /// All the pieces together make one array.
    fn write_json(self, rows: &Table) -> String {
        let array = rows.to_json().to_string();
        let without_brackets = &array[1..array.len() - 1];
        let before = if self.is_first { "[" } else { "," };
        let after = if self.is_last { "]" } else { "" };
        format!("{before}{without_brackets}{after}")
    }
}

/// The query of a route that gives a table.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Download {
    #[serde(default)]
    pub format: Format,
}

impl Download {
    pub fn respond(&self, table: &Table) -> Response {
        self.with_content_type(Piece::WHOLE.write(table, self.format))
    }

    /// Sends these `rows` of a table that has so many `columns`. `build` makes any range of the rows.
    pub async fn respond_in_pieces<F>(
        &self,
        rows: Range<usize>,
        columns: usize,
        build: impl Fn(Range<usize>) -> F + Send + 'static,
    ) -> Result<Response>
    where
        F: Future<Output = Result<Table>> + Send + 'static,
    {
        let rows_per_piece = (VALUES_PER_PIECE / columns).max(1);
        if rows.len() <= rows_per_piece {
            let table = build(rows).await?;
            return Ok(self.respond(&table));
        }
        let format = self.format;
        let starts = rows.clone().step_by(rows_per_piece);
        let pieces = stream::iter(starts).then(move |start| {
            let end = rows.end.min(start + rows_per_piece);
            let piece = Piece {
                is_first: start == rows.start,
                is_last: end == rows.end,
            };
            write_piece(piece, build(start..end), format)
        });
        // An error cuts the connection, so that a part of the table cannot pass for the whole.
        let body = Body::from_stream(pieces);
        Ok(self.with_content_type((Extension(Streamed), body)))
    }

    fn with_content_type(&self, body: impl IntoResponse) -> Response {
        let headers = [(header::CONTENT_TYPE, self.format.content_type())];
        (headers, body).into_response()
    }
}

async fn write_piece(
    piece: Piece,
    rows: impl Future<Output = Result<Table>>,
    format: Format,
) -> Result<String> {
    let rows = rows.await?;
    let text = spawn_blocking(move || piece.write(&rows, format)).await?;
    Ok(text)
}

/// Describes, for the OpenAPI document, the answer of a route that gives a table.
pub struct TableResponse;

impl IntoResponses for TableResponse {
    fn responses() -> BTreeMap<String, openapi::RefOr<openapi::Response>> {
        let rows = ArrayBuilder::new().items(ObjectBuilder::new());
        let json = ContentBuilder::new().schema(Some(rows)).build();
        let response = ResponseBuilder::new()
            .description("In JSON, an object for each row, with a field for each column")
            .content("application/json", json)
            .content("text/csv", Content::default())
            .content("text/plain", Content::default())
            .build();
        BTreeMap::from([("200".to_owned(), response.into())])
    }
}
