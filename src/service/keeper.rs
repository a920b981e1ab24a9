//! What a hill's keeper can do. It needs only the data folder, and works while a server is using that.

use anyhow::{Context, ensure};
use uuid::Uuid;

use super::folder::Folder;
use super::passwords;
use crate::hill::{Named, Reason, Rules};
use crate::redcode::Password;
use crate::store::{Challenge, Store, Tests};

pub struct Keeper {
    pub(super) folder: Folder,
    pub(super) store: Store,
}

impl Keeper {
    pub async fn open(folder: Folder) -> anyhow::Result<Self> {
        folder.check_no_older_server().await?;
        Ok(Self { store: folder.open().await?, folder })
    }

    /// With no server running, this moves the changes from the log to the database's own file.
    pub async fn close(self) {
        self.store.close().await;
    }

    pub(super) async fn rules(&self, hill: &str) -> anyhow::Result<Rules> {
        let known = self.store.hill_keys().await?.join(", ");
        self.store.rules(hill).await?.with_context(|| format!("there is no hill `{hill}`; the hills are: {known}"))
    }

    /// The warrior goes as soon as its hill's referee is between challenges.
    pub async fn remove(&self, id: Uuid) -> anyhow::Result<Named> {
        let entrant = self.store.warrior(id).await?.context("there is no warrior with that id")?.entrant;
        let mut writing = self.store.write().await?;
        ensure!(
            writing.ask_to_leave(entrant.number, &Reason::Removed).await?,
            "{} is not on a hill",
            entrant.named.name
        );
        writing.commit().await?;
        Ok(entrant.named)
    }

    /// A banned name can neither submit nor sign in. Its warriors stay. Tells whether it has been claimed.
    pub async fn set_banned(&self, name: &str, is_banned: bool) -> anyhow::Result<bool> {
        let mut writing = self.store.write().await?;
        let author = match writing.author(name).await? {
            Some(author) => author,
            None if is_banned => writing.add_author(name, None).await?,
            None => anyhow::bail!("{name} is not banned"),
        };
        writing.set_banned(author.owner, is_banned).await?;
        writing.forget_unless_claimed(author.owner).await?;
        writing.commit().await?;
        Ok(author.verifier.is_some())
    }

    /// Also ends the author's sessions, and revokes their tokens.
    pub async fn reset_password(&self, name: &str, password: &Password) -> anyhow::Result<()> {
        let author = self
            .store
            .author(name)
            .await?
            .with_context(|| format!("nobody has claimed the name {name} with a password"))?;
        let verifier = passwords::verifier(password).await?;
        let mut writing = self.store.write().await?;
        writing.set_verifier(author.owner, &verifier).await?;
        Ok(writing.commit().await?)
    }

    /// The challenges that wait, hill by hill, tests too.
    pub async fn queue(&self) -> anyhow::Result<Vec<Challenge>> {
        let mut queue = Vec::new();
        for hill in self.store.hill_keys().await? {
            queue.extend(self.store.queue(&hill, Tests::All, u32::MAX).await?);
        }
        Ok(queue)
    }

    /// A paused hill still takes challenges, and keeps them queued.
    pub async fn set_paused(&self, hill: &str, is_paused: bool) -> anyhow::Result<()> {
        self.rules(hill).await?;
        let mut writing = self.store.write().await?;
        writing.set_paused(hill, is_paused).await?;
        Ok(writing.commit().await?)
    }
}
