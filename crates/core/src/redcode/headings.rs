//! Which warrior each line belongs to, in a text that has several.
//!
//! A `;redcode` line starts a warrior, but many people write its heading (`;name`, `;author`, `;password`) above that
//! line, and some close a warrior with the same comments. So the *gap* from one warrior's last line of code to the next
//! `;redcode` line has to be shared out. Every reader of a hill asks here, and so all of them agree.

use std::collections::{HashMap, HashSet};
use std::iter::repeat_n;
use std::ops::Range;

use super::command::Command;
use super::keyword::{Keyword, Pseudo};
use super::lines::{Line, MAX_LABELS_IN_LINE, could_be_operands, leading_keyword};
use super::password::PasswordLine;
use super::source::Source;

/// A warrior with no `;redcode` line, above the first that has one. The assembler passes over it.
pub(super) const UNMARKED_WARRIOR: usize = 0;
/// The warrior that the assembler reads.
pub(super) const FIRST_WARRIOR: usize = 1;

impl Source {
    /// The text, cut before each `;redcode` line but the first, as pMARS cuts it.
    pub fn split_at_markers(&self) -> Vec<Source> {
        let mut warriors = Vec::new();
        let mut start = 0;
        for marker in self.lines().filter(Line::is_marker).skip(1) {
            warriors.push(Source::new(&self.text()[start..marker.offset]));
            start = marker.offset;
        }
        warriors.push(Source::new(&self.text()[start..]));
        warriors
    }

    /// Like [`Source::split_at_markers`], but a heading above a `;redcode` line goes with that line's warrior.
    ///
    /// A `;show source` or `;kill` between two warriors could be meant for either. It goes above the second one's
    /// `;redcode` line, where it commands nothing.
    pub fn warriors_with_headings(&self) -> Vec<Source> {
        let lines: Vec<Line> = self.lines().collect();
        let mut texts: Vec<String> = Vec::new();
        for (line, warrior) in lines.iter().zip(warrior_numbers(&lines)) {
            let index = warrior.saturating_sub(FIRST_WARRIOR);
            if index == texts.len() {
                texts.push(String::new());
            }
            texts[index].push_str(line.text);
            if line.number < lines.len() {
                texts[index].push('\n');
            }
        }
        texts.iter().map(|text| Source::new(text)).collect()
    }
}

/// Whether these lines have a `;name` and instructions, and so are a warrior even with no `;redcode` line.
pub(super) fn is_warrior(lines: &[Line]) -> bool {
    let has_name = lines.iter().any(|line| line.remark("name").is_some());
    has_name && lines.iter().any(Line::looks_like_instruction)
}

/// For each line, the number of its warrior. Those with a `;redcode` line count up from [`FIRST_WARRIOR`].
pub(super) fn warrior_numbers(lines: &[Line]) -> Vec<usize> {
    let blocks = blocks(lines);
    let own_fields = own_fields(&blocks);
    let mut numbers = Vec::with_capacity(lines.len());
    let mut heading: &[Line] = &[];
    for (number, lower_fields) in own_fields.iter().skip(1).enumerate() {
        let block = &blocks[number];
        let start = block.next_heading_start(heading, lower_fields);
        numbers.extend(repeat_n(number, block.body.len()));
        for (index, line) in block.gap.iter().enumerate() {
            // A label or a line of prose may be assembled, so it never leaves a warrior above it.
            let may_move = block.body.is_empty() || !has_text(line);
            let is_heading = index >= start && may_move;
            if is_heading || line.is_irrevocable_command() {
                numbers.push(number + 1);
            } else {
                numbers.push(number);
            }
        }
        heading = &block.gap[start..];
    }
    // No warrior follows the last, so that one keeps all of its block.
    numbers.resize(lines.len(), blocks.len() - 1);
    numbers
}

/// The lines from one `;redcode` line to the next, or those above the first.
struct Block<'a> {
    /// The lines up to the last of code.
    body: &'a [Line<'a>],
    gap: &'a [Line<'a>],
}

/// One block for each warrior's number. That of [`UNMARKED_WARRIOR`] has no body if there is no such warrior.
fn blocks<'a>(lines: &'a [Line<'a>]) -> Vec<Block<'a>> {
    let first_marker = lines.iter().position(Line::is_marker);
    let (above, marked) = lines.split_at(first_marker.unwrap_or(0));
    let mut blocks = Vec::new();
    if is_warrior(above) {
        blocks.push(Block::new(above));
    } else {
        blocks.push(Block {
            body: &[],
            gap: above,
        });
    }
    blocks.extend(marked.chunk_by(|_, next| !next.is_marker()).map(Block::new));
    blocks
}

impl<'a> Block<'a> {
    /// Lines with no code are only commands, as a mail may hold. They have no gap.
    fn new(lines: &'a [Line<'a>]) -> Self {
        let macros: HashSet<&str> = lines.iter().flat_map(names_defined).collect();
        let length = match lines.iter().rposition(|line| is_code(line, &macros)) {
            None => lines.len(),
            Some(last) => {
                let to_end = lines[last..].iter().position(Line::looks_like_end);
                last + to_end.unwrap_or(0) + 1
            }
        };
        let (body, gap) = lines.split_at(length);
        Self { body, gap }
    }

    /// The index in the gap at which the next warrior's heading starts. `heading` is this warrior's own.
    fn next_heading_start(&self, heading: &[Line], lower_fields: &HashSet<Field>) -> usize {
        if self.body.is_empty() {
            return 0;
        }
        let upper = heading.iter().chain(self.body).filter_map(field_of);
        Gap::new(self.gap, upper.collect(), lower_fields).heading_start()
    }
}

/// The names that a line such as `step equ 4` defines.
fn names_defined<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let mut pieces = line.pieces();
    let is_equ = |piece: &&str| leading_keyword(piece) == Some(Keyword::Pseudo(Pseudo::Equ));
    let equ = pieces.iter().position(is_equ);
    pieces.truncate(equ.unwrap_or(0));
    pieces
}

/// Whether a line is like `dat#0`, `rof` or the use of a macro, and not like `thanks for this`. END does not count.
fn is_code(line: &Line, macros: &HashSet<&str>) -> bool {
    let pieces = line.pieces();
    let is_statement = |(index, piece): (usize, &&str)| match leading_keyword(piece) {
        Some(Keyword::Pseudo(Pseudo::For | Pseudo::End) | Keyword::Curline) => false,
        Some(_) => could_be_operands(&pieces[index + 1..]),
        None => macros.contains(piece) && could_be_operands(&pieces[index..]),
    };
    let mut candidates = pieces.iter().enumerate().take(MAX_LABELS_IN_LINE + 1);
    line.is_continuation || candidates.any(is_statement)
}

/// Whether a line has anything but blanks, a comment and a password.
fn has_text(line: &Line) -> bool {
    !line.without_password().code().trim().is_empty()
}

/// Whether it is a command that does no harm to the wrong warrior, and that would be missed.
fn is_harmless_request(line: &Line) -> bool {
    matches!(
        Command::of(*line),
        Some(Command::HideSource | Command::Test | Command::Help | Command::Status(_))
    )
}

/// Something that a warrior has only one of. The earlier ones say more surely whose a paragraph is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Field {
    Name,
    Author,
    Password,
    NewPassword,
}

/// The fields that a warrior has, each with the line that gives it.
type Identity<'a> = HashMap<Field, &'a str>;

/// The field that a line gives, with the line's text.
fn field_of<'a>(line: &Line<'a>) -> Option<(Field, &'a str)> {
    let field = if line.remark("name").is_some() {
        Field::Name
    } else if line.remark("author").is_some() {
        Field::Author
    } else {
        match line.password_line()? {
            PasswordLine::Password(_) | PasswordLine::Misspelt => Field::Password,
            PasswordLine::NewPassword(_) => Field::NewPassword,
        }
    };
    Some((field, line.text.trim()))
}

/// For each block, the fields that its warrior has even with no heading.
///
/// It works upwards: if the last warrior closes with a `;name`, then the `;name` above it closes the one before.
fn own_fields(blocks: &[Block]) -> Vec<HashSet<Field>> {
    let mut all: Vec<HashSet<Field>> = Vec::new();
    for block in blocks.iter().rev() {
        let in_body = block.body.iter().filter_map(field_of);
        let mut fields: HashSet<Field> = in_body.map(|(field, _)| field).collect();
        for (field, _) in block.gap.iter().filter_map(field_of) {
            if all.last().is_none_or(|next| next.contains(&field)) {
                fields.insert(field);
            }
        }
        all.push(fields);
    }
    all.reverse();
    all
}

/// The warrior that a field in a gap is meant for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Upper,
    Lower,
    /// Neither warrior has the field elsewhere, so only the layout can tell.
    Unknown,
}

/// A field in a gap.
#[derive(Clone, Copy)]
struct Clue {
    index: usize,
    field: Field,
    side: Side,
}

/// The lines between two warriors, with what is known of each warrior.
struct Gap<'a> {
    lines: &'a [Line<'a>],
    upper: Identity<'a>,
    lower: &'a HashSet<Field>,
    /// The index of the last line that gives each field.
    last_given: HashMap<Field, usize>,
}

impl<'a> Gap<'a> {
    fn new(lines: &'a [Line<'a>], upper: Identity<'a>, lower: &'a HashSet<Field>) -> Self {
        let mut last_given = HashMap::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some((field, _)) = field_of(line) {
                last_given.insert(field, index);
            }
        }
        Self {
            lines,
            upper,
            lower,
            last_given,
        }
    }

    /// The index at which the lower warrior's heading starts, or the length of the gap if it has none.
    fn heading_start(mut self) -> usize {
        // Plain comments that are set off from the code may be private notes on the lower warrior.
        let mut notes_start = None;
        for paragraph in self.paragraphs() {
            let clues = self.read_clues(paragraph.clone());
            if let Some(lower) = clues.iter().position(|clue| clue.side == Side::Lower) {
                let closing = clues[..lower].iter().rfind(|clue| clue.side == Side::Upper);
                return match closing {
                    Some(closing) => closing.index + 1,
                    None => notes_start.unwrap_or(paragraph.start),
                };
            }
            match clues.iter().min_by_key(|clue| clue.field) {
                Some(clue) if self.is_laid_out_as_heading(&paragraph, clue) => {
                    return notes_start.unwrap_or(paragraph.start);
                }
                None if self.is_notes(&paragraph) => {
                    notes_start.get_or_insert(paragraph.start);
                }
                _ => notes_start = None,
            }
        }
        notes_start.unwrap_or(self.lines.len())
    }

    /// The runs of comments, between blank lines and prose.
    fn paragraphs(&self) -> Vec<Range<usize>> {
        let mut paragraphs: Vec<Range<usize>> = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            if line.is_blank() || has_text(line) {
                continue;
            }
            match paragraphs.last_mut() {
                Some(last) if last.end == index => last.end += 1,
                _ => paragraphs.push(index..index + 1),
            }
        }
        paragraphs
    }

    /// Judges each field of a paragraph as if the upper warrior had all the lines above it.
    fn read_clues(&mut self, paragraph: Range<usize>) -> Vec<Clue> {
        let mut clues = Vec::new();
        for index in paragraph {
            let Some((field, text)) = field_of(&self.lines[index]) else {
                continue;
            };
            let side = self.side_of(index, field, text);
            clues.push(Clue { index, field, side });
            self.upper.insert(field, text);
        }
        clues
    }

    /// A field is the lower warrior's if the upper one has it already, and the upper warrior's if the lower one has.
    /// But a warrior may close by repeating its own line.
    fn side_of(&self, index: usize, field: Field, text: &str) -> Side {
        let lower_has_one = self.lower.contains(&field) || self.last_given[&field] > index;
        match self.upper.get(&field) {
            Some(&earlier) if earlier == text && lower_has_one => Side::Upper,
            Some(_) => Side::Lower,
            None if lower_has_one || self.is_useless_below(field) => Side::Upper,
            None => Side::Unknown,
        }
    }

    /// A password proves an author's name, so a warrior with no author has no use for one.
    fn is_useless_below(&self, field: Field) -> bool {
        let has_author =
            self.lower.contains(&Field::Author) || self.last_given.contains_key(&Field::Author);
        matches!(field, Field::Password | Field::NewPassword) && !has_author
    }

    /// A paragraph that touches the upper code closes that warrior. One that is set off from the code is a heading if
    /// it touches the `;redcode` line, or gives the lower warrior the name that it lacks.
    fn is_laid_out_as_heading(&self, paragraph: &Range<usize>, clue: &Clue) -> bool {
        let is_set_off = paragraph.start > 0;
        let leans_down = self.touches_marker(paragraph) || clue.field == Field::Name;
        clue.side == Side::Unknown && is_set_off && leans_down
    }

    /// Whether a paragraph with no fields goes with the lower warrior.
    fn is_notes(&self, paragraph: &Range<usize>) -> bool {
        let is_set_off = paragraph.start > 0;
        let has_request = self.lines[paragraph.clone()]
            .iter()
            .any(is_harmless_request);
        is_set_off && (self.touches_marker(paragraph) || !has_request)
    }

    fn touches_marker(&self, paragraph: &Range<usize>) -> bool {
        paragraph.end == self.lines.len()
    }
}
