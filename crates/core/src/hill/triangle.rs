//! The lower half of a square table, diagonal included: all that a table of pairs needs to hold.

/// A value for each pair of indices, in either order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triangle<T>(Vec<Vec<T>>);

impl<T: Copy> Triangle<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Row `n` has `n + 1` entries.
    pub fn rows(&self) -> &[Vec<T>] {
        &self.0
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.0.iter_mut().map(Vec::as_mut_slice)
    }

    pub fn get(&self, a: usize, b: usize) -> T {
        self.0[a.max(b)][a.min(b)]
    }

    /// Adds a row, which must be one entry longer than the last.
    pub fn push(&mut self, row: Vec<T>) {
        assert_eq!(row.len(), self.len() + 1);
        self.0.push(row);
    }

    /// Removes a row and its column.
    pub fn remove(&mut self, index: usize) {
        self.0.remove(index);
        for row in &mut self.0[index..] {
            row.remove(index);
        }
    }
}
