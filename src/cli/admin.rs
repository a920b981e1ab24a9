//! `corehill admin`: a keeper's chores, which work while the server runs.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use uuid::Uuid;

use super::data::DataOption;
use super::terminal::{print, progress_bar};
use crate::keeper::{self, KeeperTools};
use crate::store::{Challenge, DataFolder};
use crate::web::challenges_table;
use corehill_core::redcode::Password;
use corehill_report::{Column, Value};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOption,
    #[command(subcommand)]
    chore: Chore,
}

#[derive(clap::Subcommand)]
enum Chore {
    #[command(flatten)]
    InDatabase(DatabaseChore),
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Make a backup the database of a folder that has none
    Restore { file: PathBuf },
}

#[derive(clap::Subcommand)]
enum DatabaseChore {
    /// Take a warrior off its hill; give its id, or the address of its page
    Remove {
        #[arg(value_parser = |text: &str| text.rsplit('/').next().unwrap_or(text).parse::<Uuid>())]
        id: Uuid,
    },
    /// Stop a name from submitting and signing in
    Ban { author: String },
    /// Lift a ban
    Unban { author: String },
    /// Give an author a new password, read from the terminal or standard input
    Reset { author: String },
    /// Keep a hill's challenges queued
    Pause { hill: String },
    /// Judge them again
    Resume { hill: String },
    /// List the challenges that wait, tests too
    Queue,
    /// Fight stored results again, and fail if any differs
    Verify {
        hill: String,
        /// Check only so many challenges, picked at random
        #[arg(long, value_name = "N")]
        sample: Option<usize>,
    },
}

#[tokio::main]
pub async fn run(options: Options) -> anyhow::Result<()> {
    let data = &options.data.folder;
    let done = match options.chore {
        Chore::Backup { file } => {
            DataFolder::existing(data)?.back_up(&file).await?;
            format!("wrote {}", file.display())
        }
        Chore::Restore { file } => {
            let folder = DataFolder::create(data)?;
            folder.restore(&file).await?;
            KeeperTools::open(folder).await?.close().await;
            format!("restored {}", file.display())
        }
        Chore::InDatabase(chore) => {
            let keeper = KeeperTools::open(DataFolder::existing(data)?).await?;
            let done = carry_out(&keeper, chore).await;
            keeper.close().await;
            done?
        }
    };
    print(&(done + "\n"));
    Ok(())
}

/// Gives what to say.
async fn carry_out(keeper: &KeeperTools, chore: DatabaseChore) -> anyhow::Result<String> {
    Ok(match chore {
        DatabaseChore::Remove { id } => {
            format!(
                "{} goes as soon as a server is between challenges",
                keeper.remove(id).await?.name
            )
        }
        DatabaseChore::Ban { author } => {
            let is_claimed = keeper.set_banned(&author, true).await?;
            format!(
                "{author} is banned{}",
                if is_claimed {
                    ""
                } else {
                    ", though nobody has claimed that name"
                }
            )
        }
        DatabaseChore::Unban { author } => {
            keeper.set_banned(&author, false).await?;
            format!("{author} may play again")
        }
        DatabaseChore::Reset { author } => {
            keeper.reset_password(&author, &read_password()?).await?;
            format!("{author} has the new password")
        }
        DatabaseChore::Pause { hill } => {
            keeper.set_paused(&hill, true).await?;
            format!("{hill} is paused")
        }
        DatabaseChore::Resume { hill } => {
            keeper.set_paused(&hill, false).await?;
            format!("{hill} is running")
        }
        DatabaseChore::Queue => queue_table(&keeper.queue().await?),
        DatabaseChore::Verify { hill, sample } => verify(keeper, &hill, sample).await?,
    })
}

fn queue_table(queue: &[Challenge]) -> String {
    let mut sheet = challenges_table("Waiting", queue);
    sheet.columns.push(Column::text("page", "Page"));
    for (row, challenge) in sheet.rows.iter_mut().zip(queue) {
        row.values
            .push(Value::Text(format!("/challenges/{}", challenge.id)));
    }
    sheet.to_text().trim_end().to_owned()
}

fn read_password() -> anyhow::Result<Password> {
    let stdin = std::io::stdin();
    let line = if stdin.is_terminal() {
        rpassword::prompt_password("New password: ")?
    } else {
        stdin.lines().next().transpose()?.unwrap_or_default()
    };
    Password::new(&line).context("the password is empty")
}

async fn verify(keeper: &KeeperTools, hill: &str, sample: Option<usize>) -> anyhow::Result<String> {
    let bar = progress_bar(0);
    let progress = |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let keeper::Verification {
        checked,
        differences: faults,
    } = keeper::verify(keeper, hill, sample, progress).await?;
    ensure!(
        faults.is_empty(),
        "{} of {checked} results differ:\n{}",
        faults.len(),
        faults.join("\n")
    );
    Ok(format!("all {checked} results came out the same"))
}
