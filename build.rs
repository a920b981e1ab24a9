//! Tells Cargo what it cannot see for itself.

use std::env::var;

fn main() {
    // Macros embed these folders, and do not notice when a file is added to one.
    for folder in ["migrations", "static", "warriors"] {
        println!("cargo:rerun-if-changed={folder}");
    }
    // Relocating the program takes longer than a nano fight, and scripts start it once for each fight.
    if var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) && var("CARGO_FEATURE_ASLR").is_err() {
        println!("cargo:rustc-link-arg-bins=-no-pie");
    }
}
