//! Reading the games of an upload.

use crate::{
    chess::{
        import::Import,
        pgn::{Fault, PgnError, PgnGame},
    },
    service::{Code, Error, Result},
};

/// Hands each game to `keep`, read or refused, with its number. Fails if there are too many games, or if none reads.
pub fn read_upload<T>(
    files: &[impl AsRef<str>],
    import: Import,
    max_games: usize,
    mut keep: impl FnMut(usize, Result<PgnGame, PgnError>) -> Result<T>,
) -> Result<Vec<T>> {
    let count = |so_far: usize, text: &str| {
        Some(so_far + import.count_up_to(text, (max_games - so_far).saturating_add(1)))
            .filter(|&sum| sum <= max_games)
    };
    if files.iter().map(AsRef::as_ref).try_fold(0, count).is_none() {
        let detail = format!("an upload may hold at most {max_games} games; split the file");
        return Err(Error::new(Code::TooManyGames, detail));
    }
    let (mut kept, mut first_error, mut any_read) = (Vec::new(), None, false);
    for (number, mut game) in (1..).zip(files.iter().flat_map(|text| import.games(text.as_ref()))) {
        any_read |= game.is_ok();
        if let Err(error) = &mut game {
            error.at.game = Some(number);
            first_error.get_or_insert_with(|| Error::from(error.clone()));
        }
        kept.push(keep(number, game)?);
    }
    if (import.should_stop)() {
        return Err(Error::shutting_down());
    }
    if any_read { Ok(kept) } else { Err(first_error.unwrap_or_else(|| PgnError::from(Fault::NoGame).into())) }
}
