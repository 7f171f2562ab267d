//! Time controls, and the clocks that a game's comments record.

use shakmaty::{ByColor, Position};

use super::{Node, PgnGame};

/// A part of a time control, such as `40/5400+30`.
#[derive(Clone, Copy)]
struct Period {
    /// `None` for the rest of the game.
    moves: Option<usize>,
    seconds: u32,
    increment: u32,
}

/// One period or more.
pub(super) struct TimeControl(Vec<Period>);

impl TimeControl {
    const MAX_PERIODS: usize = 8;

    /// `None` also for correspondence chess, which is written as one move in so many seconds.
    pub(super) fn read(tag: &str) -> Option<Self> {
        let period = |text: &str| {
            let (moves, time) = match text.split_once('/') {
                Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&moves| moves > 1)?), time),
                None => (None, text),
            };
            let (seconds, increment) = time.split_once('+').unwrap_or((time, "0"));
            Some(Period {
                moves,
                seconds: seconds.trim().parse().ok()?,
                increment: increment.trim().parse().ok()?,
            })
        };
        let periods: Vec<_> = tag.split(':').take(Self::MAX_PERIODS).map(period).collect::<Option<_>>()?;
        (periods.len() == 1 || periods[0].moves.is_some()).then_some(Self(periods))
    }

    /// The starting time and the first increment, in seconds.
    pub(super) fn start(&self) -> (u32, u32) {
        (self.0[0].seconds, self.0[0].increment)
    }

    /// Milliseconds that a side gains with its `number`th move: the increment, and the next period's time.
    fn gain_ms(&self, mut number: usize) -> u64 {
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

/// Reads `1:02:03.4`, `02:03` or `123`, whose last part is seconds.
pub(super) fn duration_ms(text: &str) -> Option<u64> {
    let mut parts = text.split(':').map(|part| part.replace(',', ".").parse::<f64>().ok());
    let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part?))?;
    (0.0..1e9).contains(&seconds).then(|| (seconds * 1000.0).round() as u64)
}

/// The clock of a node, if it has two parts and so may mean hours and minutes.
fn short_clock_ms(node: &Node) -> Option<u64> {
    node.command("[%clk").filter(|text| text.matches(':').count() == 1).and_then(duration_ms)
}

impl PgnGame {
    /// The mover's time left after each move of the main line: from `[%clk]`, or else from `TimeControl` and
    /// the time that each move took (`[%emt]`).
    pub fn clocks_ms(&self) -> Vec<Option<u64>> {
        let nodes = &self.main_line.nodes;
        let control = self.tag("TimeControl").and_then(TimeControl::read);
        let start = control.as_ref().map(|control| 1_000 * u64::from(control.start().0));
        // `1:30` is an hour and a half if that is nearer to the starting time than a minute and a half.
        let first = nodes.iter().find(|node| node.clock_ms().is_some()).and_then(short_clock_ms);
        let in_hours = first
            .zip(start)
            .is_some_and(|(first, start)| (60 * first).abs_diff(start) < first.abs_diff(start));

        let mut left = ByColor::new_with(|_| start);
        let clock = |(ply, node): (usize, &Node)| {
            let left = &mut left[self.start.turn() ^ (ply % 2 == 1)];
            let shown =
                short_clock_ms(node).filter(|_| in_hours).map(|ms| 60 * ms).or_else(|| node.clock_ms());
            *left = shown.or_else(|| {
                let spent = duration_ms(node.command("[%emt")?)?;
                Some(((*left)? + control.as_ref()?.gain_ms(ply / 2 + 1)).saturating_sub(spent))
            });
            *left
        };
        nodes.iter().enumerate().map(clock).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::pgn::{Limits, read_one};

    fn seconds(control: &str, comments: &[&str]) -> Vec<Option<u64>> {
        let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle();
        let movetext: String =
            moves.zip(comments).map(|(m, comment)| format!("{m} {{{comment}}} ")).collect();
        let game = read_one(&format!("[TimeControl \"{control}\"] {movetext}"), Limits::default(), false);
        game.unwrap().clocks_ms().into_iter().map(|ms| Some(ms? / 1_000)).collect()
    }

    #[test]
    fn a_clock_of_two_parts_is_read_by_the_time_control() {
        assert_eq!(
            seconds("40/5400+30:1800+30", &["[%clk 1:30]", "[%clk 0:59:07]"]),
            [Some(5_400), Some(3_547)]
        );
        assert_eq!(seconds("90+1", &["[%clk 1:30]"]), [Some(90)]);
        assert_eq!(seconds("5400", &["[%clk 90:00]"]), [Some(5_400)]);
        assert_eq!(seconds("?", &["[%clk 1:30]"]), [Some(90)]);
    }

    #[test]
    fn time_spent_is_taken_from_each_sides_own_clock() {
        let spent = ["[%emt 0:00:10]", "[%emt 5]", "[%emt 0:00:10]", "", "[%emt 0:20:00]", "[%emt 5]"];
        assert_eq!(seconds("2/60+2:600", &spent), [Some(52), Some(57), Some(644), None, Some(0), None]);
        assert_eq!(seconds("-", &spent[..1]), [None]);
    }
}
