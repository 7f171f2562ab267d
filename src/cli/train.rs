use anyhow::Result;

use crate::{
    lab,
    nets::{
        puzzle::Family,
        scorer::{CNN, MLP},
    },
};

#[derive(Debug, clap::Subcommand)]
pub enum Model {
    /// The evaluation network of the default search
    Nnue(lab::nnue::Options),
    /// The network that predicts people's moves
    Human(lab::human::Options),
    /// The second network of `human`, which compares the likeliest moves of the first
    HumanJudge(lab::human::judge::Options),
    /// The stage that re-weighs the likeliest moves of `human`
    HumanReweighing(lab::human::reweighing::Options),
    /// How sharply the sparring partner draws from `human`; it is built in, so build again afterwards
    Sparring(lab::human::sparring::Options),
    /// The chances of a win, a draw and a loss at a score; they are built in, so build again afterwards
    Wdl(lab::wdl::Options),
    /// The weights of `classic`, by a contest among three optimisers
    Classic(lab::evolve::contest::Options),
    /// The wide dense evaluation network
    Mlp(lab::scorers::Options),
    /// The convolutional evaluation network
    Cnn(lab::scorers::Options),
    /// The blend of `mlp` and `classic`
    Ensemble(lab::ensemble::Options),
    /// The network that compares two positions
    Deepchess(lab::deepchess::Options),
    /// The convolutional network that spots the one good move
    PuzzleCnn(lab::puzzle_nets::Options),
    /// Its fully connected baseline
    PuzzleMlp(lab::puzzle_nets::Options),
    /// The formula that rates puzzles; it is built in, so build again afterwards
    Difficulty(lab::difficulty::Options),
    /// What the scores of a review become; it is built in, so build again afterwards
    Calibration(lab::calibration::Options),
    /// The model of where a review should search deeper; it is built in, so build again afterwards
    Survey(lab::survey::Options),
    /// The table of how players of each rating play; it is built in, so build again afterwards
    Peers(lab::peers::Options),
    /// The weights that rate a player by their moves; they are built in, so build again afterwards
    Performance(lab::performance::Options),
    /// The risk and the expected score of practical chances; they are built in, so build again afterwards
    Practical(lab::practical::Options),
    /// The model that ranks reasons; it is built in, so build again afterwards
    Reasons(lab::reasons::Options),
}

pub fn run(model: &Model) -> Result<()> {
    match model {
        Model::Nnue(options) => lab::nnue::train(options),
        Model::Human(options) => lab::human::train(options),
        Model::HumanJudge(options) => lab::human::judge::train(options),
        Model::HumanReweighing(options) => lab::human::reweighing::train(options),
        Model::Sparring(options) => lab::human::sparring::train(options),
        Model::Wdl(options) => lab::wdl::train(options),
        Model::Classic(options) => lab::evolve::contest::train(options),
        Model::Mlp(options) => lab::scorers::train(&MLP, options),
        Model::Cnn(options) => lab::scorers::train(&CNN, options),
        Model::Ensemble(options) => lab::ensemble::train(options),
        Model::Deepchess(options) => lab::deepchess::train(options),
        Model::PuzzleCnn(options) => lab::puzzle_nets::train(Family::Convolutional, options),
        Model::PuzzleMlp(options) => lab::puzzle_nets::train(Family::Flat, options),
        Model::Difficulty(options) => lab::difficulty::train(options),
        Model::Calibration(options) => lab::calibration::train(options),
        Model::Survey(options) => lab::survey::train(options),
        Model::Peers(options) => lab::peers::train(options),
        Model::Performance(options) => lab::performance::train(options),
        Model::Practical(options) => lab::practical::train(options),
        Model::Reasons(options) => lab::reasons::train(options),
    }
}
