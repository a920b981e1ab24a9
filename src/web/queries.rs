//! The query strings that both the pages and the API take.

use std::ops::Range;
use std::time::Duration;

use corehill_core::hill::Distance;
use corehill_report::json::Rule;
use corehill_report::{Order, TableWindow};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use uuid::Uuid;

use crate::service::{ServedHill, WhatIfRules};

/// The most rows on a page, or in an answer of the API that is not a download.
pub const MAX_ROWS: usize = 250;

/// How long a request waits for a what-if, if its sender can ask again.
pub const SHORT_WHAT_IF_WAIT: Duration = Duration::from_millis(80);
/// The slots in a what-if of an unlimited hill, unless the query gives a number.
const DEFAULT_WHAT_IF_SLOTS: usize = 20;

/// How many rows an answer has.
#[derive(Clone, Copy)]
pub struct PageSize {
    /// If the query gives no `limit`.
    pub default: usize,
    pub max: usize,
}

impl PageSize {
    pub const UNLIMITED: Self = Self {
        default: usize::MAX,
        max: usize::MAX,
    };
}

/// Picks a part of a hill's table.
#[derive(Clone, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableQuery {
    /// The hill as it stood after this turn.
    #[param(nullable = false)]
    pub turn: Option<u32>,
    /// Rows to leave out at the start.
    #[param(nullable = false)]
    pub offset: Option<u32>,
    /// The most rows to give. In a table of pairs, such as the matrix, also the most columns.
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
    /// Whether `sort` puts the highest value first.
    #[param(nullable = false)]
    pub falling: Option<bool>,
    /// Orders a page's heat maps by cluster.
    #[param(ignore)]
    pub clustered: Option<bool>,
}

impl TableQuery {
    /// Asks for nothing but a turn.
    pub fn at_turn(turn: Option<u32>) -> Self {
        Self {
            turn,
            ..Self::default()
        }
    }

    pub fn window(&self, size: PageSize) -> TableWindow {
        let limit = self.limit.map_or(size.default, |limit| limit as usize);
        let limit = limit.min(size.max);
        let order = self.sort.map(|column| Order {
            column: column.into(),
            is_falling: self.falling.unwrap_or(false),
        });
        TableWindow {
            rows: range(self.offset, limit),
            columns: range(self.column_offset.or(self.offset), limit),
            search: self.q.as_deref().unwrap_or_default().trim().to_owned(),
            order,
        }
    }

    pub fn to_query_string(&self) -> String {
        serde_urlencoded::to_string(self).unwrap_or_default()
    }
}

fn range(offset: Option<u32>, limit: usize) -> Range<usize> {
    let start = offset.unwrap_or(0) as usize;
    start..start.saturating_add(limit)
}

/// Two warriors of one hill.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Pair {
    pub a: Uuid,
    pub b: Uuid,
}

/// How the rules of a what-if differ from the hill's own.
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
    /// Takes from the hill whatever the query does not say.
    pub async fn rules_for(&self, served: &ServedHill) -> WhatIfRules {
        let last_turn = served.snapshot().await.counters.turn;
        WhatIfRules {
            rule: self.rule.map_or(served.rules.rule, Into::into),
            distance: self.distance.unwrap_or(served.rules.distance),
            slots: self
                .slots
                .or(served.rules.slots)
                .unwrap_or(DEFAULT_WHAT_IF_SLOTS),
            turn: self.turn.unwrap_or(last_turn),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(query: &str) -> TableWindow {
        let query: TableQuery = serde_urlencoded::from_str(query).unwrap();
        query.window(PageSize {
            default: 10,
            max: 20,
        })
    }

    #[test]
    fn a_limit_cannot_pass_the_largest_page() {
        assert_eq!(window("offset=5&limit=99").rows, 5..25);
    }

    #[test]
    fn the_columns_start_where_the_rows_do_unless_told_otherwise() {
        assert_eq!(window("offset=5").columns, 5..15);
        assert_eq!(window("offset=5&column_offset=0").columns, 0..10);
    }
}
