//! The steps to the third format that SQL cannot take. They are done once, together or not at all.

use corehill_core::hill::{AuthorId, name_shape};
use corehill_core::redcode::Source;
use sqlx::{Result, query, query_scalar};

use super::connection::Transaction;
use super::secrets::{DigestKey, digest, new_secret};

/// Gives the database's key, which these steps make. So a database that has a key needs none of them.
pub(super) async fn finish_upgrade(transaction: &mut Transaction) -> Result<DigestKey> {
    let secret = query_scalar!("SELECT secret FROM server")
        .fetch_optional(transaction.connection())
        .await?;
    if let Some(secret) = secret {
        return Ok(DigestKey::new(&secret));
    }
    let secret = new_secret().into_bytes();
    query!(
        "INSERT INTO server (secret, is_running) VALUES (?, false)",
        secret
    )
    .execute(transaction.connection())
    .await?;
    let key = DigestKey::new(&secret);
    add_name_shapes(transaction).await?;
    add_known_mail_addresses(transaction, &key).await?;
    let numbers = query_scalar!(r#"SELECT number AS "number!" FROM warriors"#)
        .fetch_all(transaction.connection())
        .await?;
    for number in numbers {
        cut_passwords_from_warrior(transaction, number).await?;
    }
    Ok(key)
}

/// A warrior with an owner came with that author's password.
async fn add_known_mail_addresses(transaction: &mut Transaction, key: &DigestKey) -> Result<()> {
    let senders = query!(
        r#"SELECT w.owner AS "owner!", f.address FROM followers f JOIN warriors w ON w.number = f.warrior
           WHERE w.owner IS NOT NULL ORDER BY w.number"#
    )
    .fetch_all(transaction.connection())
    .await?;
    for sender in senders {
        let address = key.of_address(&sender.address.to_lowercase());
        transaction
            .add_known_address(AuthorId(sender.owner), &address)
            .await?;
    }
    Ok(())
}

async fn add_name_shapes(transaction: &mut Transaction) -> Result<()> {
    let names = query_scalar!("SELECT name FROM authors")
        .fetch_all(transaction.connection())
        .await?;
    for name in names {
        query!(
            "UPDATE authors SET shape = ? WHERE name = ?",
            name_shape(&name),
            name
        )
        .execute(transaction.connection())
        .await?;
    }
    Ok(())
}

/// The second format kept passwords that were misspelt, such as `;passwd`.
async fn cut_passwords_from_warrior(transaction: &mut Transaction, number: i64) -> Result<()> {
    let warrior = query!(
        "SELECT source, strategy, url, name, author FROM warriors WHERE number = ?",
        number
    )
    .fetch_one(transaction.connection())
    .await?;
    let clean_source = without_passwords(&warrior.source);
    if clean_source == warrior.source {
        return Ok(());
    }
    query!(
        "UPDATE warriors SET source = ?, strategy = ?, url = ? WHERE number = ?",
        clean_source,
        values_without_passwords(&warrior.strategy),
        warrior.url.as_deref().map(values_without_passwords),
        number,
    )
    .execute(transaction.connection())
    .await?;
    // So that an import still knows it.
    query!(
        "UPDATE OR IGNORE warriors SET digest = ? WHERE number = ? AND digest IS NOT NULL",
        digest(&clean_source),
        number
    )
    .execute(transaction.connection())
    .await?;
    cut_password_from_name(transaction, &warrior.name).await?;
    cut_password_from_name(transaction, &warrior.author).await
}

/// The name is a warrior's or an author's, such as `Al ;passwd hunter2`. Verdicts and departures have copies of it.
async fn cut_password_from_name(transaction: &mut Transaction, name: &str) -> Result<()> {
    let clean = without_passwords(name);
    // Only a comment is cut off, so that a warrior named `Password cracker` keeps its name.
    if clean == name || clean.trim().is_empty() {
        return Ok(());
    }
    let clean = clean.trim_end();
    let updates = [
        query!("UPDATE warriors SET name = ?2 WHERE name = ?1", name, clean),
        query!(
            "UPDATE warriors SET author = ?2 WHERE author = ?1 AND owner IS NULL",
            name,
            clean
        ),
        query!(
            "UPDATE challenges SET verdict = replace(verdict, json_quote(?1), json_quote(?2))
             WHERE instr(verdict, json_quote(?1))",
            name,
            clean,
        ),
        query!(
            "UPDATE turns SET departures = replace(departures, json_quote(?1), json_quote(?2))
             WHERE instr(departures, json_quote(?1))",
            name,
            clean,
        ),
        query!(
            "UPDATE seats SET departure = replace(departure, json_quote(?1), json_quote(?2))
             WHERE instr(departure, json_quote(?1))",
            name,
            clean,
        ),
    ];
    for update in updates {
        update.execute(transaction.connection()).await?;
    }
    Ok(())
}

fn without_passwords(text: &str) -> String {
    Source::new(text).without_passwords().text().to_owned()
}

/// For the values of comments, one in each line. Such a line is no code, even if it reads `Password cracker`.
fn values_without_passwords(values: &str) -> String {
    const COMMENT: &str = ";strategy ";
    let mut clean_values = Vec::new();
    for value in values.split('\n') {
        let mut clean_line = without_passwords(&format!("{COMMENT}{value}"));
        clean_values.push(clean_line.split_off(COMMENT.len()));
    }
    clean_values.join("\n")
}
