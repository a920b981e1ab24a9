//! Who is like whom: the map, score against distance, and the tree.

mod dots;
mod map;
mod marks;
mod members;
mod scatter;
mod tree;

pub use marks::{Mark, Marks};
pub use members::SimilarityPictures;
