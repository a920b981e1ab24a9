//! Koenigstuhl's recursive score, which gives less credit for beating weak warriors.

use super::matrix::Matrix;

/// After the first step, a step is taken only if its share of the members is more than this.
const FEWEST_OPPONENTS: usize = 50;

/// Each member's recursive score, for each 100 rounds. It is a weighted mean over steps.
///
/// Step 1 takes a member's mean score against all the others. Step 2 takes it against the better half, and has the
/// weight 1/2. Step 3 takes it against the best third, as the steps so far rank them, with the weight 1/3, and so on.
pub fn recursive_scores(matrix: &Matrix, rounds_per_pairing: u32) -> Vec<f64> {
    let members = matrix.len();
    let steps = (members.saturating_sub(1) / FEWEST_OPPONENTS).max(1);
    let mut weighted_sums = vec![0.0; members];
    let mut total_weight = 0.0;
    for step in 1..=steps {
        let best = best_members(&weighted_sums, members / step);
        for (member, score) in matrix.scores_against(&best).into_iter().enumerate() {
            let is_among_best = best.binary_search(&member).is_ok();
            let opponents = best.len() - usize::from(is_among_best);
            let percent_scores = 100.0 * score as f64 / f64::from(rounds_per_pairing);
            let mean = percent_scores / opponents.max(1) as f64;
            weighted_sums[member] += mean / step as f64;
        }
        total_weight += 1.0 / step as f64;
    }
    weighted_sums
        .into_iter()
        .map(|sum| sum / total_weight)
        .collect()
}

/// The `count` members with the highest scores, from the oldest.
fn best_members(scores: &[f64], count: usize) -> Vec<usize> {
    let mut members: Vec<usize> = (0..scores.len()).collect();
    members.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    members.truncate(count);
    members.sort_unstable();
    members
}
