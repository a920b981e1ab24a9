//! A Core War King-of-the-Hill server, and the `corehill` command. `docs/architecture.md` is the map.
//!
//! Each module uses only those declared above it.

pub mod archive;

pub mod config;

pub mod fleet;

pub mod store;

pub mod service;

pub mod keeper;

pub mod web;

pub mod mail;

pub mod cli;
