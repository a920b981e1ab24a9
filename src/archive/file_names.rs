//! What the name of a file says about it.

use std::io::{Read, Seek};
use std::path::{Component, Path};

use zip::ZipArchive;

/// Notepad adds the `.txt`.
const WARRIOR_ENDINGS: [&str; 3] = [".red", ".rc", ".red.txt"];

/// Whether a file's name says that it is a warrior.
pub fn is_named_as_warrior(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    // macOS keeps the attributes of `imp.red` in `._imp.red`.
    !name.starts_with('.') && WARRIOR_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a file's name allows it to be a warrior. Old archives often have no extensions.
pub fn may_be_warrior(path: &Path) -> bool {
    is_named_as_warrior(path)
        || path
            .extension()
            .is_none_or(|extension| extension.eq_ignore_ascii_case("txt"))
}

/// Whether a file manager would show this path within a folder or a zip file. It would not show `.git/HEAD`.
pub fn is_visible(inner: &Path) -> bool {
    !inner.components().any(is_hidden)
}

fn is_hidden(component: Component) -> bool {
    matches!(component, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."))
}

/// The path of a folder ends in `/`. Some Windows programs write backslashes in place of slashes.
pub fn path_in_zip(zip: &ZipArchive<impl Read + Seek>, index: usize) -> Option<String> {
    let name = zip.name_for_index(index)?.ok()?;
    Some(name.replace('\\', "/"))
}

/// The name of the subfolder of `archive` that a file is in, which is taken for the file's strategy.
pub fn strategy_label(file: &Path, archive: &Path) -> Option<String> {
    let folders = file.strip_prefix(archive).ok()?.parent()?;
    let outermost = folders.iter().next()?;
    Some(outermost.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warrior_saved_by_notepad_is_named_as_one() {
        assert!(is_named_as_warrior(Path::new("IMP.RED.txt")));
    }

    #[test]
    fn the_attribute_file_of_macos_is_no_warrior() {
        assert!(!is_named_as_warrior(Path::new("stones/._imp.red")));
    }

    #[test]
    fn a_file_with_no_extension_may_be_a_warrior() {
        assert!(may_be_warrior(Path::new("imp")));
    }

    #[test]
    fn a_file_in_a_hidden_folder_is_not_visible() {
        assert!(!is_visible(Path::new(".git/HEAD")));
    }

    #[test]
    fn the_outermost_subfolder_names_the_strategy() {
        let label = strategy_label(Path::new("all/stone/old/dwarf.red"), Path::new("all"));
        assert_eq!(label.as_deref(), Some("stone"));
    }

    #[test]
    fn a_file_in_no_subfolder_has_no_strategy() {
        assert_eq!(
            strategy_label(Path::new("all/dwarf.red"), Path::new("all")),
            None
        );
    }
}
