//! Places on a plane whose distances are as near as can be to the warriors': classical scaling (MDS).

use nalgebra::{DMatrix, SymmetricEigen};

use super::roster::Hill;
use super::rules::Distance;

impl Hill {
    /// A point for each of these members. The first one's has no negative part, so that the map does not flip about.
    pub fn map(&self, members: &[usize], distance: Distance) -> Vec<[f64; 2]> {
        let count = members.len();
        if count < 2 {
            return vec![[0.0; 2]; count];
        }
        let squares = DMatrix::from_fn(count, count, |a, b| self.distance(members[a], members[b], distance).powi(2));
        let (means, mean) = (squares.column_mean(), squares.mean());
        let centred = DMatrix::from_fn(count, count, |a, b| (means[a] + means[b] - mean - squares[(a, b)]) / 2.0);
        let SymmetricEigen { eigenvectors, eigenvalues } = SymmetricEigen::new(centred);
        let mut axes: Vec<usize> = (0..count).collect();
        axes.sort_by(|&a, &b| eigenvalues[b].total_cmp(&eigenvalues[a]));
        let scale = |axis: usize| eigenvalues[axis].max(0.0).sqrt() * eigenvectors[(0, axis)].signum();
        (0..count).map(|member| [axes[0], axes[1]].map(|axis| eigenvectors[(member, axis)] * scale(axis))).collect()
    }
}
