//! `corehill submit`: challenges a hill on a server, and waits for the verdict.

use std::path::PathBuf;

use anyhow::{Context, bail};
use serde::Deserialize;
use ureq::http::Response;

use super::client::{ServerOption, client};
use super::files;
use super::terminal::{print, print_error};
use corehill_core::hill::{Record, WarriorRef};
use corehill_core::redcode::{Diagnostics, Source};
use corehill_report::{ResultRow, Table, challenge_results_table};

#[derive(clap::Args)]
pub struct Options {
    /// The warrior, or `-` for standard input
    file: PathBuf,
    #[command(flatten)]
    server: ServerOption,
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

/// The part of the API's answer that is needed here.
#[derive(Deserialize)]
struct Challenge {
    id: uuid::Uuid,
    state: String,
    test: bool,
    paused: bool,
    melee: bool,
    summary: Option<String>,
    results: Vec<OpponentResult>,
    warnings: Diagnostics,
}

#[derive(Deserialize)]
struct OpponentResult {
    warrior: WarriorRef,
    #[serde(flatten)]
    record: Record,
    score: u64,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
    diagnostics: Diagnostics,
}

impl Challenge {
    fn is_judged(&self) -> bool {
        !matches!(self.state.as_str(), "queued" | "running")
    }

    fn results_table(&self) -> Table {
        let rows = self.results.iter().map(|result| ResultRow {
            warrior: &result.warrior,
            record: result.record,
            score: result.score,
        });
        challenge_results_table(rows, self.melee)
    }
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let source = files::read(&options.file)?;
    let client = client();
    let server = &options.server.url;
    let mut challenge = send(&client, &options, &source)
        .with_context(|| format!("{server} did not take the warrior"))?;
    print_error(&challenge.warnings.render(&source));
    let page = format!("{server}/challenges/{}", challenge.id);
    if challenge.paused {
        print_error(&format!(
            "The keeper has paused the hill. The warrior is queued, so you need not wait: {page}\n"
        ));
    }
    while !challenge.is_judged() {
        let answer = client
            .get(format!("{server}/api/challenges/{}?wait=30", challenge.id))
            .call();
        challenge = read_answer(answer, &source)
            .with_context(|| format!("the warrior is queued; follow it at {page}"))?;
    }
    let Some(summary) = &challenge.summary else {
        bail!("the server could not finish the challenge: {page}")
    };
    let results = challenge.results_table();
    let test_note = if challenge.test { "Only a test: " } else { "" };
    print(&format!(
        "{}\n{}\n{test_note}{summary}\n{page}\n",
        results.title,
        results.to_text()
    ));
    Ok(())
}

fn send(client: &ureq::Agent, options: &Options, source: &Source) -> anyhow::Result<Challenge> {
    let path = match &options.hill {
        Some(key) => format!("/api/hills/{key}/challenges"),
        None => "/api/challenges".to_owned(),
    };
    let url = format!(
        "{}{path}?test={}&public={}",
        options.server.url, options.test, options.public
    );
    let mut request = client.post(url).content_type("text/plain; charset=utf-8");
    if let Some(token) = &options.token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    read_answer(request.send(source.text()), source)
}

/// A refusal becomes an error that quotes the source.
fn read_answer(
    answer: Result<Response<ureq::Body>, ureq::Error>,
    source: &Source,
) -> anyhow::Result<Challenge> {
    let mut answer = answer?;
    let status = answer.status();
    if status.is_success() {
        return Ok(answer.body_mut().read_json()?);
    }
    let Ok(refusal) = answer.body_mut().read_json::<Refusal>() else {
        bail!("it answered {status}; is that its home page?")
    };
    bail!(
        "{}\n{}",
        refusal.error,
        refusal.diagnostics.render(source).trim_end()
    )
}
