//! The steps to the third format that SQL cannot take. They are done once, together or not at all.

use sqlx::{query, query_as, query_scalar};

use super::secrets::{DigestKey, digest, new_secret};
use super::{Result, Writing};
use crate::hill::{Owner, name_shape};
use crate::redcode::Source;

fn without_passwords(text: &str) -> String {
    Source::new(text).without_passwords().text().to_owned()
}

/// For the values of comments, one in each line. Such a line is no code, even if it reads `Password cracker`.
fn values_without_passwords(values: &str) -> String {
    const COMMENT: &str = ";strategy ";
    let clean = |value: &str| without_passwords(&format!("{COMMENT}{value}")).split_off(COMMENT.len());
    values.split('\n').map(clean).collect::<Vec<_>>().join("\n")
}

impl Writing {
    pub(super) async fn finish_upgrade(&mut self) -> Result<DigestKey> {
        let secret: Option<Vec<u8>> = query_scalar("SELECT secret FROM server").fetch_optional(&mut *self.0).await?;
        if let Some(secret) = secret {
            return Ok(DigestKey::new(&secret));
        }
        let secret = new_secret().into_bytes();
        query("INSERT INTO server VALUES (?, false)").bind(&secret).execute(&mut *self.0).await?;
        let key = DigestKey::new(&secret);
        self.add_name_shapes().await?;
        self.add_known_mail_addresses(&key).await?;
        self.cut_out_passwords().await?;
        Ok(key)
    }

    /// A warrior with an owner came with that author's password.
    async fn add_known_mail_addresses(&mut self, key: &DigestKey) -> Result<()> {
        let senders = query_as(
            "SELECT w.owner, f.address FROM followers f JOIN warriors w ON w.number = f.warrior
             WHERE w.owner IS NOT NULL ORDER BY w.number",
        );
        let senders: Vec<(i64, String)> = senders.fetch_all(&mut *self.0).await?;
        for (owner, address) in senders {
            self.add_known_address(Owner(owner), &key.of_address(&address.to_lowercase())).await?;
        }
        Ok(())
    }

    async fn add_name_shapes(&mut self) -> Result<()> {
        let names: Vec<String> = query_scalar("SELECT name FROM authors").fetch_all(&mut *self.0).await?;
        for name in names {
            let update = query("UPDATE authors SET shape = ? WHERE name = ?").bind(name_shape(&name)).bind(&name);
            update.execute(&mut *self.0).await?;
        }
        Ok(())
    }

    /// The second format kept those that were misspelt, such as `;passwd`.
    async fn cut_out_passwords(&mut self) -> Result<()> {
        let numbers: Vec<i64> = query_scalar("SELECT number FROM warriors").fetch_all(&mut *self.0).await?;
        for number in numbers {
            let texts =
                query_as("SELECT source, strategy, url, name, author FROM warriors WHERE number = ?").bind(number);
            let (source, strategy, url, name, author): (String, String, Option<String>, String, String) =
                texts.fetch_one(&mut *self.0).await?;
            let clean_source = without_passwords(&source);
            if clean_source == source {
                continue;
            }
            query("UPDATE warriors SET source = ?, strategy = ?, url = ? WHERE number = ?")
                .bind(&clean_source)
                .bind(values_without_passwords(&strategy))
                .bind(url.as_deref().map(values_without_passwords))
                .bind(number)
                .execute(&mut *self.0)
                .await?;
            // So that an import still knows it.
            let update = query("UPDATE OR IGNORE warriors SET digest = ? WHERE number = ? AND digest IS NOT NULL");
            update.bind(digest(&clean_source)).bind(number).execute(&mut *self.0).await?;
            self.cut_password_from_name(&name).await?;
            self.cut_password_from_name(&author).await?;
        }
        Ok(())
    }

    /// Of a warrior or an author, such as `Al ;passwd hunter2`. Verdicts and departures have copies of it.
    async fn cut_password_from_name(&mut self, name: &str) -> Result<()> {
        let clean = without_passwords(name);
        // Only a comment is cut off, so that a warrior named `Password cracker` keeps its name.
        if clean == name || clean.trim().is_empty() {
            return Ok(());
        }
        for statement in [
            "UPDATE warriors SET name = ?2 WHERE name = ?1",
            "UPDATE warriors SET author = ?2 WHERE author = ?1 AND owner IS NULL",
            "UPDATE challenges SET verdict = replace(verdict, json_quote(?1), json_quote(?2)) WHERE instr(verdict, json_quote(?1))",
            "UPDATE turns SET departures = replace(departures, json_quote(?1), json_quote(?2)) WHERE instr(departures, json_quote(?1))",
            "UPDATE seats SET departure = replace(departure, json_quote(?1), json_quote(?2)) WHERE instr(departure, json_quote(?1))",
        ] {
            query(statement).bind(name).bind(clean.trim_end()).execute(&mut *self.0).await?;
        }
        Ok(())
    }
}
