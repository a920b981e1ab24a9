//! Lists of challenges, of warriors and of one challenge's results.

use corehill_report::{Column, ResultRow, Row, Table, Value, challenge_results_table};

use crate::service::{Challenge, OpponentResult, WarriorStatus, WarriorSummary};

/// A row for each challenge, with its state or its rank.
pub fn challenges(title: &str, challenges: &[Challenge]) -> Table {
    let columns = vec![
        Column::text("challenger", "Challenger"),
        Column::text("author", "Author"),
        Column::text("hill", "Hill"),
        Column::text("state", "State"),
        Column::text("sent", "Sent"),
    ];
    Table {
        title: title.into(),
        columns,
        rows: challenges.iter().map(challenge_row).collect(),
    }
}

fn challenge_row(challenge: &Challenge) -> Row {
    let state = match &challenge.verdict {
        Some(verdict) if verdict.entered() => format!("rank {}", verdict.rank),
        Some(_) => "did not enter".to_owned(),
        None => challenge.state.to_string(),
    };
    Row::from(vec![
        Value::Link {
            text: challenge.warrior.name.clone(),
            path: format!("/challenges/{}", challenge.id),
        },
        Value::Text(challenge.warrior.author.clone()),
        hill_link(&challenge.hill),
        Value::Text(state),
        Value::Text(challenge.sent_at.to_string()),
    ])
}

pub fn warriors(warriors: &[WarriorSummary]) -> Table {
    let columns = vec![
        Column::text("warrior", "Warrior"),
        Column::text("hill", "Hill"),
        Column::text("now", "Now"),
        Column::text("source", "Source"),
        Column::text("sent", "Sent"),
    ];
    Table {
        title: "Warriors".into(),
        columns,
        rows: warriors.iter().map(warrior_row).collect(),
    }
}

fn warrior_row(summary: &WarriorSummary) -> Row {
    let source = if summary.is_public {
        "public"
    } else {
        "secret"
    };
    Row::from(vec![
        Value::Warrior(summary.warrior.clone()),
        hill_link(&summary.hill),
        Value::Text(status_in_words(summary.status).into()),
        Value::Text(source.into()),
        Value::Text(summary.sent_at.to_string()),
    ])
}

/// The API gives these words too, so programs rely on them.
pub fn status_in_words(status: WarriorStatus) -> &'static str {
    match status {
        WarriorStatus::Waiting => "queued",
        WarriorStatus::Failed => "failed",
        WarriorStatus::Test => "test",
        WarriorStatus::Member => "on the hill",
        WarriorStatus::Leaving => "leaving",
        WarriorStatus::NeverEntered | WarriorStatus::Gone => "gone",
    }
}

pub fn challenge_results(results: &[OpponentResult], is_melee: bool) -> Table {
    let rows = results.iter().map(|result| ResultRow {
        warrior: &result.warrior,
        record: result.record,
        score: result.score,
    });
    challenge_results_table(rows, is_melee)
}

fn hill_link(key: &str) -> Value {
    Value::Link {
        text: key.to_owned(),
        path: format!("/hills/{key}"),
    }
}
