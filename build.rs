//! Tells Cargo what it cannot see for itself.

fn main() {
    // Macros embed these folders, and do not notice when a file is added to one.
    for folder in ["migrations", "static", "warriors"] {
        println!("cargo:rerun-if-changed={folder}");
    }
}
