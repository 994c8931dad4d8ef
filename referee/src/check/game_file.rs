//! What `check --game` prints about a game file.

use referee_text::document::wrap;
use referee_text::escape::printable_lines;
use referee_text::words::count;
use serde_json::json;

use crate::game_file::Examination;

pub(crate) fn text(examination: &Examination) -> String {
    let Examination {
        rules,
        start,
        games,
        measures,
    } = examination;
    let mut lines = vec![format!("Checking the game {}.", rules.title())];
    if let Some(file) = rules.file().filter(|file| file.files.len() > 1) {
        let others = file.files.keys().filter(|name| **name != file.entry);
        let others: Vec<&str> = others.map(String::as_str).collect();
        lines.push(format!(
            "Kept with it, and given to engines: {}.",
            others.join(", ")
        ));
    }
    lines.push(match start.rows {
        0 => "It has no board(), so replays will show its moves.".to_owned(),
        _ => format!("\n{start}\n"),
    });
    if let (Some(shortest), Some(longest)) =
        (games.lengths.iter().min(), games.lengths.iter().max())
    {
        let ([first, second], all) = (games.wins, games.lengths.len() as u32);
        lines.push(format!(
            "{} took {shortest} to {longest} moves, with {:.1} to choose from on average.",
            count(all, "random game"),
            games.mean_legal_moves
        ));
        let draws = all.saturating_sub(first + second);
        lines.push(format!(
            "The first player won {first} and the second {second}, with {}.",
            count(draws, "draw")
        ));
    } else if games.mistakes.is_empty() {
        lines.push(
            "No random game was finished in the time, so its ending was not tried.".to_owned(),
        );
    }
    if let Some(measures) = measures {
        let counts: Vec<String> = measures.counts.iter().map(u64::to_string).collect();
        lines.push(format!(
            "Move counts from the start, for lengths 1, 2, …: {}",
            counts.join(" ")
        ));
        lines.push(format!(
            "Speed of moves() and after(): {:.0} positions a second.",
            measures.positions_a_second
        ));
    }
    if rules.text().is_empty() {
        lines.push(
            "\nnote: Game has no docstring, so the report and the handout will not give the rules."
                .to_owned(),
        );
    }
    lines.extend(games.notes.iter().map(|note| format!("\nnote: {note}")));
    lines.extend(
        games
            .mistakes
            .iter()
            .map(|mistake| format!("\nmistake: {}", mistake.text)),
    );
    let conclusion = match games.mistakes.len() {
        0 => "No mistake was found.".to_owned(),
        mistakes => format!("Found {}.", count(mistakes, "mistake")),
    };
    format!(
        "{}\n\n{}",
        printable_lines(lines.join("\n").as_bytes()).trim_end(),
        wrap(&conclusion, "")
    )
}

pub(crate) fn json(
    Examination {
        rules,
        games,
        measures,
        ..
    }: &Examination,
) -> String {
    let json = json!({
        "game": rules.game_name(),
        "passed": games.mistakes.is_empty(),
        "mistakes": games.mistakes,
        "notes": games.notes,
        "games": games.lengths.len(),
        "move_counts": measures.as_ref().map(|measures| &measures.counts),
        "positions_a_second": measures.as_ref().map(|measures| measures.positions_a_second.round()),
    });
    format!("{json:#}\n")
}
