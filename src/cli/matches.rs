use anyhow::Result;

use crate::lab::matches::{self, Options};

pub fn run(options: &Options) -> Result<()> {
    let results = matches::play(options)?;
    let name = |engine: usize| &options.engines[engine].name;
    for encounter in &results.encounters {
        println!(
            "{} against {}: {}",
            name(encounter.engines[0]),
            name(encounter.engines[1]),
            encounter.pairs
        );
    }
    if options.engines.len() > 2 {
        let mut table: Vec<_> = results.ratings(options.engines.len()).into_iter().enumerate().collect();
        table.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
        println!("\n   Elo      ±  Engine");
        for (engine, rating) in table {
            println!("{:+6.0} {:6.0}  {}", rating.elo, rating.margin, name(engine));
        }
    }
    results.sprt_verdict.iter().for_each(|verdict| println!("{verdict}"));
    println!("Forfeits: {}", results.forfeits.len());
    results.forfeits.iter().for_each(|forfeit| println!("  {forfeit}"));
    Ok(())
}
