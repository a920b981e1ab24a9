//! Koenigstuhl's recursive score, which gives less credit for beating weak warriors.

use super::matrix::Matrix;

/// The best warriors that a step is taken against must be more than this.
const FEWEST: usize = 50;

/// Step `k` takes each member's mean score against the best `1/k` by the steps so far, and has the weight `1/k`.
pub fn recursive_scores(matrix: &Matrix, rounds_per_pairing: u32) -> Vec<f64> {
    let members = matrix.len();
    let (mut sums, mut weights) = (vec![0.0_f64; members], 0.0);
    for step in (1..).take_while(|&step| step == 1 || members > FEWEST * step) {
        let mut best: Vec<usize> = (0..members).collect();
        best.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
        best.truncate(members / step);
        best.sort_unstable();
        for (member, score) in matrix.scores_against(&best).into_iter().enumerate() {
            let opponents = best.len() - usize::from(best.binary_search(&member).is_ok());
            sums[member] += 100.0 * score as f64
                / f64::from(rounds_per_pairing)
                / opponents.max(1) as f64
                / step as f64;
        }
        weights += 1.0 / step as f64;
    }
    sums.into_iter().map(|sum| sum / weights).collect()
}
