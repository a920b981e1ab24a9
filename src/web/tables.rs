//! Tables that both the pages and the API give, and the query that picks a part of one.

use serde::{Deserialize, Serialize};

use crate::hill::{Column, Order, Row, Rules, Sheet, TableKind, Value, Window};
use crate::service::{
    Board, Challenge, Error, Fame, Gone, Listed, Outcome, Result, Ring, Service, SupposedHill, Turn, TurnKey,
};

/// The most rows and columns of a table of pairs, and the most turns, in an answer that is not a table.
pub const MAX_SIDE: usize = 250;

#[derive(Clone, Default, Serialize, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Part {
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

impl Part {
    pub fn window(&self, default: usize, most: usize) -> Window {
        let limit = self.limit.map_or(default, |limit| limit as usize).min(most);
        let range =
            |offset: Option<u32>| offset.unwrap_or(0) as usize..limit.saturating_add(offset.unwrap_or(0) as usize);
        Window {
            rows: range(self.offset),
            columns: range(self.column_offset.or(self.offset)),
            search: self.q.as_deref().unwrap_or_default().trim().to_owned(),
            order: self
                .sort
                .map(|column| Order { column: column.into(), is_falling: self.falling.unwrap_or_default() }),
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
            _ => name.parse().map(Self::Figures).map_err(|_| Error::NotFound("table")),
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
        matches!(self, Self::Figures(TableKind::Distance1 | TableKind::Distance2 | TableKind::Matrix))
    }

    pub fn is_offered_by(self, rules: &Rules) -> bool {
        !matches!(self, Self::Figures(kind) if !TableKind::offered_by(rules).contains(&kind))
    }

    /// Of the hill as `board` has it. A summary ends at its turn.
    pub async fn sheet(self, service: &Service, ring: &Ring, board: &Board, window: &Window) -> Result<Sheet> {
        self.check_offered(board)?;
        match self {
            Self::Summary => Ok(summary(&ring.key, &turns(service, ring, board.clock.turn, window).await?)),
            Self::HallOfFame => Ok(hall_of_fame(service.hall_of_fame(ring).await?)),
            Self::Figures(kind) => Ok(board.hill.sheet(kind, window)),
        }
    }

    pub fn check_offered(self, board: &Board) -> Result<()> {
        let what = "table on this hill: only an unlimited one has recursive scores, and a melee has no cells";
        self.is_offered_by(board.hill.rules()).then_some(()).ok_or(Error::NotFound(what))
    }

    /// How many rows it has that a search leaves. The hall of fame has no pages, and counts as none.
    pub fn count_rows(self, board: &Board, window: &Window) -> usize {
        match self {
            Self::Summary => board.clock.turn as usize,
            Self::HallOfFame => 0,
            Self::Figures(_) => {
                board.hill.members().iter().filter(|member| window.finds(&member.entrant.named)).count()
            }
        }
    }
}

async fn turns(service: &Service, ring: &Ring, last: u32, window: &Window) -> Result<Vec<Turn>> {
    let Some(Order { column, is_falling }) = window.order else {
        return service.turns(ring, last, window.rows.clone()).await;
    };
    let keys = [TurnKey::Turn, TurnKey::Challenger, TurnKey::Rank, TurnKey::Went];
    let key = keys.get(column).copied().unwrap_or(TurnKey::Turn);
    service.sorted_turns(ring, last, window.rows.clone(), key, is_falling).await
}

/// The standings of a what-if, with a last column that says who is on the real hill too.
pub fn supposed_standings(supposed: &SupposedHill) -> Sheet {
    let hill = &supposed.hill;
    let mut sheet = hill.sheet(TableKind::Standings, &Window::ALL);
    sheet.columns.push(Column::text("Real member"));
    for (row, &member) in sheet.rows.iter_mut().zip(&hill.table().ranking) {
        let is_real = supposed.real_members.contains(&hill.named(member).id);
        row.mark = (!is_real).then_some("not on the real hill");
        row.values.push(Value::Text(if is_real { "yes" } else { "no" }.into()));
    }
    sheet
}

pub fn would_be_gone(supposed: &SupposedHill) -> Sheet {
    let row = |gone: &Gone| {
        Row::from(vec![
            Value::Count(gone.real_rank as u64),
            Value::Warrior(gone.warrior.clone()),
            Value::Text(gone.warrior.author.clone()),
            Value::Count(gone.turn.into()),
            Value::Text(format!("It {}.", gone.reason)),
        ])
    };
    let columns = vec![
        Column::number("Real rank"),
        Column::text("Warrior"),
        Column::text("Author"),
        Column::number("Turn"),
        Column::prose("Why"),
    ];
    Sheet { title: "Would be gone".into(), columns, rows: supposed.gone.iter().map(row).collect() }
}

/// The paper's summary, with links to the hill after each turn and to each challenge.
fn summary(hill: &str, turns: &[Turn]) -> Sheet {
    let mut sheet =
        Sheet::summary(turns.iter().map(|turn| (turn.turn.into(), turn.verdict.as_ref(), &turn.departures[..])));
    sheet.columns.push(Column::text("When"));
    for (row, turn) in sheet.rows.iter_mut().zip(turns) {
        row.values[0] = Value::Link(turn.turn.to_string(), format!("/hills/{hill}?turn={}", turn.turn));
        let when = turn.at.to_string();
        row.values.push(
            turn.challenge.map_or(Value::Text(when.clone()), |id| Value::Link(when, format!("/challenges/{id}"))),
        );
    }
    sheet
}

fn hall_of_fame(famous: Vec<Fame>) -> Sheet {
    let row = |(place, Fame { named, age, is_member }): (u64, Fame)| {
        let [author, now] = [named.author.as_str(), if is_member { "on the hill" } else { "gone" }]
            .map(|text| Value::Text(text.into()));
        vec![Value::Count(place), Value::Warrior(named), author, Value::Count(age), now].into()
    };
    let texts = ["Warrior", "Author"].map(Column::text);
    let columns =
        [Column::number("Place")].into_iter().chain(texts).chain([Column::number("Age"), Column::text("Now")]);
    Sheet { title: "Hall of fame".into(), columns: columns.collect(), rows: (1..).zip(famous).map(row).collect() }
}

fn hill_link(key: &str) -> Value {
    Value::Link(key.to_owned(), format!("/hills/{key}"))
}

fn list(title: &str, columns: [&str; 5], rows: impl Iterator<Item = [Value; 5]>) -> Sheet {
    Sheet {
        title: title.into(),
        columns: columns.map(Column::text).into(),
        rows: rows.map(|row| Row::from(Vec::from(row))).collect(),
    }
}

pub fn challenges(title: &str, challenges: &[Challenge]) -> Sheet {
    let row = |challenge: &Challenge| {
        let state = match &challenge.verdict {
            Some(verdict) if verdict.entered() => format!("rank {}", verdict.rank),
            Some(_) => "did not enter".to_owned(),
            None => challenge.state.to_string(),
        };
        let challenger = Value::Link(challenge.warrior.name.clone(), format!("/challenges/{}", challenge.id));
        [
            challenger,
            Value::Text(challenge.warrior.author.clone()),
            hill_link(&challenge.hill),
            Value::Text(state),
            Value::Text(challenge.sent_at.to_string()),
        ]
    };
    list(title, ["Challenger", "Author", "Hill", "State", "Sent"], challenges.iter().map(row))
}

pub fn warriors(warriors: &[Listed]) -> Sheet {
    let row = |warrior: &Listed| {
        let source = Value::Text(if warrior.is_public { "public" } else { "secret" }.into());
        [
            Value::Warrior(warrior.named.clone()),
            hill_link(&warrior.hill),
            Value::Text(warrior.standing.clone()),
            source,
            Value::Text(warrior.sent_at.to_string()),
        ]
    };
    list("Warriors", ["Warrior", "Hill", "Now", "Source", "Sent"], warriors.iter().map(row))
}

pub fn outcomes(outcomes: &[Outcome], is_melee: bool) -> Sheet {
    let (title, who) = if is_melee {
        ("Each warrior's results in the melee", "Warrior")
    } else {
        ("Its results against each opponent", "Opponent")
    };
    Sheet::of_results(title, who, outcomes.iter().map(|outcome| (&outcome.warrior, outcome.cell, outcome.score)))
}
