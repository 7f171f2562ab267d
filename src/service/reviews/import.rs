//! Reading the games of an upload.

use crate::{
    chess::{
        Warning,
        import::{GameFile, Import},
        pgn::{Fault, PgnError, PgnGame},
    },
    service::{Code, Error, Result},
};

/// Files without games that are named. The others are only counted.
const MAX_IGNORED_NAMES: usize = 10;

/// Hands each game to `keep`, read or refused, with its number. Fails if there are too many games, or if none reads.
pub fn read_upload<T>(
    files: &[GameFile],
    import: Import,
    max_games: usize,
    mut keep: impl FnMut(usize, Result<PgnGame, PgnError>) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut total, mut ignored) = (0, Vec::new());
    for file in files {
        let count = import.count_up_to(&file.text, (max_games - total).saturating_add(1));
        total += count;
        if total > max_games {
            let detail = format!("an upload may hold at most {max_games} games; split the file");
            return Err(Error::new(Code::TooManyGames, detail));
        } else if (import.should_stop)() {
            return Err(Error::shutting_down());
        }
        ignored.extend(file.name.as_deref().filter(|_| count == 0));
    }
    let mut ignored = describe_ignored(&ignored);
    let (mut kept, mut first_error, mut any_read) = (Vec::new(), None, false);
    for (number, mut game) in (1..).zip(files.iter().flat_map(|file| import.games_in(file))) {
        any_read |= game.is_ok();
        match &mut game {
            // Every kind of upload reports its games' warnings, so the first game carries this one.
            Ok(game) => {
                game.warnings.extend(ignored.take().map(|detail| Warning::new("file_ignored", detail)))
            }
            Err(error) => {
                error.at.game = Some(number);
                first_error.get_or_insert_with(|| Error::from(error.clone()));
            }
        }
        kept.push(keep(number, game)?);
    }
    if (import.should_stop)() {
        return Err(Error::shutting_down());
    }
    let no_game = || Error::new(Code::NoGame, ignored.unwrap_or_else(|| Fault::NoGame.to_string()));
    if any_read { Ok(kept) } else { Err(first_error.unwrap_or_else(no_game)) }
}

fn describe_ignored(names: &[&str]) -> Option<String> {
    let (named, others) = names.split_at(names.len().min(MAX_IGNORED_NAMES));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more files", others.len()) };
    (!names.is_empty()).then(|| format!("no game in PGN or JSON was found in {}{more}", named.join(", ")))
}
