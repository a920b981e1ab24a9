//! Hills, their tables and their past.

use std::ops::Range;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::terms::Terms;
use super::wire::Time;
use super::{Download, Format, TableResponse};
use crate::service::{
    self, Error, HillCounters, HillSnapshot, PushedOffMember, Result, Sender, ServedHill, WhatIf,
    WhatIfRules,
};
use crate::web::App;
use crate::web::tables::{self, HillTable, MAX_SIDE, TableQuery};
use corehill_core::hill::Distance;
use corehill_report::TableWindow;
use corehill_report::json::{Departure, HillView, Reason, Rule, Verdict, Warrior};

/// Rows of an unlimited hill, and turns, unless the query asks for another number.
const PAGE: usize = 100;
/// About as many as any table has that is not of pairs.
const LIST_COLUMNS: usize = 16;
/// How long a download waits for its what-if, and how long a request that can ask again does.
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(60);
pub const WHAT_IF_PATIENCE: Duration = Duration::from_millis(80);

#[derive(Serialize, ToSchema)]
pub struct HillInfo {
    key: String,
    aliases: Vec<String>,
    title: String,
    /// Null for an unlimited hill.
    slots: Option<usize>,
    rule: Rule,
    #[schema(value_type = u8)]
    distance: Distance,
    /// The score formula of a melee hill.
    melee: Option<String>,
    settings: Terms,
    /// Its challenges and withdrawals so far.
    turn: u32,
    /// Its successful challenges so far.
    age: u32,
}

impl HillInfo {
    fn of(served: &ServedHill, snapshot: &HillSnapshot) -> Self {
        let HillCounters { turn, age } = snapshot.counters;
        let rules = snapshot.hill.rules();
        let melee = rules.melee.as_ref().map(ToString::to_string);
        Self {
            key: served.key.clone(),
            aliases: served.aliases.clone(),
            title: served.title.clone(),
            slots: rules.slots,
            rule: rules.rule.into(),
            distance: rules.distance,
            melee,
            settings: Terms::from(&rules.terms),
            turn,
            age,
        }
    }
}

/// A challenge, or else a withdrawal.
#[derive(Serialize, ToSchema)]
pub struct Turn {
    turn: u32,
    at: Time,
    challenge: Option<Uuid>,
    verdict: Option<Verdict>,
    departures: Vec<Departure>,
}

impl From<&service::Turn> for Turn {
    fn from(turn: &service::Turn) -> Self {
        Self {
            turn: turn.turn,
            at: turn.at.into(),
            challenge: turn.challenge,
            verdict: turn.verdict.as_ref().map(Verdict::from),
            departures: turn.departures.iter().map(Departure::from).collect(),
        }
    }
}

/// A member of the real hill that would have gone.
#[derive(Serialize, ToSchema)]
struct Gone {
    warrior: Warrior,
    real_rank: usize,
    /// The turn in which it would have gone.
    turn: u32,
    reason: Reason,
}

impl From<&PushedOffMember> for Gone {
    fn from(member: &PushedOffMember) -> Self {
        Self {
            warrior: Warrior::from(&member.warrior),
            real_rank: member.real_rank.0,
            turn: member.turn,
            reason: Reason::from(&member.reason),
        }
    }
}

/// The hills.
#[utoipa::path(get, path = "/hills", responses((status = 200, description = "In the keeper's order", body = Vec<HillInfo>)))]
pub async fn list_hills(State(service): State<App>) -> Json<Vec<HillInfo>> {
    let mut hills = Vec::new();
    for served in service.hills.all() {
        hills.push(HillInfo::of(served, &*served.snapshot().await));
    }
    Json(hills)
}

#[derive(Serialize, ToSchema)]
pub struct WholeHill {
    #[serde(flatten)]
    info: HillInfo,
    #[serde(flatten)]
    view: HillView,
}

/// A hill's members and matrix. An unlimited hill gives 100 at a time, and no hill over 250.
#[utoipa::path(get, path = "/hills/{key}", params(("key" = String, Path), TableQuery), responses((status = 200, description = "The hill", body = WholeHill)))]
pub async fn show_hill(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<TableQuery>,
) -> Result<Json<WholeHill>> {
    let served = service.hills.find(&key)?;
    let snapshot = service
        .hills
        .history
        .snapshot_after(served, part.turn)
        .await?;
    let window = part.window(
        snapshot.hill.rules().slots.map_or(PAGE, |_| MAX_SIDE),
        MAX_SIDE,
    );
    Ok(Json(WholeHill {
        info: HillInfo::of(served, &snapshot),
        view: HillView::of(&snapshot.hill, &window),
    }))
}

/// A table as the pages show it. With no `limit`, it is whole.
#[utoipa::path(get, path = "/hills/{key}/tables/{table}", responses(TableResponse), params(
    ("key" = String, Path),
    ("table" = String, Path, description = "standings, recursive, discriminant1, discriminant2, distance1, distance2, matrix, summary or hall-of-fame"),
    TableQuery,
    Download,
))]
pub async fn show_table(
    State(service): State<App>,
    Path((key, table)): Path<(String, String)>,
    Query(part): Query<TableQuery>,
    Query(download): Query<Download>,
) -> Result<Response> {
    let served = service.hills.find(&key)?.clone();
    let table = HillTable::named(&table)?;
    let snapshot = service
        .hills
        .history
        .snapshot_after(
            &served,
            part.turn.filter(|_| matches!(table, HillTable::Figures(_))),
        )
        .await?;
    table.check_offered(&snapshot)?;
    let window = part.window(usize::MAX, usize::MAX);
    let columns = if table.is_grid() {
        window.seats_in_columns(snapshot.hill.ranking()).len() + 2
    } else {
        LIST_COLUMNS
    };
    if table.is_grid() && window.order.is_some() && columns > MAX_SIDE + 2 {
        return Err(Error::Invalid(format!(
            "To sort a table of pairs, give a `limit` of at most {MAX_SIDE}."
        )));
    }
    let rows = window.rows.start..window.rows.end.min(table.count_rows(&snapshot, &window));
    let sheet = move |rows: Range<usize>| {
        let (service, served, snapshot) = (service.clone(), served.clone(), snapshot.clone());
        let window = TableWindow {
            rows,
            ..window.clone()
        };
        async move { table.sheet(&service, &served, &snapshot, &window).await }
    };
    download.in_pieces(rows, columns, sheet).await
}

/// A hill's challenges and withdrawals, newest first.
#[utoipa::path(get, path = "/hills/{key}/turns", params(("key" = String, Path), TableQuery), responses((status = 200, description = "The turns", body = Vec<Turn>)))]
pub async fn list_turns(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<TableQuery>,
) -> Result<Json<Vec<Turn>>> {
    let rows = part.window(PAGE, MAX_SIDE).rows;
    let served = service.hills.find(&key)?;
    Ok(Json(
        service
            .hills
            .history
            .turns(served, served.snapshot().await.counters.turn, rows)
            .await?
            .iter()
            .map(Turn::from)
            .collect(),
    ))
}

/// What differs from the hill's own rules.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WhatIfQuery {
    #[param(nullable = false)]
    rule: Option<Rule>,
    #[param(value_type = Option<u8>, minimum = 1, maximum = 2, nullable = false)]
    distance: Option<Distance>,
    #[param(minimum = 1, maximum = 100, nullable = false)]
    pub slots: Option<usize>,
    /// The last turn to replay. Give it when asking again, or a new challenge starts a new replay.
    #[param(nullable = false)]
    turn: Option<u32>,
}

impl WhatIfQuery {
    pub async fn about(&self, served: &ServedHill) -> WhatIfRules {
        WhatIfRules {
            rule: self.rule.map_or(served.rules.rule, Into::into),
            distance: self.distance.unwrap_or(served.rules.distance),
            slots: self.slots.or(served.rules.slots).unwrap_or(20),
            turn: self.turn.unwrap_or(served.snapshot().await.counters.turn),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct WhatIfView {
    turn: u32,
    replayed: u32,
    /// Null until every turn has been replayed.
    hill: Option<HillView>,
    /// The members of the real hill that would have gone.
    gone: Vec<Gone>,
    /// The rules of the earliest turns were not recorded, so the earliest known were used.
    has_assumed_rules: bool,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WhatIfTable {
    Standings,
    Gone,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WhichTable {
    /// Gives only this table, and waits for it. With `format=csv` or `text` the default is the standings.
    #[param(nullable = false)]
    table: Option<WhatIfTable>,
}

/// The hill that the same entries would have left under other rules. Ask again until it is there.
#[utoipa::path(
    get, path = "/hills/{key}/what-if", params(("key" = String, Path), WhatIfQuery, WhichTable, Download),
    responses((status = 200, description = "The replay, or one of its tables", body = WhatIfView)),
)]
pub async fn show_what_if(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(query): Query<WhatIfQuery>,
    Query(which): Query<WhichTable>,
    Query(download): Query<Download>,
    sender: Sender,
) -> Result<Response> {
    let served = service.hills.find(&key)?;
    let what_if_rules @ WhatIfRules { turn, .. } = query.about(served).await;
    let table = which
        .table
        .or((download.format != Format::Json).then_some(WhatIfTable::Standings));
    let patience = if table.is_some() {
        DOWNLOAD_PATIENCE
    } else {
        WHAT_IF_PATIENCE
    };
    match (
        service
            .study
            .what_ifs
            .get_or_start(served, what_if_rules, &sender, patience)
            .await?,
        table,
    ) {
        (WhatIf::Replaying(replayed), None) => Ok(Json(WhatIfView {
            turn,
            replayed,
            hill: None,
            gone: Vec::new(),
            has_assumed_rules: false,
        })
        .into_response()),
        (WhatIf::Replaying(replayed), Some(_)) => Err(Error::TooOften {
            reason: format!("Only {replayed} of {turn} turns are replayed yet."),
            seconds: 30,
        }),
        (WhatIf::Done(result), None) => {
            let hill = Some(HillView::of(&result.hill, &TableWindow::ALL));
            Ok(Json(WhatIfView {
                turn,
                replayed: turn,
                hill,
                gone: result.gone.iter().map(Gone::from).collect(),
                has_assumed_rules: result.has_assumed_rules,
            })
            .into_response())
        }
        (WhatIf::Done(result), Some(WhatIfTable::Standings)) => {
            Ok(download.of(&tables::what_if_standings(&result)))
        }
        (WhatIf::Done(result), Some(WhatIfTable::Gone)) => {
            Ok(download.of(&tables::would_be_gone(&result)))
        }
    }
}
