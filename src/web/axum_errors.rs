//! Rewords axum's messages about requests that it cannot read. They are written for programmers, not for players.

const BAD_LINK: &str = "The link is mistyped or cut short";

/// How each of axum's messages starts, and what is said in place of that.
const OPENINGS: [(&str, &str); 4] = [
    ("Failed to deserialize query string: ", BAD_LINK),
    ("Invalid URL: ", BAD_LINK),
    (
        "Failed to deserialize form body: ",
        "The form cannot be read",
    ),
    (
        "Failed to deserialize the JSON body into the target type: ",
        "The JSON cannot be used",
    ),
];

/// Rewords a message such as `Failed to deserialize query string: turn: invalid digit found in string`. A message that
/// is not axum's stays as it is.
pub fn in_plain_words(message: &str) -> String {
    for (axum_opening, plain_opening) in OPENINGS {
        if let Some(detail) = message.strip_prefix(axum_opening) {
            return format!("{plain_opening}: {}.", reword_detail(detail));
        }
    }
    message.to_owned()
}

/// The detail may start with the name of a field, as `turn: invalid digit found in string` does.
fn reword_detail(detail: &str) -> String {
    match detail.split_once(": ") {
        Some((field, cause)) if !field.contains(' ') => reword_cause(&format!("`{field}`"), cause),
        _ => reword_cause("a part of it", detail),
    }
}

fn reword_cause(subject: &str, cause: &str) -> String {
    if cause.contains("too large") {
        format!("{subject} is too large")
    } else if cause.contains("invalid digit")
        || cause.contains("integer")
        || cause.contains("Cannot parse")
    {
        format!("{subject} must be a whole number")
    } else if cause.contains("`true` or `false`") {
        format!("{subject} must be true or false")
    } else if cause.contains("UUID") {
        format!("{subject} must be the whole id of a warrior")
    } else {
        cause
            .replace("unknown variant", "there is no")
            .replace("missing field", "it lacks")
    }
}

#[cfg(test)]
mod tests {
    use super::in_plain_words;

    #[test]
    fn a_faulty_field_is_named() {
        assert_eq!(
            in_plain_words(
                "Failed to deserialize query string: turn: invalid digit found in string"
            ),
            "The link is mistyped or cut short: `turn` must be a whole number."
        );
    }

    #[test]
    fn a_missing_field_is_named() {
        assert_eq!(
            in_plain_words("Failed to deserialize form body: missing field `label`"),
            "The form cannot be read: it lacks `label`."
        );
    }

    #[test]
    fn another_message_stays_as_it_is() {
        assert_eq!(
            in_plain_words("The password is empty."),
            "The password is empty."
        );
    }
}
