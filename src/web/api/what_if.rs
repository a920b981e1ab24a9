//! A hill under other rules.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use corehill_report::Table;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::download::{Download, Format};
use super::json::WhatIfView;
use crate::service::{Error, Result, Sender, Service, WhatIf};
use crate::web::queries::{SHORT_WHAT_IF_WAIT, WhatIfQuery};
use crate::web::tables;

/// A table cannot say how far the replay has come, so its request waits longer.
const TABLE_WAIT: Duration = Duration::from_secs(60);
const RETRY_AFTER_SECONDS: u64 = 30;

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WhatIfTable {
    Standings,
    Gone,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableChoice {
    /// Gives only this table, and waits for it. With `format=csv` or `text` the default is the standings.
    #[param(nullable = false)]
    table: Option<WhatIfTable>,
}

impl TableChoice {
    /// `None` stands for the whole replay, which only JSON can hold.
    fn for_format(&self, format: Format) -> Option<WhatIfTable> {
        match format {
            Format::Json => self.table,
            Format::Csv | Format::Text => Some(self.table.unwrap_or(WhatIfTable::Standings)),
        }
    }
}

/// The hill that the same entries would have left under other rules. Ask again until it is there.
#[utoipa::path(
    get,
    path = "/hills/{key}/what-if",
    params(("key" = String, Path), WhatIfQuery, TableChoice, Download),
    responses((status = 200, description = "The replay, or one of its tables", body = WhatIfView)),
)]
pub async fn show_what_if(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<WhatIfQuery>,
    Query(choice): Query<TableChoice>,
    Query(download): Query<Download>,
    sender: Sender,
) -> Result<Response> {
    let served = service.hills.find(&key)?;
    let rules = query.rules_for(served).await;
    let chosen = choice.for_format(download.format);
    let wait = if chosen.is_some() {
        TABLE_WAIT
    } else {
        SHORT_WHAT_IF_WAIT
    };
    let what_ifs = &service.study.what_ifs;
    let what_if = what_ifs.get_or_start(served, rules, &sender, wait).await?;
    match chosen {
        Some(chosen) => Ok(download.respond(&table_of(&what_if, chosen, rules.turn)?)),
        None => Ok(Json(WhatIfView::of(&what_if, rules.turn)).into_response()),
    }
}

fn table_of(what_if: &WhatIf, chosen: WhatIfTable, last_turn: u32) -> Result<Table> {
    match what_if {
        WhatIf::Replaying(replayed) => Err(Error::TooOften {
            reason: format!("Only {replayed} of {last_turn} turns are replayed yet."),
            seconds: RETRY_AFTER_SECONDS,
        }),
        WhatIf::Done(result) => match chosen {
            WhatIfTable::Standings => Ok(tables::what_if_standings(result)),
            WhatIfTable::Gone => Ok(tables::would_be_gone(result)),
        },
    }
}
