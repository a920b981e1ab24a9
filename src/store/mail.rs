//! Mail that has come, mail that is to go, and who wants news.

use std::time::Duration;

use corehill_core::hill::WarriorNumber;
use corehill_core::redcode::NoticeLevel;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{Result, query, query_scalar};
use uuid::Uuid;

use super::connection::{Store, Transaction};
use super::time::Time;

const HOUR: Duration = Duration::from_secs(3600);
/// How long a message is known again. No server or provider goes on retrying for so long.
const REMEMBERED: Duration = Duration::from_secs(30 * 24 * 3600);

/// What an outgoing mail is to say. It is stored as JSON, and the `mail` module words it when it is sent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Letter {
    /// The request that it answers. A notice has none.
    pub thread: Option<Thread>,
    pub text: String,
    /// The challenge whose verdict it brings.
    pub challenge: Option<Uuid>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    pub subject: String,
    /// Message ids, ending with that of the request.
    pub references: Vec<String>,
}

/// A letter that waits in the outbox.
pub struct QueuedLetter {
    number: i64,
    pub id: Uuid,
    pub address: String,
    /// Of the address's own link, which starts and stops notices.
    pub token: String,
    pub is_confirmed: bool,
    pub made_at: Time,
    pub tries: u32,
    pub letter: Letter,
}

/// An address, and which of its hourly allowances a letter counts against.
pub struct Recipient {
    pub address: String,
    pub allowance: String,
}

/// Someone who sent a warrior by mail.
pub struct Follower {
    pub warrior: Uuid,
    pub recipient: Recipient,
    pub notice_level: NoticeLevel,
}

impl Store {
    /// The digest of the message that came under this key.
    pub async fn received(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        query_scalar!("SELECT message FROM received WHERE key = ?", key)
            .fetch_optional(&self.readers)
            .await
    }

    /// The letter that has been due for longest.
    pub async fn due_letter(&self) -> Result<Option<QueuedLetter>> {
        query!(
            r#"SELECT o.number AS "number!", o.id AS "id: Uuid", o.address, o.made_at AS "made_at: Time",
                   o.tries AS "tries: u32", o.letter AS "letter!: Json<Letter>",
                   a.token, a.is_confirmed AS "is_confirmed: bool"
               FROM outbox o JOIN addresses a USING (address) WHERE o.due_at <= ? ORDER BY o.due_at, o.number LIMIT 1"#,
            Time::now(),
        )
        .map(|row| QueuedLetter {
            number: row.number,
            id: row.id,
            address: row.address,
            token: row.token,
            is_confirmed: row.is_confirmed,
            made_at: row.made_at,
            tries: row.tries,
            letter: row.letter.0,
        })
        .fetch_optional(&self.readers)
        .await
    }

    pub async fn count_waiting_letters(&self) -> Result<u32> {
        query_scalar!(r#"SELECT count(*) AS "count!: u32" FROM outbox WHERE due_at IS NOT NULL"#)
            .fetch_one(&self.readers)
            .await
    }

    pub async fn address_token(&self, address: &str) -> Result<Option<String>> {
        query_scalar!("SELECT token FROM addresses WHERE address = ?", address)
            .fetch_optional(&self.readers)
            .await
    }

    /// `None` if no address has this token.
    pub async fn is_confirmed(&self, token: &str) -> Result<Option<bool>> {
        query_scalar!(
            r#"SELECT is_confirmed AS "is_confirmed: bool" FROM addresses WHERE token = ?"#,
            token
        )
        .fetch_optional(&self.readers)
        .await
    }
}

impl Transaction {
    /// Tells whether the key is new.
    pub async fn add_received(&mut self, key: &[u8], message: &[u8]) -> Result<bool> {
        query!(
            "DELETE FROM received WHERE at < ?",
            Time::now().minus(REMEMBERED)
        )
        .execute(self.connection())
        .await?;
        let inserted = query!(
            "INSERT INTO received (key, message, at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            key,
            message,
            Time::now(),
        )
        .execute(self.connection())
        .await?;
        Ok(inserted.rows_affected() > 0)
    }

    /// A known address keeps its token.
    pub async fn add_address(&mut self, address: &str, token: &str) -> Result<()> {
        query!(
            "INSERT INTO addresses (address, token) VALUES (?, ?) ON CONFLICT DO NOTHING",
            address,
            token
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn is_address_confirmed(&mut self, address: &str) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM addresses WHERE address = ? AND is_confirmed) AS "found!: bool""#,
            address,
        )
        .fetch_one(self.connection())
        .await
    }

    pub async fn set_confirmed(&mut self, token: &str, is_confirmed: bool) -> Result<()> {
        query!(
            "UPDATE addresses SET is_confirmed = ? WHERE token = ?",
            is_confirmed,
            token
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// `reply` waits for the warrior's verdict.
    pub async fn add_follower(
        &mut self,
        warrior: WarriorNumber,
        hill: &str,
        recipient: &Recipient,
        notice_level: NoticeLevel,
        reply: &Letter,
    ) -> Result<()> {
        query!(
            "INSERT INTO followers (warrior, hill, address, allowance, interest, reply) VALUES (?, ?, ?, ?, ?, ?)",
            warrior.0,
            hill,
            recipient.address,
            recipient.allowance,
            <&str>::from(notice_level),
            Json(reply),
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// Who waits for a warrior's verdict, and the reply that is to bring it.
    pub async fn awaited_reply(
        &mut self,
        warrior: WarriorNumber,
    ) -> Result<Option<(Recipient, Letter)>> {
        query!(r#"SELECT address, allowance, reply AS "reply: Json<Letter>" FROM followers WHERE warrior = ?"#, warrior.0)
            .map(|row| (Recipient { address: row.address, allowance: row.allowance }, row.reply.0))
            .fetch_optional(self.connection())
            .await
    }

    /// Those with a confirmed address whose warriors came to a hill before this one.
    pub async fn followers(&mut self, hill: &str, before: WarriorNumber) -> Result<Vec<Follower>> {
        query!(
            r#"SELECT w.id AS "warrior: Uuid", f.address, f.allowance, f.interest
               FROM followers f JOIN addresses a USING (address) JOIN warriors w ON w.number = f.warrior
               WHERE f.hill = ? AND f.warrior < ? AND a.is_confirmed"#,
            hill,
            before.0,
        )
        .map(|row| Follower {
            warrior: row.warrior,
            recipient: Recipient { address: row.address, allowance: row.allowance },
            notice_level: row.interest.parse().expect("the table allows no other words"),
        })
        .fetch_all(self.connection())
        .await
    }

    /// Forgets who sent the warriors that have been judged and are not on the hill.
    pub async fn forget_followers_of_former_members(&mut self, hill: &str) -> Result<()> {
        query!(
            "DELETE FROM followers AS f WHERE hill = ?
             AND (SELECT state FROM challenges WHERE warrior = f.warrior) != 'queued'
             AND NOT EXISTS (SELECT 1 FROM seats WHERE warrior = f.warrior AND went IS NULL)",
            hill,
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// Does nothing if the recipient has had `per_hour` letters in the last hour. Tells whether the letter was queued.
    pub async fn queue_letter(
        &mut self,
        recipient: &Recipient,
        letter: &Letter,
        per_hour: u32,
    ) -> Result<bool> {
        let inserted = query!(
            "INSERT INTO outbox (id, address, allowance, made_at, due_at, letter) SELECT ?1, ?2, ?3, ?4, ?4, ?5
             WHERE (SELECT count(*) FROM outbox WHERE address = ?2 AND allowance = ?3 AND made_at > ?6) < ?7",
            Uuid::new_v4(),
            recipient.address,
            recipient.allowance,
            Time::now(),
            Json(letter),
            Time::now().minus(HOUR),
            per_hour,
        )
        .execute(self.connection())
        .await?;
        Ok(inserted.rows_affected() > 0)
    }

    pub async fn postpone_letter(&mut self, letter: &QueuedLetter, due_at: Time) -> Result<()> {
        query!(
            "UPDATE outbox SET tries = tries + 1, due_at = ? WHERE number = ?",
            due_at,
            letter.number
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// Erases a letter's text. Its row stays for an hour, to count against its address.
    pub async fn close_letter(&mut self, letter: &QueuedLetter) -> Result<()> {
        query!(
            "UPDATE outbox SET due_at = NULL, letter = NULL WHERE number = ?",
            letter.number
        )
        .execute(self.connection())
        .await?;
        query!(
            "DELETE FROM outbox WHERE due_at IS NULL AND made_at < ?",
            Time::now().minus(HOUR)
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn make_all_letters_due(&mut self) -> Result<()> {
        query!("UPDATE outbox SET due_at = made_at WHERE due_at IS NOT NULL")
            .execute(self.connection())
            .await?;
        Ok(())
    }
}
