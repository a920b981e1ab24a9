//! Groups of warriors that are near each other. Astolfi's article calls them "equivalence classes".

use corehill_core::hill::{Distance, Duels, Seat};
use kodama::{Method, linkage};

/// More groups than this could not be told apart by colour.
const MAX_GROUPS: usize = 7;

/// Orders these members so that those with similar results stand together.
pub fn order_by_cluster(duels: Duels, members: &[Seat], distance: Distance) -> Vec<Seat> {
    let clusters = Clusters::of(duels, members, distance);
    clusters.order.iter().map(|&index| members[index]).collect()
}

/// Two clusters that become one.
///
/// With `n` warriors, the clusters below `n` are the warriors themselves, and merge `k` makes cluster `n + k`.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub first: usize,
    pub second: usize,
    /// How unlike the two clusters are.
    pub height: f64,
}

/// A tree of warriors, and the groups that it is cut into. A warrior is known by its index in the given list.
#[derive(Clone, Debug)]
pub struct Clusters {
    pub merges: Vec<Merge>,
    /// The warriors from one side of the tree to the other, so the members of a group stand together.
    pub order: Vec<usize>,
    /// Each warrior's group. Groups are numbered from 0, along `order`.
    pub groups: Vec<usize>,
}

impl Clusters {
    pub fn of(duels: Duels, members: &[Seat], distance: Distance) -> Self {
        let between = |a: usize, b: usize| duels.distance(members[a], members[b], distance);
        let tree = Tree::build(members.len(), &between);
        let mut groups = vec![0; members.len()];
        for (number, group) in tree.best_cut(&between).into_iter().enumerate() {
            for warrior in group {
                groups[warrior] = number;
            }
        }
        Self {
            order: tree.cut(1).concat(),
            merges: tree.merges,
            groups,
        }
    }
}

/// The indices of some warriors.
type Group = Vec<usize>;

struct Tree {
    warriors: usize,
    merges: Vec<Merge>,
}

impl Tree {
    /// Uses Ward's linkage, which does not give each odd warrior a group of its own.
    fn build(warriors: usize, between: &impl Fn(usize, usize) -> f64) -> Self {
        let mut distances = Vec::new();
        for a in 0..warriors {
            for b in a + 1..warriors {
                distances.push(between(a, b));
            }
        }
        let merges = linkage(&mut distances, warriors, Method::Ward)
            .steps()
            .iter()
            .map(|step| Merge {
                first: step.cluster1,
                second: step.cluster2,
                height: step.dissimilarity,
            })
            .collect();
        Self { warriors, merges }
    }

    /// The cut with the best silhouette. Fewer than three warriors have no cut to choose, and give no groups.
    fn best_cut(&self, between: &impl Fn(usize, usize) -> f64) -> Vec<Group> {
        let most_groups = MAX_GROUPS.min(self.warriors.saturating_sub(1));
        let mut best = Vec::new();
        let mut best_silhouette = f64::NEG_INFINITY;
        for groups in 2..=most_groups {
            let cut = self.cut(groups);
            let silhouette = silhouette(&cut, between);
            if silhouette >= best_silhouette {
                best = cut;
                best_silhouette = silhouette;
            }
        }
        best
    }

    /// Undoes the last merges, until so many groups are left.
    fn cut(&self, groups: usize) -> Vec<Group> {
        let clusters = self.warriors + self.merges.len();
        let Some(root) = clusters.checked_sub(1) else {
            return Vec::new();
        };
        let first_undone = clusters - (groups - 1);
        self.clusters_below(root, first_undone)
            .into_iter()
            .map(|cluster| self.clusters_below(cluster, self.warriors))
            .collect()
    }

    /// Splits a cluster until every part has a number below `limit`.
    fn clusters_below(&self, cluster: usize, limit: usize) -> Vec<usize> {
        if cluster < limit {
            return vec![cluster];
        }
        let merge = self.merges[cluster - self.warriors];
        let mut parts = self.clusters_below(merge.first, limit);
        parts.extend(self.clusters_below(merge.second, limit));
        parts
    }
}

/// How well the warriors fit their groups, summed over all. A warrior that is alone in its group adds nothing.
fn silhouette(groups: &[Group], between: &impl Fn(usize, usize) -> f64) -> f64 {
    let mut sum = 0.0;
    for own in groups.iter().filter(|group| group.len() > 1) {
        for &warrior in own {
            let inside = total_distance(warrior, own, between) / (own.len() - 1) as f64;
            let outside = groups
                .iter()
                .filter(|&group| group != own)
                .map(|group| total_distance(warrior, group, between) / group.len() as f64)
                .fold(f64::MAX, f64::min);
            sum += (outside - inside) / outside.max(inside).max(f64::MIN_POSITIVE);
        }
    }
    sum
}

fn total_distance(warrior: usize, group: &Group, between: &impl Fn(usize, usize) -> f64) -> f64 {
    group.iter().map(|&other| between(warrior, other)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hills::hill_of_three_kinds;

    fn clusters_of_three_kinds(members: usize) -> Clusters {
        let hill = hill_of_three_kinds(members);
        let seats: Vec<Seat> = hill.seats().collect();
        Clusters::of(hill.duels().unwrap(), &seats, Distance::One)
    }

    #[test]
    fn warriors_share_a_group_only_if_they_are_of_one_kind() {
        let groups = clusters_of_three_kinds(12).groups;
        for a in 0..12 {
            for b in 0..12 {
                assert_eq!(groups[a] == groups[b], a % 3 == b % 3, "{a} and {b}");
            }
        }
    }

    #[test]
    fn the_members_of_a_group_stand_together() {
        let Clusters { groups, order, .. } = clusters_of_three_kinds(12);
        let in_order: Vec<usize> = order.iter().map(|&warrior| groups[warrior]).collect();
        assert_eq!(in_order, [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]);
    }

    #[test]
    fn two_warriors_are_one_group() {
        assert_eq!(clusters_of_three_kinds(2).groups, [0, 0]);
    }
}
