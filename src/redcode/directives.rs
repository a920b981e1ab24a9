//! The comments that speak to a hill, not to the assembler.

use super::source::{Source, after_word, comment, is_blank, marker, remark};

/// Comments whose rest is a secret.
const SECRETS: [&str; 2] = ["password", "newpasswd"];

/// A password, which nothing prints.
#[derive(Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    /// Blanks around it do not count, since a comment cannot keep them. `None` if nothing else is left.
    pub fn new(text: &str) -> Option<Self> {
        Some(Source::new(text).text().trim()).filter(|text| !text.is_empty()).map(|text| Self(text.to_owned()))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Password {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::new(&text).ok_or("a secret may not be empty")
    }
}

impl std::fmt::Debug for Password {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Password")
    }
}

/// Which challenges a player wants to hear of by mail, beyond the one that pushes their warrior off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Interest {
    Quiet,
    /// The successful ones.
    #[default]
    Normal,
    Verbose,
}

impl TryFrom<String> for Interest {
    type Error = strum::ParseError;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        word.parse()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directives {
    /// What follows `;redcode-`, in lower case. Empty for a bare `;redcode`, and `None` if there is no such line.
    pub key: Option<String>,
    /// `test` after the key: fight, but change nothing.
    pub is_test: bool,
    pub strategy: Vec<String>,
    pub url: Option<String>,
    /// `None` if there is no `;show` line.
    pub show_source: Option<bool>,
    /// The start of the name of each warrior to kill.
    pub kills: Vec<String>,
    pub password: Option<Password>,
    // The rest are for mail alone.
    pub interest: Interest,
    pub new_password: Option<Password>,
    pub author: Option<String>,
    pub name: Option<String>,
    pub wants_help: bool,
    /// The key after `;status`, which may be empty.
    pub status: Option<String>,
    /// `;test`.
    pub assemble_only: bool,
}

impl Directives {
    /// Those of the first warrior in the source.
    pub fn read(source: &Source) -> Self {
        let mut directives = Self::default();
        for (_, line) in source.lines() {
            match command(line) {
                Some((word, value)) if word == "password" => directives.password = Password::new(value),
                Some((word, value)) if word == "newpasswd" => directives.new_password = Password::new(value),
                _ => {}
            }
            // All else is stored or shown, so it must hold no password.
            let line = before_password(line);
            for (word, field) in [("name", &mut directives.name), ("author", &mut directives.author)] {
                *field = remark(line, word).map(|value| value.trim_end().to_owned()).or(field.take());
            }
            match (marker(line), command(line)) {
                (Some(_), _) if directives.key.is_some() => break,
                (Some(rest), _) => directives.start(&rest.to_lowercase()),
                (None, Some((word, value))) => directives.obey(&word, value),
                (None, None) => {}
            }
        }
        directives
    }

    /// Takes from commands that came beside a warrior whatever its own do not say, but for what it kills and shows.
    pub fn adopt(&mut self, beside: &Self) {
        self.key = self.key.take().or(beside.key.clone());
        self.password = self.password.take().or(beside.password.clone());
        self.author = self.author.take().or(beside.author.clone());
        if self.interest == Interest::Normal {
            self.interest = beside.interest;
        }
        self.is_test |= beside.is_test;
        self.assemble_only |= beside.assemble_only;
    }

    fn start(&mut self, rest: &str) {
        let (key, words) = rest.split_once(is_blank).unwrap_or((rest, ""));
        self.key = Some(key.strip_prefix('-').unwrap_or_default().to_owned());
        self.is_test = words.split_whitespace().any(|word| word == "test");
        self.interest = words.split_whitespace().find_map(|word| word.parse().ok()).unwrap_or_default();
    }

    fn obey(&mut self, word: &str, value: &str) {
        match word {
            "strategy" | "strat" => self.strategy.push(value.to_owned()),
            "url" => self.url = Some(value.to_owned()),
            "show" => self.show_source = Some(value.eq_ignore_ascii_case("source")),
            // A bare `;kill` once meant all of an author's warriors, which is too much to do by accident.
            "kill" if !value.is_empty() => self.kills.push(value.to_owned()),
            "help" if value.is_empty() => self.wants_help = true,
            "status" if !value.contains(is_blank) => self.status = Some(value.to_lowercase()),
            "test" if value.is_empty() => self.assemble_only = true,
            _ => {}
        }
    }
}

/// A command is a whole word directly after the `;`, so `; show source` and `;killed by imps` are only comments.
fn command(line: &str) -> Option<(String, &str)> {
    let text = comment(line)?;
    let (word, value) = text.split_once(is_blank).unwrap_or((text, ""));
    Some((word.to_ascii_lowercase(), value.trim()))
}

fn before_password(line: &str) -> &str {
    let is_secret = |rest: &str| SECRETS.iter().any(|word| after_word(rest, word).is_some());
    let secret = line.match_indices(';').find(|&(at, _)| is_secret(line[at + 1..].trim_start_matches(is_blank)));
    secret.map_or(line, |(at, _)| &line[..at])
}

impl Source {
    /// The same lines, each cut short where a password starts: after code and in quoted mail too.
    pub fn without_passwords(&self) -> Source {
        Source::new(&self.lines().map(|(_, line)| before_password(line)).collect::<Vec<_>>().join("\n"))
    }
}
