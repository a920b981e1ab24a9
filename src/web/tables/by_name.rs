//! A hill's tables, by the names that they have in the API's paths.

use corehill_core::hill::Rules;
use corehill_report::{Table, TableKind, TableWindow, hill_table};

use super::history::{hall_of_fame, summary};
use crate::service::{Error, HillSnapshot, Result, ServedHill, Service};

#[derive(Clone, Copy, PartialEq)]
pub enum HillTable {
    /// A table of the members after one turn.
    Members(TableKind),
    Summary,
    HallOfFame,
}

impl HillTable {
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "summary" => Ok(Self::Summary),
            "hall-of-fame" => Ok(Self::HallOfFame),
            _ => {
                let kind = name.parse().map_err(|_| Error::NotFound("table"))?;
                Ok(Self::Members(kind))
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Members(kind) => kind.into(),
            Self::Summary => "summary",
            Self::HallOfFame => "hall-of-fame",
        }
    }

    /// Whether the table has a column for each member, as well as a row.
    pub fn is_of_pairs(self) -> bool {
        matches!(
            self,
            Self::Members(TableKind::Distance1 | TableKind::Distance2 | TableKind::Matrix)
        )
    }

    pub fn is_offered_by(self, rules: &Rules) -> bool {
        match self {
            Self::Members(kind) => kind.is_offered_by(rules),
            Self::Summary | Self::HallOfFame => true,
        }
    }

    pub fn check_offered(self, snapshot: &HillSnapshot) -> Result<()> {
        if !self.is_offered_by(snapshot.hill.rules()) {
            return Err(Error::NotFound(
                "table on this hill: only an unlimited one has recursive scores, and a melee has no one-on-one results",
            ));
        }
        Ok(())
    }

    /// The part of the table that the window shows. A summary ends at the snapshot's turn.
    pub async fn build(
        self,
        service: &Service,
        served: &ServedHill,
        snapshot: &HillSnapshot,
        window: &TableWindow,
    ) -> Result<Table> {
        match self {
            Self::Members(kind) => {
                hill_table(&snapshot.hill, kind, window).ok_or(Error::NotFound("table"))
            }
            Self::Summary => {
                let summary = summary(service, served, snapshot.counters.turn, window).await?;
                Ok(summary.table)
            }
            Self::HallOfFame => hall_of_fame(service, served).await,
        }
    }

    /// The rows on all the pages together, after the window's search. The hall of fame has no pages, and gives 0.
    pub fn count_rows(self, snapshot: &HillSnapshot, window: &TableWindow) -> usize {
        match self {
            Self::Members(_) => snapshot
                .hill
                .members()
                .iter()
                .filter(|member| window.finds(&member.entrant.warrior))
                .count(),
            Self::Summary => snapshot.counters.turn as usize,
            Self::HallOfFame => 0,
        }
    }
}
