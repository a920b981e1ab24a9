//! `corehill admin`: a keeper's chores, which work while the server runs.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use uuid::Uuid;

use super::data::DataOption;
use super::terminal::{print, progress_bar};
use crate::redcode::Password;
use crate::service::{Folder, Keeper};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOption,
    #[command(subcommand)]
    chore: Chore,
}

#[derive(clap::Subcommand)]
enum Chore {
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
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Make a backup the database of a folder that has none
    Restore { file: PathBuf },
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
    if let Chore::Restore { file } = &options.chore {
        Folder::create(&options.data.folder)?.restore(file).await?;
    }
    let keeper = Keeper::open(Folder::existing(&options.data.folder)?).await?;
    let done = match options.chore {
        Chore::Remove { id } => {
            format!("{} goes as soon as a server is between challenges", keeper.remove(id).await?.name)
        }
        Chore::Ban { author } => {
            let remark =
                if keeper.set_banned(&author, true).await? { "" } else { ", though nobody has claimed that name" };
            format!("{author} is banned{remark}")
        }
        Chore::Unban { author } => {
            keeper.set_banned(&author, false).await.map(|_| format!("{author} may play again"))?
        }
        Chore::Reset { author } => keeper
            .reset_password(&author, &read_password()?)
            .await
            .map(|()| format!("{author} has the new password"))?,
        Chore::Pause { hill } => keeper.set_paused(&hill, true).await.map(|()| format!("{hill} is paused"))?,
        Chore::Resume { hill } => keeper.set_paused(&hill, false).await.map(|()| format!("{hill} is running"))?,
        Chore::Backup { file } => keeper.back_up(&file).await.map(|()| format!("wrote {}", file.display()))?,
        Chore::Restore { file } => format!("restored {}", file.display()),
        Chore::Verify { hill, sample } => verify(&keeper, &hill, sample).await?,
    };
    print(&(done + "\n"));
    Ok(())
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

async fn verify(keeper: &Keeper, hill: &str, sample: Option<usize>) -> anyhow::Result<String> {
    let bar = progress_bar(0);
    let progress = |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let (checked, faults) = keeper.verify(hill, sample, progress).await?;
    ensure!(faults.is_empty(), "{} of {checked} results differ:\n{}", faults.len(), faults.join("\n"));
    Ok(format!("all {checked} results came out the same"))
}
