//! The pictures that stand under the tables of a hill's members.

use corehill_core::hill::{Distance, Duels, Hill, PushOffRule, Seat};
use corehill_report::pictures::{
    Marks, Picture, SimilarityPictures, distance_heat_map, matrix_heat_map,
};
use corehill_report::{Table, Value, order_by_cluster};

use super::tab::Tab;

/// Every table of members has the warrior's name in this column.
const WARRIOR_COLUMN: usize = 1;

/// The order of the members in a heat map.
#[derive(Clone, Copy)]
pub enum HeatMapOrder {
    ByCluster,
    ByRank,
}

impl HeatMapOrder {
    /// `members` must be in order of rank.
    fn apply(self, duels: Duels, members: &[Seat], distance: Distance) -> Vec<Seat> {
        match self {
            Self::ByCluster => order_by_cluster(duels, members, distance),
            Self::ByRank => members.to_vec(),
        }
    }
}

/// A heat map shows only the members that are on this page of the `table`.
pub fn pictures_of_tab(hill: &Hill, tab: Tab, table: &Table, order: HeatMapOrder) -> Vec<Picture> {
    let Some(duels) = hill.duels() else {
        return Vec::new();
    };
    let members = members_by_rank(hill, table);
    if members.len() < 2 {
        return Vec::new();
    }
    let rules = hill.rules();
    match tab {
        Tab::Standings if rules.rule == PushOffRule::Discriminant => {
            scores_against(hill, &[rules.distance])
        }
        Tab::Discriminants => scores_against(hill, &Distance::BOTH),
        Tab::Distances => {
            let mut heat_maps = Vec::new();
            for distance in Distance::BOTH {
                let ordered = order.apply(duels, &members, distance);
                heat_maps.push(distance_heat_map(duels, &ordered, distance));
            }
            heat_maps
        }
        Tab::Matrix => {
            let ordered = order.apply(duels, &members, rules.distance);
            vec![matrix_heat_map(duels, &ordered)]
        }
        _ => Vec::new(),
    }
}

fn members_by_rank(hill: &Hill, table: &Table) -> Vec<Seat> {
    let mut members = Vec::new();
    for row in &table.rows {
        if let Value::Warrior(warrior) = &row.values[WARRIOR_COLUMN]
            && let Some(seat) = hill.find(warrior.id)
        {
            members.push(seat);
        }
    }
    members.sort_by_key(|&seat| hill.figures(seat).rank);
    members
}

fn scores_against(hill: &Hill, distances: &[Distance]) -> Vec<Picture> {
    distances
        .iter()
        .filter_map(|&distance| SimilarityPictures::of(hill, distance, Marks::of(hill)))
        .map(|similarity| similarity.score_against_distance())
        .collect()
}
