//! The benchmarks' baseline for large tournaments: `parse_journal DIR` reads a journal and does
//! nothing with it.

use referee_tournaments::journal::History;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name a results folder")?;
    let history = History::read(folder.as_ref())?;
    println!("{}", history.games().len());
    std::mem::forget(history);
    Ok(())
}
