//! A lesson for newcomers.

use askama::Template;

use super::render::{Page, render};
use crate::web::highlight::Highlighted;

/// The warrior that the lesson explains.
pub const FIRST_WARRIOR: &str = "\
;name My first stone
;assert 1

step    equ     4

aim     add     #step, throw
throw   mov     bomb, bomb
        jmp     aim
bomb    dat     #0, #0
";

#[derive(Template)]
#[template(path = "first-warrior.html")]
struct FirstWarriorPage {
    source: Highlighted,
}

pub async fn show_first_warrior() -> Page {
    render(&FirstWarriorPage {
        source: Highlighted::of(FIRST_WARRIOR),
    })
}
