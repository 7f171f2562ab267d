//! The `TimeControl` tag: in PGN's own form, which counts seconds, or in words, as arbiters write it.

use std::fmt;

const MAX_PERIODS: usize = 8;
const MAX_INCREMENT_SECONDS: f64 = 180.0;
const DAY_SECONDS: u32 = 86_400;
/// Where the first time control falls when a tag gives a second period and no number of moves.
const USUAL_PERIOD_MOVES: usize = 40;
/// No period lasts longer, so a larger number without a unit is seconds.
pub(super) const MAX_PERIOD_MINUTES: u32 = 240;

/// A part of a time control, such as `40/5400+30`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Period {
    /// `None` for the rest of the game.
    moves: Option<usize>,
    seconds: u32,
    /// A delay counts as an increment.
    increment: u32,
}

/// One period or more.
#[derive(Debug, PartialEq)]
pub(super) struct TimeControl(Vec<Period>);

impl TimeControl {
    pub(super) fn read(tag: &str) -> Option<Self> {
        Self::read_standard(tag).or_else(|| Self::read_words(tag))
    }

    /// Numbers alone, such as `40/5400+30:1800+30`.
    pub(super) fn read_standard(tag: &str) -> Option<Self> {
        let seconds =
            |text: &str| text.trim().parse().ok().filter(|s| (0.0..1e9).contains(s)).map(f64::round);
        let period = |text: &str| {
            let (moves, time) = match text.split_once('/') {
                Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&moves| moves > 0)?), time),
                None => (None, text),
            };
            let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
            Some(Period { moves, seconds: seconds(base)? as u32, increment: seconds(increment)? as u32 })
        };
        let periods: Vec<_> = tag.split(':').take(MAX_PERIODS).map(period).collect::<Option<_>>()?;
        (periods.len() == 1 || periods[0].moves.is_some()).then_some(Self(periods))
    }

    /// Such as `G/90;d5` or `90 min for 40 moves, then 30 min, with 30 sec from move 1`. The numbers of moves
    /// belong to the periods in their order, and the increment to all of them.
    fn read_words(tag: &str) -> Option<Self> {
        // A star marks an hourglass, in which one side's loss is the other's gain.
        if tag.starts_with('*') {
            return None;
        }
        let tag = tag.to_lowercase();
        let (mut moves, mut times, mut increment) = (Vec::new(), Vec::<f64>::new(), None);
        let mut last = None;
        for number in numbers(&tag).take(4 * MAX_PERIODS) {
            let (value, unit) = (number.value()?, number.unit(last));
            match unit {
                Some(Unit::Moves) => moves.push(value as usize),
                Some(Unit::Seconds) if !times.is_empty() && value <= MAX_INCREMENT_SECONDS => {
                    _ = increment.get_or_insert(value)
                }
                Some(Unit::Minutes)
                    if last == Some(Unit::Hours) && !number.before.contains(['+', ',', ';', '/']) =>
                {
                    *times.last_mut()? += 60.0 * value
                }
                Some(unit) => times.push(value * unit.seconds()),
                None => {}
            }
            last = unit;
        }
        let is_for_each_move =
            increment.is_none() && ["/move", "per move", "a move"].iter().any(|words| tag.contains(words));
        let period = |(index, &seconds): (usize, &f64)| Period {
            moves: (moves.get(index).copied().filter(|&moves| moves > 0))
                .or((index + 1 < times.len()).then_some(USUAL_PERIOD_MOVES)),
            seconds: seconds as u32,
            increment: increment.unwrap_or(0.0) as u32,
        };
        let control = Self(times.iter().enumerate().take(MAX_PERIODS).map(period).collect());
        (!times.is_empty() && (!is_for_each_move || control.is_correspondence())).then_some(control)
    }

    /// The sites write it as one move in so many seconds.
    pub(super) fn is_correspondence(&self) -> bool {
        self.0[0].moves == Some(1) || self.0[0].seconds >= DAY_SECONDS
    }

    /// The starting time and the first increment, in seconds.
    pub(super) fn start(&self) -> (u32, u32) {
        (self.0[0].seconds, self.0[0].increment)
    }

    /// What was meant, if the periods were written in minutes.
    pub(super) fn in_minutes(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|&period| Period { seconds: period.seconds.saturating_mul(60), ..period })
                .collect(),
        )
    }

    /// What was meant, if periods that were read as minutes were written in seconds.
    pub(super) fn in_seconds(&self) -> Self {
        Self(self.0.iter().map(|&period| Period { seconds: period.seconds / 60, ..period }).collect())
    }

    /// Milliseconds that a side gains with its `number`th move: the increment, and the next period's time.
    pub(super) fn gain_ms(&self, mut number: usize) -> u64 {
        // The last period repeats.
        let period = |index: usize| self.0[index.min(self.0.len() - 1)];
        let mut index = 0;
        while let Some(moves) = period(index).moves.filter(|&moves| moves < number) {
            (index, number) = (index + 1, number - moves);
        }
        let added = if period(index).moves == Some(number) { period(index + 1).seconds } else { 0 };
        1_000 * (u64::from(period(index).increment) + u64::from(added))
    }
}

/// PGN's own form.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |period: &Period| {
            let moves = period.moves.map(|moves| format!("{moves}/")).unwrap_or_default();
            format!("{moves}{}+{}", period.seconds, period.increment)
        };
        f.write_str(&self.0.iter().map(write).collect::<Vec<_>>().join(":"))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Moves,
    Days,
    Hours,
    Minutes,
    Seconds,
}

impl Unit {
    /// Whole words, and then the first letters of words, in the languages of tournament software.
    const NAMES: [(Self, &[&str], &[&str]); 5] = [
        (Self::Moves, &["mv"], &["mov", "zug", "züg", "coup", "jugad", "moss", "lance", "zet", "ход"]),
        (Self::Days, &[], &["day", "tag", "jour", "día", "dia", "giorn", "дн", "ден"]),
        (
            Self::Hours,
            &["h", "ч", "ore", "ora"],
            &["hr", "hour", "std", "stund", "heure", "hora", "uur", "час"],
        ),
        (Self::Minutes, &["m", "mn", "'", "′", "’", "´"], &["min", "мин"]),
        (
            Self::Seconds,
            &["s", "с", "\"", "''", "″", "”", "’’", "´´"],
            &["sec", "sek", "seg", "сек", "inc", "delay"],
        ),
    ];

    fn named(word: &str) -> Option<Self> {
        let fits = |(_, words, stems): &(Self, &[&str], &[&str])| {
            words.contains(&word) || stems.iter().any(|stem| word.starts_with(stem))
        };
        Self::NAMES.into_iter().find(fits).map(|(unit, ..)| unit)
    }

    fn seconds(self) -> f64 {
        match self {
            Self::Days => DAY_SECONDS.into(),
            Self::Hours => 3_600.0,
            Self::Minutes => 60.0,
            Self::Seconds | Self::Moves => 1.0,
        }
    }
}

/// A number in a tag, with the text that parts it from the numbers on either side.
struct Number<'a> {
    before: &'a str,
    digits: &'a str,
    after: &'a str,
}

fn numbers(tag: &str) -> impl Iterator<Item = Number<'_>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = tag;
    std::iter::from_fn(move || {
        let (before, from_digits) = rest.split_at(rest.find(is_digit)?);
        // `1,5` and `1:30:00` are one number each, and `120,30` is two.
        let goes_on = |index: usize, c: char| {
            let digits_after =
                from_digits[index + c.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
            matches!((c, digits_after), ('.', 1..) | (',', 1) | (':', 2))
        };
        let end = from_digits.char_indices().find(|&(index, c)| !is_digit(c) && !goes_on(index, c));
        let digits;
        (digits, rest) = from_digits.split_at(end.map_or(from_digits.len(), |(index, _)| index));
        Some(Number { before, digits, after: &rest[..rest.find(is_digit).unwrap_or(rest.len())] })
    })
}

impl Number<'_> {
    /// In seconds if it is written as a clock shows it.
    fn value(&self) -> Option<f64> {
        let parts: Vec<f64> =
            self.digits.split(':').map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
        match parts[..] {
            [value] => Some(value),
            // No game lasts three hours a side, and few that are written so last under three minutes.
            [hours, minutes] if hours < 3.0 => Some(3_600.0 * hours + 60.0 * minutes),
            [minutes, seconds] => Some(60.0 * minutes + seconds),
            [hours, minutes, seconds] => Some(3_600.0 * hours + 60.0 * minutes + seconds),
            _ => None,
        }
    }

    /// `last` is the unit of the number before. `None` for a move's number, as in "from move 1".
    fn unit(&self, last: Option<Unit>) -> Option<Unit> {
        let is_word = |c: char| c.is_alphabetic() || "'\"′″’”´".contains(c);
        let next_word = self.after.trim_start().split(|c| !is_word(c)).next().unwrap_or_default();
        let before = self.before.trim_end_matches([' ', '.', ':', '/', '=']);
        let (earlier, last_word) = before.rsplit_once(|c| !is_word(c)).unwrap_or(("", before));
        // Otherwise it is the unit of the number before.
        let is_own_word = !earlier.trim().is_empty() || last.is_none();
        if self.digits.contains(':') {
            return Some(Unit::Seconds);
        }
        match (Unit::named(next_word), Unit::named(last_word)) {
            // In `G/90 inc 30`, the word belongs to the number after it.
            (Some(Unit::Seconds), _) if last.is_none() && next_word.starts_with(['i', 'd']) => {
                Some(Unit::Minutes)
            }
            (Some(unit), _) => Some(unit),
            (_, Some(Unit::Moves)) if is_own_word => None,
            _ if last_word == "d" || last_word.starts_with("inc") || last_word == "delay" => {
                Some(Unit::Seconds)
            }
            _ if self.after.trim() == "/" && !self.before.ends_with('/') => Some(Unit::Moves),
            // As in `90'/40`, but not `90 min, SD/30`.
            (_, Some(Unit::Hours | Unit::Minutes)) if self.before.ends_with('/') && !is_own_word => {
                Some(Unit::Moves)
            }
            _ if self.before.trim_end().ends_with(['+', '|'])
                && !self.after.trim_start().starts_with('+') =>
            {
                Some(Unit::Seconds)
            }
            _ if self.value()? > MAX_PERIOD_MINUTES.into() => Some(Unit::Seconds),
            _ => Some(Unit::Minutes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TimeControl;

    #[test]
    fn words_read_as_the_standard_form_does() {
        for (words, standard) in [
            ("75 minutes +30 seconds increment", "4500+30"),
            ("90 min + 30 sec/move", "5400+30"),
            ("90m+30s", "5400+30"),
            ("90+30s", "5400+30"),
            ("90'+30\"", "5400+30"),
            ("90' + 30''", "5400+30"),
            ("1h30m + 30s", "5400+30"),
            ("1 hour 30 minutes, 30 second increment from move 1", "5400+30"),
            ("1,5 Std. + 30 Sek. pro Zug", "5400+30"),
            ("1:30:00+30", "5400+30"),
            ("1:30+30", "5400+30"),
            ("5:00+3", "300+3"),
            ("5400+30s", "5400+30"),
            ("180 sec + 2 sec", "180+2"),
            ("10 min", "600"),
            ("2 hours", "7200"),
            ("15|10", "900+10"),
            ("Rapid: 15 minutos + 10 segundos", "900+10"),
            ("G/90;d5", "5400+5"),
            ("G/90 inc 30", "5400+30"),
            ("G90 +30", "5400+30"),
            ("G/25 d/5", "1500+5"),
            ("40/120, SD/30; d10", "40/7200+10:1800+10"),
            ("40/80, SD30; +30", "40/4800+30:1800+30"),
            ("90'/40 + 30' + 30\"", "40/5400+30:1800+30"),
            ("90+30+30", "40/5400+30:1800+30"),
            ("40 moves in 2 hours, 30 minutes to finish", "40/7200:1800"),
            ("90 minutes for 40 moves, then 30 minutes, with 30 seconds from move 1", "40/5400+30:1800+30"),
            ("90 min/40 mov. + 30 min/rest. + 30 sec. incr. p/ mov. desde mov. 1", "40/5400+30:1800+30"),
            ("10+0.05", "10"),
        ] {
            assert_eq!(
                TimeControl::read(words),
                Some(TimeControl::read_standard(standard).unwrap()),
                "{words}"
            );
        }
        for unknown in ["", "-", "Classical", "*180", "10 seconds per move", "inf", "1.2.3 min"] {
            assert_eq!(TimeControl::read(unknown), None, "{unknown}");
        }
    }

    #[test]
    fn days_mean_correspondence() {
        for tag in ["1/86400", "1/259200", "86400+0", "3 days per move", "1 day", "10 moves in 50 days"] {
            assert!(TimeControl::read(tag).unwrap().is_correspondence(), "{tag}");
        }
    }
}
