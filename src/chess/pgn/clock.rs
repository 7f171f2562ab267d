//! The clocks that a game's comments record.

use shakmaty::{ByColor, Color, Position};

use super::{
    Header, Node, PgnGame, Speed,
    time_control::{MAX_PERIOD_MINUTES, TimeControl},
};
use crate::chess::{Warning, excerpt};

/// How far below half the time control a first clock may be after going berserk. Clocks are rounded, and on some
/// sites the first move takes time too.
const BERSERK_TOLERANCE_MS: u64 = 5_000;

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

/// The time that a side began with, going by each side's first clock. A clock that shows half the time control was
/// halved by going berserk on Lichess. Any other low one follows a long first think.
pub fn starting_time_ms(header: Header, first_clocks: ByColor<Option<u64>>, color: Color) -> Option<u64> {
    let first = first_clocks[color].filter(|_| header.speed() != Some(Speed::Correspondence))?;
    let control = header.time_control().map(|(base, _)| 1_000 * u64::from(base));
    let full = control.or(first_clocks[!color]).unwrap_or(first);
    let is_elsewhere = header.known("Site").is_some_and(|site| !site.to_lowercase().contains("lichess"));
    let is_berserk = !is_elsewhere && first.abs_diff(full / 2) < BERSERK_TOLERANCE_MS.min(full / 4);
    Some(if is_berserk { full / 2 } else { full.max(first) })
}

impl PgnGame {
    /// The mover's time left after each move of the main line: from `[%clk]`, or else from `TimeControl` and
    /// the time that each move took (`[%emt]`). A correspondence game has none: in chess.com's daily games,
    /// `[%clk]` may be the time spent.
    pub fn clocks_ms(&self) -> Vec<Option<u64>> {
        let nodes = &self.main_line.nodes;
        if self.header().speed() == Some(Speed::Correspondence) {
            return vec![None; nodes.len()];
        }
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
                let spent = node.elapsed_ms()?;
                Some(((*left)? + control.as_ref()?.gain_ms(ply / 2 + 1)).saturating_sub(spent))
            });
            *left
        };
        nodes.iter().enumerate().map(clock).collect()
    }

    /// The time that each side began with, if it has clocks.
    pub fn starting_times_ms(&self) -> ByColor<Option<u64>> {
        let clocks = self.clocks_ms();
        // With the first move's own time added back, where it is given, a long think cannot pass for berserk.
        let first_clock = |color: Color| {
            let own = clocks.iter().zip(&self.main_line.nodes).skip(usize::from(color != self.start.turn()));
            let (clock, node) = own.step_by(2).find_map(|(clock, node)| Some(((*clock)?, node)))?;
            let increment_ms = self.time_control().map_or(0, |(_, increment)| 1_000 * u64::from(increment));
            Some(node.elapsed_ms().map_or(clock, |spent| clock + spent.saturating_sub(increment_ms)))
        };
        let first_clocks = ByColor::new_with(first_clock);
        ByColor::new_with(|color| starting_time_ms(self.header(), first_clocks, color))
    }

    /// PGN counts a time control in seconds, but people write `90+30` for 90 minutes, and `180+2s` for three. Where
    /// the clocks show that, the tag is put into PGN's form.
    pub fn repair_time_control(&mut self) {
        let Some(tag) = self.tags.get_mut("TimeControl") else { return };
        let in_words = TimeControl::read(tag).filter(|_| TimeControl::read_standard(tag).is_none());
        if let Some(in_seconds) = in_words.filter(|it| !it.is_correspondence()).map(|it| it.in_seconds()) {
            // A clock of two parts may mean hours and minutes, so it proves nothing.
            let first = self.main_line.nodes.first().filter(|node| short_clock_ms(node).is_none());
            let most_ms = 2_000 * u64::from(in_seconds.start().0) + in_seconds.gain_ms(1);
            if first.and_then(Node::clock_ms).is_some_and(|clock| (1..=most_ms).contains(&clock)) {
                let written = excerpt(&std::mem::replace(tag, in_seconds.to_string())).to_string();
                let detail = format!(
                    "the clocks show that the TimeControl {written} is in seconds; it was read as {tag}"
                );
                self.warnings.push(Warning::new("time_control_in_seconds", detail));
            }
            return;
        }
        let Some(control) = TimeControl::read_standard(tag).filter(|control| !control.is_correspondence())
        else {
            return;
        };
        let (nodes, base_ms) = (&self.main_line.nodes, 1_000 * u64::from(control.start().0));
        // Eight times the time is about halfway, by ratio, between the two readings.
        let first_clock = nodes.iter().filter_map(Node::clock_ms).take(2).max();
        let shows_minutes =
            |clock: u64| (8 * base_ms..=120 * base_ms).contains(&clock.saturating_sub(control.gain_ms(1)));
        let overspends = |first_ply: usize| {
            let own = nodes.iter().skip(first_ply).step_by(2).map_while(Node::elapsed_ms);
            let (spent, given) = (1..).zip(own).fold((0, base_ms), |(spent, given), (number, ms)| {
                (spent + ms, given + control.gain_ms(number))
            });
            spent > 2 * given
        };
        if (1..=MAX_PERIOD_MINUTES).contains(&control.start().0)
            && first_clock.map_or_else(|| overspends(0) || overspends(1), shows_minutes)
        {
            let written = std::mem::replace(tag, control.in_minutes().to_string());
            let detail = format!(
                "the clocks show that the TimeControl {} is in minutes; it was read as {tag}",
                excerpt(&written)
            );
            self.warnings.push(Warning::new("time_control_in_minutes", detail));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::pgn::{Limits, PgnGame, Speed, read_one};

    fn game(control: &str, comments: &[&str]) -> PgnGame {
        let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle();
        let movetext: String =
            moves.zip(comments).map(|(m, comment)| format!("{m} {{{comment}}} ")).collect();
        read_one(&format!("[TimeControl \"{control}\"] {movetext}"), Limits::default(), false).unwrap()
    }

    fn seconds(control: &str, comments: &[&str]) -> Vec<Option<u64>> {
        game(control, comments).clocks_ms().into_iter().map(|ms| Some(ms? / 1_000)).collect()
    }

    #[test]
    fn a_correspondence_game_has_no_clocks() {
        for control in ["1/86400", "1/604800", "3 days per move"] {
            assert_eq!(seconds(control, &["[%clk 0:00:07]", "[%clk 2:10:30]"]), [None, None], "{control}");
        }
    }

    #[test]
    fn a_long_first_think_is_no_shorter_clock_but_berserk_is() {
        for (control, comments, start_s) in [
            ("1200", ["[%emt 0:00:10]", "[%emt 0:11:00]"], 1_200),
            ("1200", ["[%emt 0:00:10]", "[%emt 0:10:00]"], 1_200),
            ("1200+5", ["[%clk 0:20:00]", "[%clk 0:10:00] [%emt 0:10:05]"], 1_200),
            ("1200", ["[%clk 0:20:00]", "[%clk 0:09:00]"], 1_200),
            ("?", ["[%clk 0:20:00]", "[%clk 0:04:00]"], 1_200),
            ("10", ["[%clk 0:00:10]", "[%clk 0:00:10]"], 10),
            ("1200\"] [Site \"Leeds", ["[%clk 0:20:00]", "[%clk 0:10:03]"], 1_200),
            ("600+2", ["[%clk 0:10:00]", "[%clk 0:05:00]"], 300),
            ("?", ["[%clk 0:10:00]", "[%clk 0:04:59]"], 300),
        ] {
            assert_eq!(
                game(control, &comments).starting_times_ms().black,
                Some(1_000 * start_s),
                "{comments:?}"
            );
        }
    }

    #[test]
    fn the_clocks_tell_minutes_from_seconds() {
        for (control, comment, repaired, speed) in [
            ("90+30", "[%clk 1:30:00]", "5400+30", Speed::Classical),
            ("90+30", "[%clk 90:25]", "5400+30", Speed::Classical),
            ("90+30", "[%emt 0:06:00]", "5400+30", Speed::Classical),
            ("40/120:30", "[%clk 1:59:40]", "40/7200+0:1800+0", Speed::Classical),
            ("15+10", "[%clk 0:15:10]", "900+10", Speed::Rapid),
            ("3+2", "[%clk 0:03:01]", "180+2", Speed::Blitz),
            ("180+2s", "[%clk 0:03:00]", "180+2", Speed::Blitz),
            ("60+0 bullet", "[%clk 0:00:59]", "60+0", Speed::Bullet),
            ("90+30s", "[%clk 1:30:00]", "90+30s", Speed::Classical),
            ("90+30s", "[%clk 1:30]", "90+30s", Speed::Classical),
            ("90+30", "[%clk 0:01:58]", "90+30", Speed::Rapid),
            ("15+0", "[%clk 0:00:15]", "15+0", Speed::Bullet),
            ("0+1", "[%clk 0:00:03]", "0+1", Speed::Bullet),
            ("60+0", "", "60+0", Speed::Bullet),
        ] {
            let game = game(control, &[comment]);
            assert_eq!(
                (game.tag("TimeControl"), game.header().speed()),
                (Some(repaired), Some(speed)),
                "{comment}"
            );
            assert_eq!(game.warnings.len(), usize::from(control != repaired), "{control}");
        }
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
