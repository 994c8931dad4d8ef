//! The page's styles and scripts, compiled into the executable.

pub(super) const STYLES: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/tables.css"),
    include_str!("../assets/board.css"),
    include_str!("../assets/views.css"),
    include_str!("../assets/analysis.css"),
    include_str!("../assets/live.css"),
    include_str!("../assets/bracket.css"),
    include_str!("../assets/print.css"),
);

/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("../assets/dom.js"),
    include_str!("../assets/data.js"),
    include_str!("../assets/frames.js"),
    include_str!("../assets/grid.js"),
    include_str!("../assets/pieces.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/tables.js"),
    include_str!("../assets/state.js"),
    include_str!("../assets/chart.js"),
    include_str!("../assets/card.js"),
    include_str!("../assets/server.js"),
    include_str!("../assets/replay.js"),
    include_str!("../assets/advantage.js"),
    include_str!("../assets/analysis.js"),
    include_str!("../assets/game.js"),
    include_str!("../assets/appeal.js"),
    include_str!("../assets/engine.js"),
    include_str!("../assets/arena.js"),
    include_str!("../assets/in-play.js"),
    include_str!("../assets/leaderboard.js"),
    include_str!("../assets/live.js"),
    include_str!("../assets/fit.js"),
    include_str!("../assets/bracket.js"),
    include_str!("../assets/scenes.js"),
    include_str!("../assets/slides.js"),
    include_str!("../assets/present.js"),
    include_str!("../assets/projector.js"),
    include_str!("../assets/main.js"),
];

/// The modules as one, since a page that is opened from disk may import nothing.
///
/// So each `import` must be one line, and no two modules may have a top-level name in common.
pub(super) fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line, "\n"]).collect()
}
