//! Large tables, and what a table's marks say.

use crate::app::{App, SMALL};
use crate::support::files;

const MEMBERS: usize = 260;

#[tokio::test]
async fn a_large_hill_is_whole_in_downloads_in_sorting_and_in_the_past() {
    let app = App::new(
        "[limits]\nsubmissions_per_hour = 999\n[hills.nano]\nunlimited = true\nrounds = 3",
    )
    .await;
    let mut earlier = String::new();
    for number in 1..=MEMBERS {
        app.enter(
            "nano",
            &format!(
                ";name W{number:03}\nadd #{number}, 1\nmov 2, {}\njmp -2",
                number / 7
            ),
        )
        .await;
        if number == 120 {
            earlier = app
                .get("/api/hills/nano/tables/standings?format=csv")
                .await
                .text;
        }
    }
    let table = async |query: &str| app.get(&format!("/api/hills/nano/tables/{query}")).await;
    for name in ["matrix", "distance1", "summary"] {
        let csv = table(&format!("{name}?format=csv")).await.text;
        assert_eq!(csv.lines().count(), 1 + MEMBERS, "{name}");
        assert!(name == "summary" || csv.lines().all(|line| line.split(',').count() > MEMBERS));
        assert_eq!(table(name).await.json().as_array().unwrap().len(), MEMBERS);
    }

    assert!(
        table("standings?format=csv&sort=1&falling=true&limit=1")
            .await
            .text
            .contains("W260")
    );
    assert_eq!(
        table("standings?q=%20w017%20")
            .await
            .json()
            .as_array()
            .unwrap()
            .len(),
        1
    );

    assert_eq!(table("standings?format=csv&turn=120").await.text, earlier);
    for tab in [
        "",
        "/recursive",
        "/map",
        "/discriminants",
        "/distances",
        "/matrix",
    ] {
        app.get(&format!("/hills/nano{tab}?turn=120"))
            .await
            .says(200, "120 warriors, no limit");
    }
    assert!(
        !app.get("/hills/nano/discriminants")
            .await
            .text
            .contains("would go")
    );
}

#[tokio::test]
async fn nobody_is_next_to_go_while_a_slot_is_free() {
    let app = App::new(SMALL).await;
    for (file, members) in files("warriors/tiny").iter().zip(1..=3) {
        app.enter("small", &std::fs::read_to_string(file).unwrap())
            .await;
        for tab in ["", "/discriminants"] {
            let page = app.get(&format!("/hills/small{tab}")).await.text;
            assert_eq!(page.contains("next to go"), members == 3, "{members}{tab}");
            assert!(!page.contains("(challenger)"));
        }
    }
}

#[tokio::test]
async fn a_melee_explains_no_stars() {
    let app =
        App::new("[hills.small]\npreset = 'nano'\nmelee = 'W/S'\nslots = 2\nrounds = 4").await;
    for source in ["jmp 0", "mov 0, 1", "dat 0"] {
        app.enter("small", source).await;
    }
    let page = app.get("/hills/small/history").await.text;
    assert!(
        page.contains("Each turn links") && !page.contains("A star") && !page.contains("nearest")
    );
}

#[tokio::test]
async fn a_mistyped_link_is_explained() {
    let app = App::new(SMALL).await;
    for (path, cause) in [
        ("/hills/small?turn=4x", "`turn` must be a whole number"),
        (
            "/api/hills/small?limit=-1",
            "`limit` must be a whole number",
        ),
        ("/hills/small/what-if?rule=best", "there is no `best`"),
        ("/compare?a=1&b=2", "must be the whole id of a warrior"),
    ] {
        app.get(path)
            .await
            .says(400, "The link is mistyped")
            .says(400, cause);
    }
}
