use anyhow::Result;

use crate::lab;

#[derive(Debug, clap::Subcommand)]
pub enum Model {
    /// The evaluation network of the default search
    Nnue(lab::nnue::Options),
    /// The network that predicts people's moves
    Human(lab::human::Options),
    /// The weights of `classic`, by a contest among three optimisers
    Classic(lab::evolve::contest::Options),
    /// The formula that rates puzzles; it is built in, so build again afterwards
    Difficulty(lab::difficulty::Options),
}

pub fn run(model: &Model) -> Result<()> {
    match model {
        Model::Nnue(options) => lab::nnue::train(options),
        Model::Human(options) => lab::human::train(options),
        Model::Classic(options) => lab::evolve::contest::train(options),
        Model::Difficulty(options) => lab::difficulty::train(options),
    }
}
