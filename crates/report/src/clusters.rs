//! The paper's "equivalence classes": groups of warriors that are near each other.

use kodama::{Method, linkage};

use corehill_core::hill::{Distance, Duels, Seat};

/// As many as can be told apart by colour.
const MAX_GROUPS: usize = 7;

/// Two clusters becoming one. Of `n` warriors, clusters below `n` are those, and merge `k` makes cluster `n + k`.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub parts: [usize; 2],
    /// How unlike the two are.
    pub height: f64,
}

/// Warriors are known here by their place in the list that was given.
#[derive(Clone, Debug)]
pub struct Clusters {
    pub merges: Vec<Merge>,
    /// The leaves of the tree from one side to the other, so that each group is a run.
    pub order: Vec<usize>,
    /// Each warrior's group, numbered along `order`.
    pub groups: Vec<usize>,
}

impl Clusters {
    /// By Ward's linkage, which does not spend its groups on lone oddities. The tree is cut into the number of groups that gives the best mean silhouette.
    pub fn of(duels: Duels, members: &[Seat], distance: Distance) -> Self {
        let count = members.len();
        let between = |a: usize, b: usize| duels.distance(members[a], members[b], distance);
        let mut pairs: Vec<f64> = (0..count)
            .flat_map(|a| (a + 1..count).map(move |b| between(a, b)))
            .collect();
        let tree = linkage(&mut pairs, count, Method::Ward);
        let merge = |step: &kodama::Step<f64>| Merge {
            parts: [step.cluster1, step.cluster2],
            height: step.dissimilarity,
        };
        let mut clusters = Self {
            merges: tree.steps().iter().map(merge).collect(),
            order: Vec::new(),
            groups: Vec::new(),
        };
        clusters.order = clusters.cut(count, count.min(1)).concat();
        let cuts = (2..count.min(MAX_GROUPS + 1)).map(|groups| clusters.cut(count, groups));
        let best = cuts
            .map(|cut| (silhouette(&cut, between), cut))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        clusters.groups = vec![0; count];
        for (group, warriors) in best.iter().flat_map(|(_, cut)| cut).enumerate() {
            warriors
                .iter()
                .for_each(|&warrior| clusters.groups[warrior] = group);
        }
        clusters
    }

    /// The groups that are left when the last merges are undone.
    fn cut(&self, count: usize, groups: usize) -> Vec<Vec<usize>> {
        let mut cut: Vec<Vec<usize>> = Vec::new();
        let mut open = Vec::from_iter((count > 0).then(|| (2 * count - 2, true)));
        while let Some((cluster, is_new)) = open.pop() {
            let is_undone = cluster >= 2 * count - groups;
            cut.extend((is_new && !is_undone).then(Vec::new));
            match cluster.checked_sub(count) {
                Some(merge) => open.extend(
                    self.merges[merge]
                        .parts
                        .iter()
                        .rev()
                        .map(|&part| (part, is_undone)),
                ),
                None => cut
                    .last_mut()
                    .expect("a group has been started")
                    .push(cluster),
            }
        }
        cut
    }
}

/// How much nearer warriors are to their own group than to the next nearest, summed over all.
fn silhouette(groups: &[Vec<usize>], between: impl Fn(usize, usize) -> f64) -> f64 {
    let fit = |own: &Vec<usize>, warrior: usize| {
        let total = |group: &Vec<usize>| {
            group
                .iter()
                .map(|&other| between(warrior, other))
                .sum::<f64>()
        };
        let inside = total(own) / (own.len() - 1) as f64;
        let outside = groups
            .iter()
            .filter(|&group| group != own)
            .map(|group| total(group) / group.len() as f64)
            .fold(f64::MAX, f64::min);
        (outside - inside) / outside.max(inside).max(f64::MIN_POSITIVE)
    };
    groups
        .iter()
        .filter(|group| group.len() > 1)
        .flat_map(|group| group.iter().map(|&warrior| fit(group, warrior)))
        .sum()
}
