//! Reads the whole config file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::hill::{HillConfig, HillTable};
use super::labels::{LabelledSource, read_labelled};
use super::limits::LimitsConfig;
use super::mail::MailConfig;
use super::site::SiteConfig;

/// The hills that run when the config names none.
const BUILT_IN_HILLS: [&str; 6] = ["diversity", "94nop", "94", "88", "tiny", "nano"];

#[derive(Clone, Debug)]
pub struct Config {
    pub site: SiteConfig,
    pub labelled: Arc<[LabelledSource]>,
    pub limits: LimitsConfig,
    pub mail: MailConfig,
    pub hills: Vec<HillConfig>,
    /// False if the hills are the built-in ones.
    pub names_hills: bool,
    /// The keys of the hills whose limits may be lowered so far that members go. It is set from the command line.
    pub may_push_off: Vec<String>,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    url: Option<String>,
    #[serde(default = "loopback")]
    trusted_proxies: Vec<String>,
    labels: Option<PathBuf>,
    #[serde(default)]
    limits: LimitsConfig,
    #[serde(default)]
    mail: MailConfig,
    hills: Option<IndexMap<String, HillTable>>,
}

fn loopback() -> Vec<String> {
    vec!["127.0.0.0/8".into(), "::1".into()]
}

impl Config {
    /// With no file, it gives the defaults.
    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        match file {
            Some(file) => Self::read(file)
                .with_context(|| format!("cannot use the config file {}", file.display())),
            None => Self::parse(""),
        }
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Self::parse_in(text, Path::new(""))
    }

    fn read(file: &Path) -> anyhow::Result<Self> {
        let bytes = std::fs::read(file)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse_in(&text, file.parent().unwrap_or(file))
    }

    /// Paths in the text start from `folder`.
    fn parse_in(text: &str, folder: &Path) -> anyhow::Result<Self> {
        let file: ConfigFile = toml::from_str(text).map_err(|error| explain(&error, text))?;
        let names_hills = file.hills.is_some();
        let mut hills = Vec::new();
        for (key, table) in file.hills.unwrap_or_else(built_in_hills) {
            hills.push(
                table
                    .resolve(&key, folder)
                    .with_context(|| format!("in [hills.{key}]"))?,
            );
        }
        ensure!(!hills.is_empty(), "[hills] names no hill");
        let site = SiteConfig::parse(file.url.as_deref(), &file.trusted_proxies)?;
        let labelled = match file.labels {
            Some(path) => read_labelled(&folder.join(path)).context("in labels")?,
            None => Vec::new(),
        };
        Ok(Self {
            site,
            labelled: labelled.into(),
            limits: file.limits,
            mail: file.mail,
            hills,
            names_hills,
            may_push_off: Vec::new(),
        })
    }
}

fn built_in_hills() -> IndexMap<String, HillTable> {
    BUILT_IN_HILLS
        .iter()
        .map(|&key| (key.to_owned(), HillTable::with_starters()))
        .collect()
}

/// toml's own message quotes the line, which may hold a secret. This names only the line's number and its key.
fn explain(error: &toml::de::Error, text: &str) -> anyhow::Error {
    let before_fault = &text[..error.span().map_or(0, |span| span.start)];
    let line_number = before_fault.matches('\n').count() + 1;
    let line_so_far = before_fault.rsplit('\n').next().unwrap_or_default();
    let message = without_rust_types(error.message());
    match line_so_far.split_once('=') {
        Some((key, _)) => anyhow!("line {line_number} ({}): {message}", key.trim()),
        None => anyhow!("line {line_number}: {message}"),
    }
}

/// Rewords a message such as `invalid type: string "8", expected u16`.
fn without_rust_types(message: &str) -> &str {
    match message.rsplit("expected ").next() {
        Some("u16") => "the number must be from 0 to 65535, with no quotes",
        Some("u8" | "u32" | "u64" | "usize") => "it must be a whole number from 0, with no quotes",
        Some("wanted string or table") => "it must be in quotes",
        _ => message,
    }
}
