//! The config file.

mod hill;
mod limits;

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use indexmap::IndexMap;
use ipnet::IpNet;
use itertools::Itertools;
use serde::Deserialize;

use crate::archive::{Archive, strategy_label};
use corehill_core::redcode::{Password, Source};
pub use hill::HillConfig;
use hill::HillTable;
pub use limits::LimitsConfig;

/// The hills that run when the config names none.
const BUILT_IN: [&str; 6] = ["diversity", "94nop", "94", "88", "tiny", "nano"];

#[derive(Clone, Debug)]
pub struct Config {
    pub site: SiteConfig,
    pub labelled: Arc<[LabelledSource]>,
    pub limits: LimitsConfig,
    pub mail: MailConfig,
    pub hills: Vec<HillConfig>,
    /// False if they are the built-in ones.
    pub names_hills: bool,
    /// The keys of the hills whose limits may be lowered so far that members go.
    pub may_push_off: Vec<String>,
}

/// How the server is reached.
#[derive(Clone, Debug)]
pub struct SiteConfig {
    /// Where the public finds it, with no closing slash.
    pub url: Option<String>,
    /// The proxies whose word on a client's address is taken.
    pub proxies: Vec<IpNet>,
}

/// The keeper's example of a strategy.
#[derive(Clone, Debug)]
pub struct LabelledSource {
    pub strategy: String,
    pub source: Source,
}

/// The `[mail]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MailConfig {
    /// Without it, the mail routes are off.
    pub secret: Option<Password>,
    pub mailgun_key: Option<Password>,
    pub sendgrid_key: Option<String>,
    pub from: Option<String>,
    /// A URL, which may hold a password.
    pub smtp: Option<Password>,
    pub sendmail: Option<PathBuf>,
    /// How long `sendmail`, or each step of SMTP, may take.
    pub timeout_seconds: Option<NonZeroU32>,
}

impl MailConfig {
    /// Whether mail can come in, or has a way out.
    pub fn is_on(&self) -> bool {
        self.secret.is_some() || self.smtp.is_some() || self.sendmail.is_some()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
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
    /// With no file, the defaults.
    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        let Some(file) = file else {
            return Self::parse("");
        };
        let read = || {
            Self::parse_in(
                &encoding_rs::UTF_8.decode(&std::fs::read(file)?).0,
                file.parent().unwrap_or(file),
            )
        };
        read().with_context(|| format!("cannot use the config file {}", file.display()))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Self::parse_in(text, Path::new(""))
    }

    /// Paths in the text start from `folder`.
    fn parse_in(text: &str, folder: &Path) -> anyhow::Result<Self> {
        let file: File = toml::from_str(text).map_err(|error| explain(&error, text))?;
        let names_hills = file.hills.is_some();
        let built_in = || {
            BUILT_IN
                .map(|key| (key.to_owned(), HillTable::with_starters()))
                .into()
        };
        let resolve = |(key, table): (String, HillTable)| {
            table
                .resolve(&key, folder)
                .with_context(|| format!("in [hills.{key}]"))
        };
        let hills: Vec<_> = file
            .hills
            .unwrap_or_else(built_in)
            .into_iter()
            .map(resolve)
            .try_collect()?;
        ensure!(!hills.is_empty(), "[hills] names no hill");
        let url = file.url.map(|url| url.trim_end_matches('/').to_owned());
        ensure!(
            url.iter()
                .all(|url| matches!(url.split_once("://"), Some(("https" | "http", host)) if !host.contains('/'))),
            "url must start with https:// or http://, and have no path"
        );
        let labelled = file
            .labels
            .map(|path| labelled(&folder.join(path)))
            .transpose()
            .context("in labels")?
            .unwrap_or_default()
            .into();
        let network = |text: &String| {
            text.parse()
                .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
                .with_context(|| format!("in trusted_proxies, `{text}`"))
        };
        Ok(Self {
            site: SiteConfig {
                url,
                proxies: file.trusted_proxies.iter().map(network).try_collect()?,
            },
            labelled,
            limits: file.limits,
            mail: file.mail,
            hills,
            names_hills,
            may_push_off: Vec::new(),
        })
    }
}

/// toml's own message quotes the line, which may hold a secret, and speaks of Rust's types.
fn explain(error: &toml::de::Error, text: &str) -> anyhow::Error {
    let before = &text[..error.span().map_or(0, |span| span.start)];
    let key = before
        .rsplit('\n')
        .next()
        .and_then(|line| line.split_once('='))
        .map(|(key, _)| format!(" ({})", key.trim()));
    let message = match error.message().rsplit("expected ").next() {
        Some("u16") => "the number must be from 0 to 65535, with no quotes",
        Some("u8" | "u32" | "u64" | "usize") => "it must be a whole number from 0, with no quotes",
        Some("wanted string or table") => "it must be in quotes",
        _ => error.message(),
    };
    anyhow::anyhow!(
        "line {}{}: {message}",
        before.matches('\n').count() + 1,
        key.unwrap_or_default()
    )
}

fn labelled(folder: &Path) -> anyhow::Result<Vec<LabelledSource>> {
    let mut labelled = Vec::new();
    for (file, source) in Archive::open(folder)? {
        let source = source.with_context(|| file.display().to_string())?;
        labelled.extend(
            strategy_label(&file, folder).map(|strategy| LabelledSource { strategy, source }),
        );
    }
    ensure!(
        !labelled.is_empty(),
        "{} has no subfolder of warriors",
        folder.display()
    );
    Ok(labelled)
}
