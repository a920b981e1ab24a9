//! The assembler's errors and warnings, each under the line that it is about.

use askama::Template;
use corehill_core::redcode::{Diagnostic, Diagnostics, Place, Source};

/// At most so many characters are quoted of a fault, and of the line to each side of it.
const MAX_QUOTED_CHARS: usize = 200;

#[derive(Default, Template)]
#[template(path = "parts/remarks.html")]
pub struct Remarks {
    remarks: Vec<Remark>,
}

struct Remark {
    diagnostic: Diagnostic,
    quote: Option<Quote>,
}

/// A line of a source, cut where a fault starts and ends.
struct Quote {
    line_number: usize,
    before: String,
    fault: String,
    after: String,
}

impl Remarks {
    pub fn of(diagnostics: Diagnostics, source: &Source) -> Self {
        let mut remarks = Vec::new();
        for diagnostic in diagnostics.0 {
            let quote = diagnostic.place.and_then(|place| Quote::of(place, source));
            remarks.push(Remark { diagnostic, quote });
        }
        Self { remarks }
    }

    pub fn without_source(diagnostics: Diagnostics) -> Self {
        Self::of(diagnostics, &Source::default())
    }

    pub fn is_empty(&self) -> bool {
        self.remarks.is_empty()
    }
}

impl Quote {
    /// `None` if the line is blank, as it is where a password has been taken out.
    fn of(place: Place, source: &Source) -> Option<Self> {
        let line = source.lines().nth(place.line - 1)?;
        if line.is_blank() {
            return None;
        }
        let fault_start = place.column - 1;
        let fault_end = fault_start + place.length;
        let quote_start = fault_start.saturating_sub(MAX_QUOTED_CHARS);
        Some(Self {
            line_number: place.line,
            before: excerpt(line.text, quote_start, fault_start - quote_start),
            fault: excerpt(line.text, fault_start, place.length.min(MAX_QUOTED_CHARS)),
            after: excerpt(line.text, fault_end, MAX_QUOTED_CHARS),
        })
    }
}

/// `start` and `length` count characters, not bytes.
fn excerpt(text: &str, start: usize, length: usize) -> String {
    text.chars().skip(start).take(length).collect()
}
