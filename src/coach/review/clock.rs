//! How long each move took, and whether that was quick or slow for the time control.

use shakmaty::{ByColor, Color};

use crate::chess::pgn::{Header, Speed};

/// The usual time for a move is the whole time spread over so many.
const USUAL_MOVES: u64 = 40;
/// A rushed move took a third of the usual time at most, and never more than this.
const RUSHED_MS: u64 = 5_000;
/// A long think took this many times the usual time.
const LONG_THINK: u64 = 3;

/// One move on its player's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveTime {
    pub spent_ms: Option<u64>,
    left_ms: u64,
    start_ms: u64,
    usual_ms: u64,
}

impl MoveTime {
    pub fn is_in_time_trouble(self) -> bool {
        self.left_ms * 10 < self.start_ms
    }

    /// With a fifth of the starting time left, there was no need to hurry.
    pub fn is_rushed(self) -> bool {
        self.left_ms * 5 >= self.start_ms
            && self.spent_ms.is_some_and(|spent| spent <= RUSHED_MS.min(self.usual_ms / 3))
    }

    pub fn is_long_think(self) -> bool {
        self.spent_ms.is_some_and(|spent| spent >= LONG_THINK * self.usual_ms)
    }
}

/// A move's player, its number, and the time left after it.
pub type ClockReading = (Color, u32, Option<u64>);

/// One for each move; `None` where it has no clock. A correspondence game has none.
pub fn move_times(
    header: Header,
    starts: ByColor<Option<u64>>,
    readings: &[ClockReading],
) -> Vec<Option<MoveTime>> {
    let control =
        header.time_control().map(|(base, increment)| [base, increment].map(|s| 1_000 * u64::from(s)));
    // Without a time control, a clock that goes up shows an increment of unknown size.
    let has_unknown_gain = readings.windows(3).any(|three| three[0].2.is_some() && three[2].2 > three[0].2);
    let time = |(index, &(color, number, left)): (usize, &ClockReading)| {
        let (left_ms, start_ms) =
            left.zip(starts[color]).filter(|_| header.speed() != Some(Speed::Correspondence))?;
        // Going berserk on Lichess halves the time and gives up the increment.
        let is_berserk = control.is_some_and(|[base, _]| start_ms == base / 2);
        let gain = if is_berserk { Some(0) } else { header.clock_gain_ms(number as usize) };
        let before =
            index.checked_sub(2).map_or((number == 1).then_some(start_ms), |earlier| readings[earlier].2);
        let spent_ms = match before.zip(gain.or((!has_unknown_gain).then_some(0))) {
            // Online, the clocks start only after the first move, which gains nothing either.
            Some((before, _)) if index < 2 && before == left_ms => Some(0),
            known => known.map(|(before, gain)| (before + gain).saturating_sub(left_ms)),
        };
        let increment = control.filter(|_| !is_berserk).map_or(0, |[_, increment]| increment);
        Some(MoveTime { spent_ms, left_ms, start_ms, usual_ms: start_ms / USUAL_MOVES + increment })
    };
    readings.iter().enumerate().map(time).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::pgn::Tags;

    /// `clocks` are White's, in seconds. Black never uses any time.
    fn whites_times(control: &str, start: u64, clocks: &[u64]) -> Vec<Option<MoveTime>> {
        let tags = Tags::from_iter([("TimeControl".to_owned(), control.to_owned())]);
        let both = |(number, &clock): (u32, &u64)| {
            [(Color::White, number, Some(1_000 * clock)), (Color::Black, number, Some(1_000 * start))]
        };
        let readings = Vec::from_iter((1..).zip(clocks).flat_map(both));
        move_times(Header(&tags), ByColor::new_with(|_| Some(1_000 * start)), &readings)
            .into_iter()
            .step_by(2)
            .collect()
    }

    fn spent(control: &str, start: u64, clocks: &[u64]) -> Vec<Option<u64>> {
        whites_times(control, start, clocks).into_iter().map(|time| Some(time?.spent_ms? / 1_000)).collect()
    }

    #[test]
    fn time_spent_allows_for_what_the_clock_gains() {
        assert_eq!(spent("600+5", 600, &[600, 602, 577]), [Some(0), Some(3), Some(30)]);
        assert_eq!(spent("600+5", 300, &[300, 297]), [Some(0), Some(3)]);
        assert_eq!(spent("2/600:300", 600, &[590, 870]), [Some(10), Some(20)]);
        assert_eq!(spent("?", 600, &[590, 570]), [Some(10), Some(20)]);
        assert_eq!(spent("?", 600, &[590, 595]), [None, None]);
        assert_eq!(spent("1/86400", 600, &[590, 570]), [None, None]);
    }

    #[test]
    fn quick_and_slow_depend_on_the_time_control() {
        let last =
            |control, start, clocks: &[u64]| whites_times(control, start, clocks).pop().flatten().unwrap();
        assert!(last("600+0", 600, &[400, 396]).is_rushed());
        assert!(!last("180+0", 180, &[120, 116]).is_rushed());
        assert!(
            !last("600+0", 600, &[50, 48]).is_rushed() && last("600+0", 600, &[50, 48]).is_in_time_trouble()
        );
        assert!(
            last("600+0", 600, &[400, 350]).is_long_think()
                && !last("5400+30", 5_400, &[4_000, 3_900]).is_long_think()
        );
    }
}
