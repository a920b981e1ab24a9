//! Hills, their tables and their past.

use std::ops::Range;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Download, Format, TableResponse};
use crate::hill::{Cell, Distance, Hill, Named, Rule, Terms, Window};
use crate::service::{Board, Clock, Error, Gone, Result, Ring, Sender, Supposition, Turn, WhatIf};
use crate::web::App;
use crate::web::tables::{self, HillTable, MAX_SIDE, Part};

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
    fn of(ring: &Ring, board: &Board) -> Self {
        let Clock { turn, age } = board.clock;
        let rules = board.hill.rules();
        let melee = rules.melee.as_ref().map(ToString::to_string);
        Self {
            key: ring.key.clone(),
            aliases: ring.aliases.clone(),
            title: ring.title.clone(),
            slots: rules.slots,
            rule: rules.rule,
            distance: rules.distance,
            melee,
            settings: rules.terms.as_played(),
            turn,
            age,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct HillView {
    /// All the members, of which `warriors` may be a page.
    members: usize,
    /// Best score first.
    warriors: Vec<MemberView>,
    /// Rows of `[wins, losses, ties]`, in the order of `warriors`. Empty on a melee hill.
    #[schema(value_type = Vec<Vec<Vec<u32>>>)]
    matrix: Vec<Vec<[u32; 3]>>,
}

impl HillView {
    pub fn of(hill: &Hill, window: &Window) -> Self {
        let ranking = &hill.table().ranking;
        // Nothing names the columns, so a search must leave the same ones as it does rows.
        let found: Vec<usize> = ranking.iter().copied().filter(|&member| window.finds(hill.named(member))).collect();
        let (rows, columns) = (window.rows(hill, &found), window.columns(&found));
        let row =
            |&(_, member): &(u64, usize)| columns.iter().map(|&opponent| hill.cell(member, opponent).into()).collect();
        Self {
            members: ranking.len(),
            warriors: rows.iter().map(|&(_, member)| MemberView::of(hill, member)).collect(),
            matrix: rows.iter().filter(|_| hill.has_matrix()).map(row).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct MemberView {
    #[serde(flatten)]
    named: Named,
    rank: usize,
    age: u64,
    #[serde(flatten)]
    total: Cell,
    score: u64,
    /// On an unlimited hill.
    recursive: Option<f64>,
    nearest1: Option<Uuid>,
    distance1: Option<f64>,
    discriminant1: Option<f64>,
    nearest2: Option<Uuid>,
    distance2: Option<f64>,
    discriminant2: Option<f64>,
}

impl MemberView {
    fn of(hill: &Hill, member: usize) -> Self {
        let figures = &hill.table().figures[member];
        let nearest = Distance::BOTH.map(|distance| figures.nearest(distance));
        let [nearest1, nearest2] = nearest.map(|nearest| Some(hill.named(nearest?.member).id));
        let [distance1, distance2] = nearest.map(|nearest| Some(nearest?.distance()));
        let [discriminant1, discriminant2] = Distance::BOTH.map(|distance| figures.discriminant(distance));
        Self {
            named: hill.named(member).clone(),
            rank: figures.rank,
            age: hill.members()[member].age,
            total: figures.total,
            score: figures.score,
            recursive: figures.recursive,
            nearest1,
            distance1,
            discriminant1,
            nearest2,
            distance2,
            discriminant2,
        }
    }
}

/// The hills.
#[utoipa::path(get, path = "/hills", responses((status = 200, description = "In the keeper's order", body = Vec<HillInfo>)))]
pub async fn list_hills(State(service): State<App>) -> Json<Vec<HillInfo>> {
    let mut hills = Vec::new();
    for ring in service.rings() {
        hills.push(HillInfo::of(ring, &*ring.board().await));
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
#[utoipa::path(get, path = "/hills/{key}", params(("key" = String, Path), Part), responses((status = 200, description = "The hill", body = WholeHill)))]
pub async fn show_hill(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<Part>,
) -> Result<Json<WholeHill>> {
    let ring = service.ring(&key)?;
    let board = service.board_after(ring, part.turn).await?;
    let window = part.window(board.hill.rules().slots.map_or(PAGE, |_| MAX_SIDE), MAX_SIDE);
    Ok(Json(WholeHill { info: HillInfo::of(ring, &board), view: HillView::of(&board.hill, &window) }))
}

/// A table as the pages show it. With no `limit`, it is whole.
#[utoipa::path(get, path = "/hills/{key}/tables/{table}", responses(TableResponse), params(
    ("key" = String, Path),
    ("table" = String, Path, description = "standings, recursive, discriminant1, discriminant2, distance1, distance2, matrix, summary or hall-of-fame"),
    Part,
    Download,
))]
pub async fn show_table(
    State(service): State<App>,
    Path((key, table)): Path<(String, String)>,
    Query(part): Query<Part>,
    Query(download): Query<Download>,
) -> Result<Response> {
    let ring = service.ring(&key)?.clone();
    let table = HillTable::named(&table)?;
    let board = service.board_after(&ring, part.turn.filter(|_| matches!(table, HillTable::Figures(_)))).await?;
    table.check_offered(&board)?;
    let window = part.window(usize::MAX, usize::MAX);
    let columns = if table.is_grid() { window.columns(&board.hill.table().ranking).len() + 2 } else { LIST_COLUMNS };
    if table.is_grid() && window.order.is_some() && columns > MAX_SIDE + 2 {
        return Err(Error::Invalid(format!("To sort a table of pairs, give a `limit` of at most {MAX_SIDE}.")));
    }
    let rows = window.rows.start..window.rows.end.min(table.count_rows(&board, &window));
    let sheet = move |rows: Range<usize>| {
        let (service, ring, board) = (service.clone(), ring.clone(), board.clone());
        let window = Window { rows, ..window.clone() };
        async move { table.sheet(&service, &ring, &board, &window).await }
    };
    download.in_pieces(rows, columns, sheet).await
}

/// A hill's challenges and withdrawals, newest first.
#[utoipa::path(get, path = "/hills/{key}/turns", params(("key" = String, Path), Part), responses((status = 200, description = "The turns", body = Vec<Turn>)))]
pub async fn list_turns(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<Part>,
) -> Result<Json<Vec<Turn>>> {
    let rows = part.window(PAGE, MAX_SIDE).rows;
    let ring = service.ring(&key)?;
    Ok(Json(service.turns(ring, ring.board().await.clock.turn, rows).await?))
}

/// What differs from the hill's own rules.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Suppose {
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

impl Suppose {
    pub async fn about(&self, ring: &Ring) -> Supposition {
        Supposition {
            rule: self.rule.unwrap_or(ring.rules.rule),
            distance: self.distance.unwrap_or(ring.rules.distance),
            slots: self.slots.or(ring.rules.slots).unwrap_or(20),
            turn: self.turn.unwrap_or(ring.board().await.clock.turn),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct WhatIfView<'a> {
    turn: u32,
    replayed: u32,
    /// Null until every turn has been replayed.
    hill: Option<HillView>,
    /// The members of the real hill that would have gone.
    #[schema(value_type = Vec<Gone>)]
    gone: &'a [Gone],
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
    get, path = "/hills/{key}/what-if", params(("key" = String, Path), Suppose, WhichTable, Download),
    responses((status = 200, description = "The replay, or one of its tables", body = WhatIfView)),
)]
pub async fn show_what_if(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(suppose): Query<Suppose>,
    Query(which): Query<WhichTable>,
    Query(download): Query<Download>,
    sender: Sender,
) -> Result<Response> {
    let ring = service.ring(&key)?;
    let supposition @ Supposition { turn, .. } = suppose.about(ring).await;
    let table = which.table.or((download.format != Format::Json).then_some(WhatIfTable::Standings));
    let patience = if table.is_some() { DOWNLOAD_PATIENCE } else { WHAT_IF_PATIENCE };
    match (service.what_if(ring, supposition, &sender, patience).await?, table) {
        (WhatIf::Replaying(replayed), None) => {
            Ok(Json(WhatIfView { turn, replayed, hill: None, gone: &[], has_assumed_rules: false }).into_response())
        }
        (WhatIf::Replaying(replayed), Some(_)) => {
            Err(Error::TooOften { reason: format!("Only {replayed} of {turn} turns are replayed yet."), seconds: 30 })
        }
        (WhatIf::Done(supposed), None) => {
            let hill = Some(HillView::of(&supposed.hill, &Window::ALL));
            Ok(Json(WhatIfView {
                turn,
                replayed: turn,
                hill,
                gone: &supposed.gone,
                has_assumed_rules: supposed.has_assumed_rules,
            })
            .into_response())
        }
        (WhatIf::Done(supposed), Some(WhatIfTable::Standings)) => {
            Ok(download.of(&tables::supposed_standings(&supposed)))
        }
        (WhatIf::Done(supposed), Some(WhatIfTable::Gone)) => Ok(download.of(&tables::would_be_gone(&supposed))),
    }
}
