//! What a hill's keeper can do from the command line. It needs only the data folder, and works while a server is
//! using that.

mod import;
mod tools;
mod verify;

pub use import::{Import, Imported};
pub use tools::KeeperTools;
pub use verify::{Verification, verify};
