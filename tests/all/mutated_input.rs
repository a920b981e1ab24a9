//! What must hold of each reader, whatever it is given. This build also checks for overflow.

use corehill::mail::Message;
use corehill_core::redcode::{Listing, ScoreFormula, Settings, Source, Target, assemble};

use crate::mutation::{SIGNS, for_each_seed, mutate};
use crate::support::{assert_contains, code, files};

const REDCODE_WORDS: &str = "\n|\r|\\\n|\0|;|:|,|.|&ii|#|@| equ | for |\nrof\n|\nend | org |\npin |\
    \n;assert |\n;redcode\n|CURLINE|aa|ii|x=|mov.i ";

const MAIL_WORDS: &str = "\n|\r\n| \n|\n> |\n-- \n|\n-----\nA: b\nC: d\n|;redcode\n|;name x\n|<br>|<pre>|</pre>|\
    &nbsp;|é|\u{a0}|\\\n|; delsp=yes|; charset=utf-16|=?utf-8?q?=0A?=|rof\n";

fn sample_sources() -> Vec<Vec<u8>> {
    let folders = [
        "tests/data/quirks",
        "tests/data/quirks/rejected",
        "warriors/94",
    ];
    folders
        .into_iter()
        .flat_map(files)
        .map(|file| std::fs::read(file).unwrap())
        .collect()
}

#[test]
fn a_source_has_an_error_or_a_listing_that_assembles_to_the_same_code() {
    let samples = sample_sources();
    let words = format!("{SIGNS}|{REDCODE_WORDS}");
    let settings = Settings::STANDARD;
    for_each_seed(|rng| {
        let source = Source::from_bytes(&mutate(rng, &samples, &words));
        match assemble(&source, &Target::duel(settings, 1)) {
            Ok(assembly) => {
                let listing = Listing(&settings).load_file(&assembly.warrior);
                let relisted = code(&listing, settings);
                assert_eq!(relisted.instructions, assembly.warrior.code.instructions);
                assembly.warnings.render(&source);
            }
            Err(errors) => {
                assert!(errors.has_errors());
                assert_contains(&errors.render(&source), "error");
            }
        }
    });
}

#[test]
fn a_score_formula_is_refused_or_has_points_for_each_number_of_survivors() {
    let samples = ["(W*W-1)/S", "S==1", "(S<3)*(W*W-1)/S", "x=144/(S*S)"].map(Vec::from);
    for_each_seed(|rng| {
        let bytes = mutate(rng, &samples, SIGNS);
        let warriors = rng.usize(1..=36);
        let Ok(formula) = String::from_utf8_lossy(&bytes).parse::<ScoreFormula>() else {
            return;
        };
        if let Ok(points) = formula.points(warriors) {
            assert_eq!(points.len(), warriors);
        }
    });
}

fn sample_mails() -> Vec<Vec<u8>> {
    let warrior = ";redcode-nano\n;name A\n;password pw\nn equ 1\nmov 0, \n\
        n ; a long comment that a mail program would have wrapped at this very\npoint\n";
    let html_lines = warrior.replace('\n', "</div><div>");
    let html = format!("<div>{html_lines}</div><pre>x</pre>");
    let parts = format!(
        "--e\nContent-Type: text/plain; format=flowed\n\n{warrior}\n\
         --e\nContent-Type: text/html\n\n{html}\n\
         --e\nContent-Type: text/plain; name=a.red\nContent-Transfer-Encoding: base64\n\nam1wIDAK\n\
         --e--\n"
    );
    vec![
        sample_mail("text/plain", warrior),
        sample_mail("text/html", &html),
        sample_mail("multipart/alternative; boundary=e", &parts),
        sample_mail("multipart/mixed; boundary=e", &parts),
    ]
}

fn sample_mail(content_type: &str, body: &str) -> Vec<u8> {
    let headers =
        format!("From: a@b.org\nSubject: s\nReferences: <r@b>\nContent-Type: {content_type}");
    format!("{headers}\n\nHi\n{body}\nBye\n-- \nA").into_bytes()
}

#[test]
fn no_mail_puts_a_line_break_into_the_subject_of_its_reply() {
    let samples = sample_mails();
    for_each_seed(|rng| {
        let bytes = mutate(rng, &samples, MAIL_WORDS);
        if let Some(message) = Message::read(&bytes, None)
            && let Some(thread) = message.envelope.thread
        {
            assert!(!thread.subject.contains(['\r', '\n']));
        }
    });
}
