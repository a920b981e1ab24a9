//! What the path of a GET request tells about its answer.

/// Whether the answer depends on nothing but the hills: not on who asks, nor on the queue.
///
/// `/hills/nano/matrix` is shared. `/hills/nano/what-if` is not, because it shows how far a replay has come.
pub fn is_shared(path: &str) -> bool {
    if path.ends_with("/what-if") {
        return false;
    }
    path == "/"
        || path.starts_with("/hills/")
        || path.starts_with("/api/hills")
        || path.starts_with("/static/")
}

/// Whether the answer is not shared, but takes work to make and never waits for a fight.
pub fn is_costly(path: &str) -> bool {
    path.starts_with("/warriors/") || path.starts_with("/authors/")
}

#[cfg(test)]
mod tests {
    use super::is_shared;

    #[test]
    fn a_hills_table_is_shared() {
        assert!(is_shared("/hills/nano/matrix"));
    }

    #[test]
    fn a_what_if_is_not_shared() {
        assert!(!is_shared("/hills/nano/what-if"));
    }
}
