//! What a game's tags say: who played, when, how fast, how strong and with what result.

use indexmap::IndexMap;
use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};
use shakmaty::{Color, KnownOutcome};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::time_control::TimeControl;
use crate::chess::rating::{Rating, RatingScale};

pub type Tags = IndexMap<String, String>;

/// Lichess and chess.com both class a time control by the time that this many moves take.
const TYPICAL_MOVES: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    fn named_in(lowercase: &str) -> Option<Self> {
        let all = [Self::Bullet, Self::Blitz, Self::Rapid, Self::Classical, Self::Correspondence];
        all.into_iter().find(|speed| lowercase.contains(speed.as_ref()))
    }
}

/// Who keeps a rating list.
#[derive(Clone, Copy, PartialEq)]
enum Rater {
    Lichess,
    Chesscom,
    Fide,
    Uscf,
}

impl Rater {
    fn named_in(lowercase: &str) -> Option<Self> {
        let names = [
            // A broadcast relays games played over the board.
            ("lichess.org/broadcast", Self::Fide),
            ("lichess", Self::Lichess),
            ("chess.com", Self::Chesscom),
            ("chesscom", Self::Chesscom),
            ("fide", Self::Fide),
            ("uscf", Self::Uscf),
            ("us chess", Self::Uscf),
        ];
        let starts_a_word = |name: &str| {
            lowercase.match_indices(name).any(|(at, _)| !lowercase[..at].ends_with(char::is_alphabetic))
        };
        names.into_iter().find(|(name, _)| starts_a_word(name)).map(|(_, rater)| rater)
    }

    fn scale(self, speed: Option<Speed>) -> RatingScale {
        match (self, speed) {
            (Self::Fide, _) => RatingScale::Fide,
            (Self::Uscf, _) => RatingScale::Uscf,
            (Self::Chesscom, Some(Speed::Bullet)) => RatingScale::ChesscomBullet,
            (Self::Chesscom, Some(Speed::Blitz)) => RatingScale::ChesscomBlitz,
            (Self::Chesscom, _) => RatingScale::ChesscomRapid,
            (Self::Lichess, Some(Speed::Bullet)) => RatingScale::LichessBullet,
            (Self::Lichess, Some(Speed::Blitz)) => RatingScale::LichessBlitz,
            (Self::Lichess, Some(Speed::Rapid) | None) => RatingScale::LichessRapid,
            (Self::Lichess, Some(Speed::Classical | Speed::Correspondence)) => RatingScale::LichessClassical,
        }
    }
}

/// A view of the tags of an uploaded or a reviewed game.
#[derive(Clone, Copy)]
pub struct Header<'a>(pub &'a Tags);

impl<'a> Header<'a> {
    /// A tag's value, unless it is one of PGN's ways to say "unknown".
    pub fn known(self, name: &str) -> Option<&'a str> {
        let value = self.0.get(name)?.trim();
        Some(value).filter(|value| !value.chars().all(|c| "?.-*:".contains(c)))
    }

    pub fn player(self, color: Color) -> Option<&'a str> {
        self.known(color.fold_wb("White", "Black"))
    }

    pub fn result(self) -> Option<KnownOutcome> {
        standard_result(self.known("Result")?)?.parse().ok()
    }

    /// The day of the game, if it is given in full.
    pub fn date(self) -> Option<Date> {
        let mut tags =
            ["UTCDate", "Date", "EndDate"].into_iter().skip(usize::from(!self.utc_tags_are_the_games()));
        tags.find_map(|tag| read_date(self.known(tag)?))
    }

    /// When the game began.
    pub fn time(self) -> Option<Time> {
        let mut tags =
            ["UTCTime", "StartTime", "Time"].into_iter().skip(usize::from(!self.utc_tags_are_the_games()));
        tags.find_map(|tag| self.known(tag)?.parse().ok())
    }

    /// A Lichess study puts into `UTCDate` and `UTCTime` when the chapter was made, unless the game came with its
    /// own. A time zone moves a date by one day at most, so a larger gap shows such a chapter too.
    fn utc_tags_are_the_games(self) -> bool {
        let [date, utc_date] = ["Date", "UTCDate"].map(|tag| read_date(self.known(tag)?));
        let are_far_apart = date.zip(utc_date).is_some_and(|(date, utc)| (date - utc).get_days().abs() > 1);
        let has = |tag, part| self.known(tag).is_some_and(|value| value.contains(part));
        let is_study_link = |tag| has(tag, "lichess.org/study/") || has(tag, "lichess.org/broadcast/");
        let is_chapter =
            ["StudyName", "ChapterName", "ChapterURL"].iter().any(|tag| self.known(tag).is_some())
                || ["Site", "GameURL"].into_iter().any(is_study_link)
                || has("Annotator", "lichess.org/@/");
        let is_online_game = ["Site", "Link", "GameURL"]
            .into_iter()
            .any(|tag| (has(tag, "lichess.org/") && !is_study_link(tag)) || has(tag, "chess.com/"));
        !are_far_apart && (!is_chapter || is_online_game)
    }

    /// The starting time and the increment, in seconds. A correspondence game has none.
    pub fn time_control(self) -> Option<(u32, u32)> {
        let control = TimeControl::read(self.known("TimeControl")?)?;
        (!control.is_correspondence()).then(|| control.start())
    }

    /// The milliseconds that a side gains with its `number`th move: the increment, and any new period's time.
    pub fn clock_gain_ms(self, number: usize) -> Option<u64> {
        Some(TimeControl::read(self.known("TimeControl")?)?.gain_ms(number))
    }

    /// Whether the tags say that a player ran out of time, which may also end in a draw.
    pub fn ended_on_time(self) -> bool {
        let termination = self.known("Termination").unwrap_or_default().to_lowercase();
        // chess.com starts its sentence with a name, which may hold any of these words.
        termination == "time forfeit"
            || termination.ends_with(" on time")
            || termination.contains(" by timeout")
    }

    /// As the site that the game was played on classes it; elsewhere as Lichess would.
    pub fn speed(self) -> Option<Speed> {
        let Some(control) = self.known("TimeControl").and_then(TimeControl::read) else {
            let is_daily = self.known("Link").is_some_and(|link| link.contains("/daily/"));
            let named = || {
                ["TimeControl", "Event"]
                    .into_iter()
                    .find_map(|tag| Speed::named_in(&self.known(tag)?.to_lowercase()))
            };
            return is_daily.then_some(Speed::Correspondence).or_else(named);
        };
        if control.is_correspondence() {
            return Some(Speed::Correspondence);
        }
        let (base, increment) = control.start();
        let is_chesscom = self.rater() == Some(Rater::Chesscom);
        Some(match u64::from(base) + TYPICAL_MOVES * u64::from(increment) {
            ..180 => Speed::Bullet,
            180..480 => Speed::Blitz,
            480..600 if is_chesscom => Speed::Blitz,
            1_500.. if !is_chesscom => Speed::Classical,
            _ => Speed::Rapid,
        })
    }

    fn rater(self) -> Option<Rater> {
        ["Site", "Link"].into_iter().find_map(|tag| Rater::named_in(&self.known(tag)?.to_lowercase()))
    }

    /// The scale of the site and the speed that the game was played at, whether or not it has ratings.
    pub fn rating_scale(self) -> RatingScale {
        self.rater().map_or(RatingScale::LichessRapid, |rater| rater.scale(self.speed()))
    }

    /// A scale that the tag names itself, as in `1740 (FIDE)`, goes before `scale`.
    pub fn rating(self, color: Color, scale: RatingScale) -> Option<Rating> {
        let tags =
            color.fold_wb(["WhiteElo", "WhiteRating", "WhiteUSCF"], ["BlackElo", "BlackRating", "BlackUSCF"]);
        let (tag, given) = tags.into_iter().find_map(|tag| Some((tag, read_rating(self.known(tag)?)?)))?;
        let words = format!("{} {}", &tag["White".len()..], self.known(tag)?).to_lowercase();
        let rater = Rater::named_in(&words).or_else(|| self.rater().filter(|_| scale == RatingScale::Auto));
        let speed = || Speed::named_in(&words).or_else(|| self.speed());
        Some(Rating::new(given, rater.map_or(scale, |rater| rater.scale(speed()))))
    }
}

/// The standard spelling of a finished game's result.
pub(super) fn standard_result(text: &str) -> Option<&'static str> {
    let plain: String = text.chars().filter_map(crate::chess::notation::plain_char).collect();
    let plain = plain.to_lowercase().replace(' ', "").replace(':', "-");
    match plain.replace('½', "1/2").replace("0.5", "1/2").replace("0,5", "1/2").as_str() {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "=" | "=-=" | "draw" | "remis" => Some("1/2-1/2"),
        _ => None,
    }
}

/// The year comes first, or else last in a date that can be read only one way.
fn read_date(text: &str) -> Option<Date> {
    let mut parts = text.split(['.', '-', '/', ' ', 'T']).map(|part| part.parse::<i16>().ok());
    let (year, month, day) = match (parts.next()??, parts.next()??, parts.next()??) {
        (year @ 1_000.., month, day) => (year, month, day),
        (day, month, year @ 1_000..) if text.contains('.') || day > 12 || day == month => (year, month, day),
        (month, day @ 13.., year @ 1_000..) => (year, month, day),
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The number in `1740`, `1740?`, `1,740`, `FIDE 1740` or `1740P12`. Zero and less stand for unrated.
fn read_rating(text: &str) -> Option<i64> {
    let (before, number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let mut runs = number.split(|c: char| !c.is_ascii_digit());
    let digits = match (runs.next()?, runs.next()) {
        (thousands, Some(rest)) if thousands.len() == 1 && rest.len() == 3 => [thousands, rest].concat(),
        (whole, _) => whole.to_owned(),
    };
    digits.parse().ok().filter(|&rating| rating > 0 && before != "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(pairs: &[(&str, &str)]) -> Tags {
        pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn the_scale_comes_from_the_tag_then_the_request_then_the_site() {
        use RatingScale::*;
        for (elo, site, control, asked, expected) in [
            ("1740", "Leeds", "600", Auto, Some(LichessRapid)),
            ("1740?", "https://lichess.org/abcd1234", "300+3", Auto, Some(LichessBlitz)),
            ("1740", "lichess.org", "1800+0", Auto, Some(LichessClassical)),
            ("1740", "Chess.com", "1800", Auto, Some(ChesscomRapid)),
            ("1,740", "Chess.com", "300+5", Auto, Some(ChesscomBlitz)),
            ("1740", "Chess.com", "120+1", Auto, Some(ChesscomBullet)),
            ("1740", "clubchess.com", "60", Auto, Some(LichessRapid)),
            ("1740", "Chess.com", "60", Uscf, Some(Uscf)),
            ("1740 (FIDE)", "Chess.com", "60", Uscf, Some(Fide)),
            ("chess.com blitz 1740", "?", "?", Auto, Some(ChesscomBlitz)),
            ("0", "?", "?", Auto, None),
            ("-1", "?", "?", Auto, None),
            ("unrated", "?", "?", Auto, None),
        ] {
            let tags = tags(&[("WhiteElo", elo), ("Site", site), ("TimeControl", control)]);
            let rating = Header(&tags).rating(Color::White, asked);
            assert_eq!(rating, expected.map(|scale| Rating::new(1_740, scale)), "{elo} at {site}");
        }
    }

    #[test]
    fn the_day_that_a_chapter_was_made_is_not_the_games() {
        let (by_user, online) =
            (("Annotator", "https://lichess.org/@/example"), ("Site", "https://lichess.org/abcd1234"));
        for (date, others, expected, has_time) in [
            ("2025.03.08", &[][..], Some("2025-03-08"), false),
            ("2025.11.19", &[by_user], Some("2025-11-19"), false),
            ("2025.11.19", &[("ChapterName", "Round 1")], Some("2025-11-19"), false),
            ("2019.??.??", &[("Site", "https://lichess.org/study/abcd1234/efgh5678")], None, false),
            ("2025.11.20", &[by_user, online], Some("2025-11-20"), true),
            ("2025.11.19", &[("Site", "Chess.com")], Some("2025-11-20"), true),
            ("????.??.??", &[online, ("Annotator", "lichess.org")], Some("2025-11-20"), true),
        ] {
            let tags = tags(
                &[&[("Date", date), ("UTCDate", "2025.11.20"), ("UTCTime", "19:02:11")], others].concat(),
            );
            let read = Header(&tags).date().map(|date| date.to_string());
            assert_eq!((read.as_deref(), Header(&tags).time().is_some()), (expected, has_time), "{tags:?}");
        }
    }

    #[test]
    fn a_date_is_read_only_if_it_is_whole_and_clear() {
        let date = |text| Header(&tags(&[("Date", text)])).date();
        for text in ["2025.03.14", "2025-3-14", "14.03.2025", "14/3/2025", "3/14/2025"] {
            assert_eq!(date(text), Some(jiff::civil::date(2025, 3, 14)), "{text}");
        }
        for text in ["????.??.??", "2025.03.??", "2025.02.30", "3/4/2025", ""] {
            assert_eq!(date(text), None, "{text}");
        }
    }
}
