//! Counts material and nothing else.

use shakmaty::{Chess, Position};

use super::Evaluator;
use crate::chess::exchange;

pub struct Material;

impl Evaluator for Material {
    fn evaluate(&mut self, position: &Chess) -> i32 {
        exchange::balance(position.board(), position.turn())
    }
}
