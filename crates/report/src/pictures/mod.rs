//! Pictures of hills, pairings and searches, drawn as SVG.
//!
//! Their colours come from [`STYLESHEET`](crate::STYLESHEET), so they follow a page's light or dark theme. Only a
//! colour that stands for a number, as in a heat map, is written into the picture.

mod heat;
mod lab;
mod labels;
mod picture;
mod placements;
mod plot;
mod side_by_side;
mod similarity;
mod time;

pub use heat::{distance_heat_map, matrix_heat_map};
pub use lab::{finished_positions_plot, fitness_plot, score_surface};
pub use picture::Picture;
pub use placements::{PlayedPairing, placements};
pub use side_by_side::side_by_side;
pub use similarity::{Mark, Marks, SimilarityPictures};
pub use time::{TurnSummary, diversity, kings, rank};
