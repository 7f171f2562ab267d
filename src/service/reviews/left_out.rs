//! Which games of a player's upload stay out of their history, and the warnings that say so.

use std::collections::HashSet;

use shakmaty::{Color, Position};

use crate::{
    chess::{Warning, excerpt, pgn::PgnGame},
    coach::report::{kind, name_key},
};

pub const LEFT_OUT: &str = "left_out";
/// Games that a review's own warnings name as left out. The others are only counted there.
const MAX_LISTED: usize = 20;

/// The name keys of the player whose games an upload holds.
pub struct OwnerNames(HashSet<String>);

impl OwnerNames {
    pub fn new(names: &[String]) -> Self {
        Self(names.iter().map(|name| name_key(name)).collect())
    }

    /// `None` for a game that belongs in the history.
    pub fn left_out(&self, number: usize, game: &PgnGame) -> Option<Warning> {
        let names = [Color::White, Color::Black].map(|color| game.header().player(color));
        let cause = if kind::is_aborted(game.header(), game.start.fullmoves().get(), game.moves().count()) {
            "was aborted or never begun, and is left out of the player's history"
        } else if !names.into_iter().flatten().any(|name| self.0.contains(&name_key(name))) {
            "was played by none of the player's names and is left out of their history"
        } else {
            return None;
        };
        let [white, black] = names.map(|name| excerpt(name.unwrap_or("?")));
        Some(Warning::new(LEFT_OUT, format!("game {number} ({white} - {black}) {cause}")))
    }
}

/// Puts `warning` in the place of any that say a game is left out.
pub fn set_left_out(warnings: &mut Vec<Warning>, warning: Option<Warning>) {
    warnings.retain(|warning| warning.code != LEFT_OUT);
    warnings.extend(warning);
}

/// A review's own warnings about the games that are left out.
#[derive(Default)]
pub struct LeftOutList {
    listed: Vec<Warning>,
    more: usize,
}

impl LeftOutList {
    pub fn push(&mut self, warning: Warning) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(warning);
        } else {
            self.more += 1;
        }
    }

    pub fn finish(mut self) -> Vec<Warning> {
        let detail = format!("{} more games are left out; each has its own warning", self.more);
        self.listed.extend((self.more > 0).then(|| Warning::new(LEFT_OUT, detail)));
        self.listed
    }
}
