//! Tables that both the pages and the API give, and the query that picks a part of one.

use serde::{Deserialize, Serialize};

use corehill_core::hill::Rules;
use corehill_report::{Column, Order, Row, Table, TableKind, TableWindow, Value};
use corehill_report::{
    ResultRow, SummaryRow, challenge_results_table, hill_table, standings_table, summary_table,
};

use crate::service::{
    Challenge, Error, HallOfFameEntry, HillSnapshot, OpponentResult, PushedOffMember, Result,
    ServedHill, Service, Turn, TurnKey, WarriorStatus, WarriorSummary, WhatIfResult,
};

/// The most rows and columns of a table of pairs, and the most turns, in an answer that is not a table.
pub const MAX_SIDE: usize = 250;

#[derive(Clone, Default, Serialize, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableQuery {
    /// The hill as it stood after this turn.
    #[param(nullable = false)]
    pub turn: Option<u32>,
    /// Rows to leave out at the start.
    #[param(nullable = false)]
    pub offset: Option<u32>,
    /// The most rows, and columns of a table of pairs.
    #[param(nullable = false)]
    pub limit: Option<u32>,
    /// Columns of a table of pairs to leave out at the start. By default, the offset.
    #[param(nullable = false)]
    pub column_offset: Option<u32>,
    /// Only warriors with this in their name or author.
    #[param(nullable = false)]
    pub q: Option<String>,
    /// The column to sort all the rows by, counted from 0.
    #[param(nullable = false)]
    pub sort: Option<u16>,
    /// Whether that puts the highest first.
    #[param(nullable = false)]
    pub falling: Option<bool>,
    /// Orders a page's heat maps by cluster.
    #[param(ignore)]
    pub clustered: Option<bool>,
}

impl TableQuery {
    pub fn window(&self, default: usize, most: usize) -> TableWindow {
        let limit = self.limit.map_or(default, |limit| limit as usize).min(most);
        let range = |offset: Option<u32>| {
            offset.unwrap_or(0) as usize..limit.saturating_add(offset.unwrap_or(0) as usize)
        };
        TableWindow {
            rows: range(self.offset),
            columns: range(self.column_offset.or(self.offset)),
            search: self.q.as_deref().unwrap_or_default().trim().to_owned(),
            order: self.sort.map(|column| Order {
                column: column.into(),
                is_falling: self.falling.unwrap_or_default(),
            }),
        }
    }

    pub fn query(&self) -> String {
        serde_urlencoded::to_string(self).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum HillTable {
    Figures(TableKind),
    Summary,
    HallOfFame,
}

impl HillTable {
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "summary" => Ok(Self::Summary),
            "hall-of-fame" => Ok(Self::HallOfFame),
            _ => name
                .parse()
                .map(Self::Figures)
                .map_err(|_| Error::NotFound("table")),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Figures(kind) => kind.into(),
            Self::Summary => "summary",
            Self::HallOfFame => "hall-of-fame",
        }
    }

    pub fn is_grid(self) -> bool {
        matches!(
            self,
            Self::Figures(TableKind::Distance1 | TableKind::Distance2 | TableKind::Matrix)
        )
    }

    pub fn is_offered_by(self, rules: &Rules) -> bool {
        !matches!(self, Self::Figures(kind) if !kind.is_offered_by(rules))
    }

    /// Of the hill as `snapshot` has it. A summary ends at its turn.
    pub async fn sheet(
        self,
        service: &Service,
        served: &ServedHill,
        snapshot: &HillSnapshot,
        window: &TableWindow,
    ) -> Result<Table> {
        self.check_offered(snapshot)?;
        match self {
            Self::Summary => Ok(summary(
                &served.key,
                &turns(service, served, snapshot.counters.turn, window).await?,
            )),
            Self::HallOfFame => Ok(hall_of_fame(
                service.hills.history.hall_of_fame(served).await?,
            )),
            Self::Figures(kind) => {
                hill_table(&snapshot.hill, kind, window).ok_or(Error::NotFound("table"))
            }
        }
    }

    pub fn check_offered(self, snapshot: &HillSnapshot) -> Result<()> {
        let what = "table on this hill: only an unlimited one has recursive scores, and a melee has no cells";
        self.is_offered_by(snapshot.hill.rules())
            .then_some(())
            .ok_or(Error::NotFound(what))
    }

    /// How many rows it has that a search leaves. The hall of fame has no pages, and counts as none.
    pub fn count_rows(self, snapshot: &HillSnapshot, window: &TableWindow) -> usize {
        match self {
            Self::Summary => snapshot.counters.turn as usize,
            Self::HallOfFame => 0,
            Self::Figures(_) => snapshot
                .hill
                .members()
                .iter()
                .filter(|member| window.finds(&member.entrant.warrior))
                .count(),
        }
    }
}

async fn turns(
    service: &Service,
    served: &ServedHill,
    last: u32,
    window: &TableWindow,
) -> Result<Vec<Turn>> {
    let Some(Order { column, is_falling }) = window.order else {
        return service
            .hills
            .history
            .turns(served, last, window.rows.clone())
            .await;
    };
    let keys = [
        TurnKey::Turn,
        TurnKey::Challenger,
        TurnKey::Rank,
        TurnKey::Went,
    ];
    let key = keys.get(column).copied().unwrap_or(TurnKey::Turn);
    service
        .hills
        .history
        .sorted_turns(served, last, window.rows.clone(), key, is_falling)
        .await
}

/// The standings of a what-if, with a last column that says who is on the real hill too.
pub fn what_if_standings(result: &WhatIfResult) -> Table {
    let hill = &result.hill;
    let mut sheet = standings_table(hill, hill.ranking());
    sheet
        .columns
        .push(Column::text("real_member", "Real member"));
    for (row, &member) in sheet.rows.iter_mut().zip(hill.ranking()) {
        let is_real = result.real_members.contains(&hill.warrior(member).id);
        row.mark = (!is_real).then_some("not on the real hill");
        row.values
            .push(Value::Text(if is_real { "yes" } else { "no" }.into()));
    }
    sheet
}

pub fn would_be_gone(result: &WhatIfResult) -> Table {
    let row = |gone: &PushedOffMember| {
        Row::from(vec![
            Value::from(gone.real_rank),
            Value::Warrior(gone.warrior.clone()),
            Value::Text(gone.warrior.author.clone()),
            Value::Count(gone.turn.into()),
            Value::Text(format!("It {}.", gone.reason)),
        ])
    };
    let columns = vec![
        Column::number("real_rank", "Real rank"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
        Column::number("turn", "Turn"),
        Column::prose("why", "Why"),
    ];
    Table {
        title: "Would be gone".into(),
        columns,
        rows: result.gone.iter().map(row).collect(),
    }
}

/// The paper's summary, with links to the hill after each turn and to each challenge.
fn summary(hill: &str, turns: &[Turn]) -> Table {
    let mut sheet = summary_table(turns.iter().map(|turn| SummaryRow {
        turn: turn.turn.into(),
        verdict: turn.verdict.as_ref(),
        departures: &turn.departures,
    }));
    sheet.columns.push(Column::text("when", "When"));
    for (row, turn) in sheet.rows.iter_mut().zip(turns) {
        row.values[0] = Value::CountLink(
            turn.turn.into(),
            format!("/hills/{hill}?turn={}", turn.turn),
        );
        let when = turn.at.to_string();
        row.values
            .push(turn.challenge.map_or(Value::Text(when.clone()), |id| {
                Value::Link(when, format!("/challenges/{id}"))
            }));
    }
    sheet
}

fn hall_of_fame(entries: Vec<HallOfFameEntry>) -> Table {
    let columns = vec![
        Column::number("place", "Place"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
        Column::number("age", "Age"),
        Column::text("now", "Now"),
    ];
    let mut rows = Vec::new();
    for (place, entry) in (1..).zip(entries) {
        let now = if entry.is_member {
            "on the hill"
        } else {
            "gone"
        };
        rows.push(Row::from(vec![
            Value::Count(place),
            Value::Warrior(entry.warrior.clone()),
            Value::Text(entry.warrior.author),
            Value::Count(entry.age),
            Value::Text(now.into()),
        ]));
    }
    Table {
        title: "Hall of fame".into(),
        columns,
        rows,
    }
}

fn hill_link(key: &str) -> Value {
    Value::Link(key.to_owned(), format!("/hills/{key}"))
}

pub fn challenges(title: &str, challenges: &[Challenge]) -> Table {
    let columns = vec![
        Column::text("challenger", "Challenger"),
        Column::text("author", "Author"),
        Column::text("hill", "Hill"),
        Column::text("state", "State"),
        Column::text("sent", "Sent"),
    ];
    Table {
        title: title.into(),
        columns,
        rows: challenges.iter().map(challenge_row).collect(),
    }
}

fn challenge_row(challenge: &Challenge) -> Row {
    let state = match &challenge.verdict {
        Some(verdict) if verdict.entered() => format!("rank {}", verdict.rank),
        Some(_) => "did not enter".to_owned(),
        None => challenge.state.to_string(),
    };
    Row::from(vec![
        Value::Link(
            challenge.warrior.name.clone(),
            format!("/challenges/{}", challenge.id),
        ),
        Value::Text(challenge.warrior.author.clone()),
        hill_link(&challenge.hill),
        Value::Text(state),
        Value::Text(challenge.sent_at.to_string()),
    ])
}

pub fn warriors(warriors: &[WarriorSummary]) -> Table {
    let columns = vec![
        Column::text("warrior", "Warrior"),
        Column::text("hill", "Hill"),
        Column::text("now", "Now"),
        Column::text("source", "Source"),
        Column::text("sent", "Sent"),
    ];
    Table {
        title: "Warriors".into(),
        columns,
        rows: warriors.iter().map(warrior_row).collect(),
    }
}

fn warrior_row(summary: &WarriorSummary) -> Row {
    let source = if summary.is_public {
        "public"
    } else {
        "secret"
    };
    Row::from(vec![
        Value::Warrior(summary.warrior.clone()),
        hill_link(&summary.hill),
        Value::Text(status_in_words(summary.status).into()),
        Value::Text(source.into()),
        Value::Text(summary.sent_at.to_string()),
    ])
}

/// The API gives these words too, so programs rely on them.
pub fn status_in_words(status: WarriorStatus) -> &'static str {
    match status {
        WarriorStatus::Waiting => "queued",
        WarriorStatus::Failed => "failed",
        WarriorStatus::Test => "test",
        WarriorStatus::Member => "on the hill",
        WarriorStatus::Leaving => "leaving",
        WarriorStatus::NeverEntered | WarriorStatus::Gone => "gone",
    }
}

pub fn challenge_results(results: &[OpponentResult], is_melee: bool) -> Table {
    let rows = results.iter().map(|result| ResultRow {
        warrior: &result.warrior,
        record: result.record,
        score: result.score,
    });
    challenge_results_table(rows, is_melee)
}
