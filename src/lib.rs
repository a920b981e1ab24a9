//! A Core War King-of-the-Hill server. `docs/architecture.md` is the map.
//!
//! Each module uses only those declared above it.

pub mod redcode;

pub mod mars;

pub mod hill;

pub mod lab;

pub mod fleet;

pub mod store;

pub mod service;

pub mod web;

pub mod mail;

pub mod cli;
