//! A what-if has the members that a second hill with those rules would have.

use serde_json::Value;

use crate::app::{App, SMALL, items, member_names, text};
use crate::database::{stored_data, stored_text};
use crate::history::play;
use crate::mail::message;
use crate::support::tiny_starters;

const OTHER_RULES_QUERY: &str = "slots=6&rule=closest-pair&distance=2";
const OTHER_RULES_CONFIG: &str = "slots = 6\nrule = 'closest-pair'\ndistance = 2";

/// Asks again until the what-if is finished.
async fn what_if(app: &App, query: &str) -> Value {
    let path = format!("/api/hills/small/what-if?{query}");
    loop {
        let answer = app.get(&path).await.json();
        if !answer["hill"].is_null() {
            return answer;
        }
    }
}

async fn hill_of_starters(config: &str) -> App {
    let app = App::new(config).await;
    play(&app).await;
    app
}

#[tokio::test]
async fn a_what_if_is_the_hill_that_those_rules_would_have_left() {
    let app = hill_of_starters(SMALL).await;
    let other = hill_of_starters(&SMALL.replace("slots = 3", OTHER_RULES_CONFIG)).await;

    let answer = what_if(&app, OTHER_RULES_QUERY).await;

    let expected = other.get("/api/hills/small").await.json();
    assert_eq!(answer["hill"]["matrix"], expected["matrix"]);
}

#[tokio::test]
async fn a_what_if_leaves_the_real_hill_as_it_is() {
    let app = hill_of_starters(SMALL).await;
    let before = app.get("/api/hills/small").await.json();

    what_if(&app, OTHER_RULES_QUERY).await;
    let page = app
        .get(&format!("/hills/small/what-if?{OTHER_RULES_QUERY}"))
        .await;

    page.says(200, "not on the real hill");
    let app = app.restart(SMALL).await;
    assert_eq!(app.get("/api/hills/small").await.json(), before);
}

fn without_comment_lines(source: &str) -> String {
    let lines: Vec<&str> = source
        .lines()
        .filter(|line| !line.starts_with(';'))
        .collect();
    lines.join("\n")
}

/// Three authors take turns to send the starters, as W0, W1 and so on.
/// Some kill their previous warrior, either in the new warrior's source or by a mail of its own.
async fn play_with_kills(app: &App) {
    let authors = ["Ann", "Bob", "Cy"];
    for (number, starter) in tiny_starters().iter().enumerate() {
        let author = authors[number % authors.len()];
        let login = format!(";author {author}\n;password hunter2");
        let kill = format!(";kill W{}", number.saturating_sub(authors.len()));
        let kills_in_source = number % 4 == 3;
        let kills_by_mail = number % 4 == 1 && number > authors.len();

        let kill_line = if kills_in_source { &kill } else { "" };
        let code = without_comment_lines(starter);
        let source = format!(";name W{number}\n{login}\n{kill_line}\n{code}");
        app.enter("small", &source).await;
        if kills_by_mail {
            let body = format!(";redcode-small\n{login}\n{kill}");
            app.mail(message("a@example.org", "", &body)).await;
        }
    }
}

/// `rule` is a further line of the hill's config.
async fn hill_with_kills(slots: usize, rule: &str) -> App {
    let hill = SMALL.replace("slots = 3", &format!("slots = {slots}"));
    let config =
        format!("[mail]\nsecret = 'mail-secret'\n[limits]\npush_off_percent = 100\n{hill}{rule}");
    let app = App::new(&config).await;
    play_with_kills(&app).await;
    app
}

/// A hill of two slots and a hill of eight meet the same challengers. The what-if of each must be the other.
async fn assert_what_ifs_agree_under(rule: &str) {
    let narrow = hill_with_kills(2, rule).await;
    let wide = hill_with_kills(8, rule).await;

    let widened = what_if(&narrow, "slots=8").await;
    let narrowed = what_if(&wide, "slots=2").await;

    assert_eq!(member_names(&widened["hill"]), wide.names("small").await);
    assert_eq!(member_names(&narrowed["hill"]), narrow.names("small").await);
}

#[tokio::test]
async fn kills_act_as_they_would_have() {
    assert_what_ifs_agree_under("").await;
}

#[tokio::test]
async fn an_age_limit_acts_as_it_would_have() {
    assert_what_ifs_agree_under("max_age = 5").await;
}

#[tokio::test]
async fn a_cap_for_each_author_acts_as_it_would_have() {
    assert_what_ifs_agree_under("max_per_author = 2").await;
}

#[tokio::test]
async fn a_benchmark_acts_as_it_would_have() {
    assert_what_ifs_agree_under("benchmark = 'warriors/tiny'").await;
}

fn names_of_the_gone(answer: &Value) -> Vec<&str> {
    items(&answer["gone"])
        .iter()
        .map(|gone| text(&gone["warrior"]["name"]))
        .collect()
}

#[tokio::test]
async fn a_what_if_lists_the_real_members_that_would_be_gone() {
    let app = hill_of_starters(SMALL).await;

    let answer = what_if(&app, "slots=1").await;

    let kept = member_names(&answer["hill"]);
    let mut not_kept = app.names("small").await;
    not_kept.retain(|name| !kept.contains(name));
    assert_eq!(names_of_the_gone(&answer), not_kept);
    app.get("/hills/small/what-if?slots=1")
        .await
        .says(200, "Would be gone");
}

#[tokio::test]
async fn a_what_if_offers_its_tables_as_csv() {
    let app = hill_of_starters(SMALL).await;
    let answer = what_if(&app, "slots=1").await;
    let kept = member_names(&answer["hill"]);
    let gone = names_of_the_gone(&answer);

    let page = app.get("/hills/small/what-if?slots=1").await;
    let standings_csv = app
        .get("/api/hills/small/what-if?slots=1&table=standings&format=csv")
        .await;
    let gone_csv = app
        .get("/api/hills/small/what-if?slots=1&table=gone&format=csv")
        .await;

    page.says(200, "format=csv");
    standings_csv.says(200, &kept[0]);
    gone_csv.says(200, gone[0]);
    assert_eq!(gone_csv.text.lines().count(), 1 + gone.len());
}

#[tokio::test]
async fn rules_that_were_not_recorded_are_said_to_be_assumed() {
    for (format, is_assumed) in [("format-2", true), ("format-3", false)] {
        let app = App::open(stored_data(format), &stored_text(format, "corehill.toml")).await;
        // A request for a table waits until the what-if is finished.
        let table = app
            .get("/api/hills/duels/what-if?slots=2&table=gone&format=csv")
            .await;
        table.says(200, "Real rank,Warrior");

        for path in ["/hills/duels/what-if?slots=2", "/hills/duels?turn=1"] {
            let page = app.get(path).await;
            let says_so = page.text.contains("were not recorded");
            assert_eq!(says_so, is_assumed, "{format} {path}");
        }
    }
}
