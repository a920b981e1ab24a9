//! The tables in a mail.

use corehill_report::{TableWindow, classic_table};

use crate::service::{OpponentResult, Result, ServedHill, Service};

/// A reply to an address that nobody has confirmed should stay within a few kilobytes.
const MAX_ROWS: usize = 50;
const MIN_ROWS_PER_HILL: usize = 3;

pub async fn of_hill(served: &ServedHill) -> String {
    top_of_hill(served, MAX_ROWS).await
}

/// The standings of one hill, or the top of each.
pub async fn status(service: &Service, key: Option<&str>) -> Result<String> {
    if let Some(key) = key {
        return Ok(of_hill(service.hills.find(key)?).await);
    }
    let mut text = String::new();
    for served in service.hills.all() {
        let share = MAX_ROWS / service.hills.all().count();
        text += &top_of_hill(served, share.max(MIN_ROWS_PER_HILL)).await;
    }
    Ok(text)
}

async fn top_of_hill(served: &ServedHill, rows: usize) -> String {
    let window = TableWindow {
        rows: 0..rows,
        ..TableWindow::ALL
    };
    let table = classic_table(&served.snapshot().await.hill, &window);
    format!("{}\n\n{table}\n", served.title)
}

/// How a challenger did against each opponent.
pub fn results(results: &[OpponentResult]) -> String {
    let mut text = format!("{:>25}   Wins Losses   Ties\n", "");
    for result in results.iter().take(MAX_ROWS) {
        let record = &result.record;
        text += &format!(
            "{:>25.25} {:6} {:6} {:6}\n",
            result.warrior.name, record.wins, record.losses, record.ties
        );
    }
    if results.len() > MAX_ROWS {
        text += &format!("and {} more\n", results.len() - MAX_ROWS);
    }
    text + "\n"
}
