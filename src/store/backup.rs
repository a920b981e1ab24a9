//! Backing up and restoring. A copy is whole or absent, whenever the program is stopped.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};

use super::file::DatabaseFile;
use super::folder::{DATABASE, DataFolder, beside};

impl DataFolder {
    /// Writes the database, as it is at one moment, to a new file that only its owner may read.
    pub async fn back_up(&self, path: &Path) -> anyhow::Result<()> {
        ensure!(
            !path.exists(),
            "{} exists already; name a new file",
            path.display()
        );
        let mut database = DatabaseFile::open(&self.database()).await?;
        copy(&mut database, path)
            .await
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Makes a backup this folder's database. The folder must have none, since SQLite would take an old `-wal` file for
    /// the backup's.
    pub async fn restore(&self, backup: &Path) -> anyhow::Result<()> {
        let _lock = self.lock()?.context("a corehill is using the folder")?;
        ensure!(
            !self.has_database_files()?,
            "{} has a database already; move the folder aside",
            self.path().display()
        );
        ensure!(backup.is_file(), "there is no file {}", backup.display());
        // Opening the backup may make an empty log, so this is looked at first.
        let log = beside(&backup.canonicalize()?, "-wal");
        let has_log = log.metadata().is_ok_and(|log| log.len() > 0);
        let mut database = open_checked(backup)
            .await
            .map_err(|error| anyhow!("{} is not a sound backup: {error}", backup.display()))?;
        ensure!(
            has_log || !database.needs_its_log().await?,
            "{} seems to be copied from a server that had not stopped, so its latest changes are in a `-wal` file that is not \
             beside it. Put that at {}, or use a file from `corehill admin backup`. To go on without those changes, \
             copy it to {} by hand",
            backup.display(),
            log.display(),
            self.database().display()
        );
        copy(&mut database, &self.database()).await
    }

    /// The database itself, or any of the files that SQLite keeps beside it.
    fn has_database_files(&self) -> std::io::Result<bool> {
        let mut entries = std::fs::read_dir(self.path())?.flatten();
        Ok(entries.any(|entry| entry.file_name().to_string_lossy().starts_with(DATABASE)))
    }
}

async fn open_checked(path: &Path) -> anyhow::Result<DatabaseFile> {
    let mut database = DatabaseFile::open(path).await?;
    database.check().await?;
    Ok(database)
}

/// The copy gets its name only once all of it is on disk.
async fn copy(database: &mut DatabaseFile, path: &Path) -> anyhow::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it is not the name of a file")?;
    // Only its owner may read such a file.
    let partial = tempfile::Builder::new()
        .prefix(".corehill-")
        .suffix(".partial")
        .tempfile_in(folder)?;
    database
        .copy_to(partial.path().to_str().context("the path is not UTF-8")?)
        .await?;
    // This handle can write, as Windows demands of one that is synced.
    partial.as_file().sync_all()?;
    partial.persist_noclobber(&path)?;
    // The new name is on disk only once its folder is.
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok(())
}
