//! The steps to the third format that SQL cannot take. They are done once, together or not at all.

use sqlx::{query, query_as, query_scalar};

use super::{Error, Result, Writing};
use crate::hill::name_shape;
use crate::redcode::Source;

impl Writing {
    /// Gives the server's secret.
    pub(super) async fn finish_upgrade(&mut self) -> Result<Vec<u8>> {
        if let Some(secret) = query_scalar("SELECT secret FROM server").fetch_optional(&mut *self.0).await? {
            return Ok(secret);
        }
        self.add_name_shapes().await?;
        self.cut_out_passwords().await?;
        let mut secret = vec![0; 32];
        getrandom::fill(&mut secret).map_err(|error| Error::Io(std::io::Error::other(error.to_string())))?;
        query("INSERT INTO server VALUES (?, false)").bind(&secret).execute(&mut *self.0).await?;
        Ok(secret)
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
        let suspects = query_scalar("SELECT number FROM warriors WHERE source LIKE '%pas%' OR source LIKE '%pwd%'");
        let numbers: Vec<i64> = suspects.fetch_all(&mut *self.0).await?;
        let cut = |text: &str| Source::new(text).without_passwords().text().to_owned();
        for number in numbers {
            let texts = query_as("SELECT source, strategy, url FROM warriors WHERE number = ?").bind(number);
            let (source, strategy, url): (String, String, Option<String>) = texts.fetch_one(&mut *self.0).await?;
            if cut(&source) == source {
                continue;
            }
            query("UPDATE warriors SET source = ?, strategy = ?, url = ? WHERE number = ?")
                .bind(cut(&source))
                .bind(cut(&strategy))
                .bind(url.as_deref().map(cut))
                .bind(number)
                .execute(&mut *self.0)
                .await?;
        }
        Ok(())
    }
}
