//! Macros embed these folders, and cannot tell Cargo when a file is added to one.

fn main() {
    for folder in ["migrations", "static", "warriors"] {
        println!("cargo:rerun-if-changed={folder}");
    }
}
