//! What an entry of a zip is likely to be, going by its path.

/// Files that Windows adds to a folder. Those of macOS and of Unix programs start with a dot.
const WINDOWS_METADATA: [&str; 2] = ["thumbs.db", "desktop.ini"];

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// PGN, whose faults the sender wants to hear of.
    Games,
    /// Text or an archive, which may hold games or only a read-me.
    MaybeGames,
    /// A picture, a document or another program's database.
    Other,
    /// A folder, or a file that an operating system added without the sender's knowledge.
    Metadata,
}

impl Entry {
    pub fn at(path: &str) -> Self {
        let path = path.to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_hidden =
            |part: &str| part == "__macosx" || (part.starts_with('.') && !matches!(part, "." | ".."));
        if name.is_empty() || WINDOWS_METADATA.contains(&name) || path.split('/').any(is_hidden) {
            return Self::Metadata;
        }
        let name =
            [".gz", ".zst", ".bz2"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        // What follows the dot in `Round 1. Smith` or `2025.03.08` is no extension.
        let is_extension = |ending: &&str| ending.contains(char::is_alphabetic) && !ending.contains(' ');
        match name.rsplit_once('.').map(|(_, ending)| ending).filter(is_extension) {
            Some("pgn") => Self::Games,
            None | Some("json" | "ndjson" | "jsonl" | "txt" | "zip") => Self::MaybeGames,
            Some(_) => Self::Other,
        }
    }
}
