//! The concept of `idea` against the themes of the Strategic Test Suite.

use anyhow::Result;

use crate::{
    chess::Game,
    coach::{
        Budget,
        reason::{self, Concept},
    },
    lab::{
        bench::{Source, percent},
        epd,
        parallel_coach::ParallelCoach,
    },
    service::reviews::DEFAULT_NODES,
};

/// Words in a position's `id`, and the concept that they stand for.
const THEMES: [(&str, Concept); 6] = [
    ("Open Files", Concept::OpenFile),
    ("Knight Outposts", Concept::Outpost),
    ("7th Rank", Concept::SeventhRank),
    ("King Activity", Concept::KingActivity),
    ("Center Control", Concept::Centre),
    ("Pawn Play in the Center", Concept::Centre),
];

/// The idea is that of the suite's best move, whether or not the search would have chosen it.
pub fn run(source: &Source) -> Result<()> {
    let (records, parallel, mut all) =
        (epd::read(&source.file)?, ParallelCoach::open(&source.models)?, Vec::new());
    for (theme, concept) in THEMES {
        let has_theme = |record: &&epd::Record| record.operand("id").is_some_and(|id| id.contains(theme));
        let positions: Vec<_> = records.iter().filter(has_theme).take(source.most()).collect();
        let named = parallel.analyse(&positions, Budget::nodes(DEFAULT_NODES), |record, analyst| {
            let game = Game::new(record.position.clone());
            let line = analyst.lines(&game, 1.0, 1, &record.moves("bm")).swap_remove(0);
            Ok(reason::idea(&game, &line, analyst).is_some_and(|idea| idea.concept == Some(concept)))
        })?;
        println!("{theme:24} {} of {}", named.iter().filter(|&&is_named| is_named).count(), named.len());
        all.extend(named);
    }
    println!(
        "Ideas with the theme's concept: {:.1}%",
        percent(all.iter().filter(|&&is_named| is_named).count(), all.len())
    );
    Ok(())
}
