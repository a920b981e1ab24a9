//! `corehill submit`: challenges a hill on a server, and waits for the verdict.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use serde::Deserialize;

use super::files;
use super::terminal::{complain, print};
use crate::hill::Sheet;
use crate::redcode::{Diagnostics, Source};
use crate::service::{Outcome, State};

#[derive(clap::Args)]
pub struct Options {
    /// The warrior, or `-` for standard input
    file: PathBuf,
    #[arg(long, env = "COREHILL_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8000")]
    server: String,
    /// The key of the hill [default: from the ;redcode line]
    #[arg(long, value_name = "KEY")]
    hill: Option<String>,
    /// An API token, in place of a ;password line
    #[arg(long, env = "COREHILL_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Show the verdict, but change nothing
    #[arg(long)]
    test: bool,
    /// Let everyone read the source
    #[arg(long)]
    public: bool,
}

#[derive(Deserialize)]
struct Challenge {
    id: uuid::Uuid,
    state: State,
    test: bool,
    summary: Option<String>,
    results: Vec<Outcome>,
    warnings: Diagnostics,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
    diagnostics: Diagnostics,
}

/// An HTTP client that leaves each status to its caller, and takes no secret to another address.
pub fn client() -> ureq::Agent {
    super::use_ring();
    let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(60))).build().into()
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let source = files::read(&options.file)?;
    let (client, server) = (client(), options.server.trim_end_matches('/'));
    let hill = options.hill.map(|key| format!("/hills/{key}")).unwrap_or_default();
    let url = format!("{server}/api{hill}/challenges?test={}&public={}", options.test, options.public);
    let mut request = client.post(url).content_type("text/plain; charset=utf-8");
    if let Some(token) = &options.token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let shown = source.without_passwords();
    let mut challenge =
        read(request.send(source.text()), &shown).with_context(|| format!("{server} did not take the warrior"))?;
    complain(&challenge.warnings.render(&shown));
    let page = format!("{server}/challenges/{}", challenge.id);
    while !challenge.state.is_final() {
        let answer = client.get(format!("{server}/api/challenges/{}?wait=30", challenge.id)).call();
        challenge = read(answer, &shown).with_context(|| format!("the warrior is queued; follow it at {page}"))?;
    }
    let Some(summary) = challenge.summary else { bail!("the server could not finish the challenge: {page}") };
    let results =
        Sheet::of_results("", challenge.results.iter().map(|outcome| (&outcome.warrior, outcome.cell, outcome.score)));
    print(&format!("{}\n{}{summary}\n{page}\n", results.to_text(), if challenge.test { "Only a test: " } else { "" }));
    Ok(())
}

fn read(answer: Result<ureq::http::Response<ureq::Body>, ureq::Error>, source: &Source) -> anyhow::Result<Challenge> {
    let mut answer = answer?;
    let status = answer.status();
    if status.is_success() {
        return Ok(answer.body_mut().read_json()?);
    }
    let refusal: Refusal = answer.body_mut().read_json().with_context(|| format!("it answered {status}"))?;
    bail!("{}\n{}", refusal.error, refusal.diagnostics.render(source).trim_end())
}
