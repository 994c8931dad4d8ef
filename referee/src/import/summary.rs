//! What `import` tells the instructor.

use std::fmt::{self, Display, Formatter};

use referee_text::escape::printable;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::roster::shell_word;

use super::class_folder::{ClassFolder, REPLACED, SUBMISSIONS};
use super::download::Download;
use super::placement::{Fate, Placement};

const MAX_NOTES_EACH: usize = 3;
const LINE_WIDTH: usize = 100;

pub(super) struct Summary<'a> {
    pub(super) download: &'a Download,
    pub(super) placements: &'a [Placement],
    pub(super) class: &'a ClassFolder,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = self
            .download
            .site
            .map_or("plain folder".to_owned(), |site| {
                format!("{site:?} download")
            });
        writeln!(
            f,
            "Found {} in a {source}.",
            count(self.placements.len(), "program")
        )?;
        self.fates(f)?;
        let late = self
            .placements
            .iter()
            .filter(|placement| placement.student.late);
        names(f, "Late", late, "")?;
        lines(
            f,
            "To check",
            self.placements.iter().flat_map(notes).collect(),
        )?;
        lines(
            f,
            "Not placed",
            self.download
                .unplaced
                .iter()
                .map(ToString::to_string)
                .collect(),
        )?;
        self.outlook(f)
    }
}

impl Summary<'_> {
    fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &Placement> {
        self.placements
            .iter()
            .filter(move |placement| placement.fate == fate)
    }

    fn fates(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let shelf = format!(
            "The old files are in {}.",
            self.class.folder.join(REPLACED).display()
        );
        let withdrawn =
            format!("To bring one back, delete its folder in {SUBMISSIONS}/ and import again.");
        for (fate, title, advice) in [
            (Fate::Added, "Added", ""),
            (Fate::Replaced, "Replaced", &*shelf),
            (
                Fate::Restored,
                "Unpacked again, since their folders were gone",
                "",
            ),
            (
                Fate::Changed,
                "Changed, but not replaced",
                "To take them, add --replace, or --replace=NAME,NAME.",
            ),
            (
                Fate::Withdrawn,
                "Left out, since you took them out of the roster",
                &withdrawn,
            ),
            (
                Fate::Elsewhere,
                "Left alone, since the roster has them with no path under submissions/",
                "",
            ),
        ] {
            names(f, title, self.with_fate(fate), advice)?;
        }
        match self.with_fate(Fate::Unchanged).count() {
            0 => Ok(()),
            unchanged => writeln!(f, "\nUnchanged: {unchanged}"),
        }
    }

    fn outlook(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let listed = self
            .class
            .engines
            .iter()
            .filter(|engine| !engine.excused)
            .count();
        let engines = (listed + self.with_fate(Fate::Added).count()) as u32;
        let roster = self.class.roster();
        if engines < 2 {
            return writeln!(
                f,
                "\nA tournament needs two engines. Add another to {}.",
                roster.display()
            );
        }
        let games = engines * (engines - 1);
        let longest = rough_time(
            self.class
                .settings
                .game_at_full_clocks()
                .saturating_mul(games),
        );
        writeln!(f, "\nA round robin of {engines} engines is {games} games.")?;
        writeln!(
            f,
            "If every engine used all its time, that would take {longest}, divided by your cores."
        )?;
        writeln!(f, "The limits and stages are in the roster. Next:")?;
        writeln!(
            f,
            "  referee check {0}\n  referee run {0}",
            shell_word(&roster)
        )
    }
}

fn notes(placement: &Placement) -> Vec<String> {
    let doubt = placement
        .student
        .doubt
        .iter()
        .filter(|_| placement.fate == Fate::Added);
    let all: Vec<&String> = doubt.chain(&placement.submission.notes).collect();
    let more =
        (all.len() > MAX_NOTES_EACH).then(|| format!("and {} more", all.len() - MAX_NOTES_EACH));
    let shown = all.into_iter().take(MAX_NOTES_EACH).chain(&more);
    shown
        .map(|note| format!("{}: {}", placement.name, printable(note)))
        .collect()
}

/// Names run on, as many to a line as fit.
fn names<'a>(
    f: &mut Formatter<'_>,
    title: &str,
    who: impl Iterator<Item = &'a Placement>,
    advice: &str,
) -> fmt::Result {
    let (mut rows, mut total) = (Vec::<String>::new(), 0);
    for Placement { name, .. } in who {
        total += 1;
        match rows
            .last_mut()
            .filter(|row| row.len() + name.len() < LINE_WIDTH)
        {
            Some(row) => *row += &format!("  {name}"),
            None => rows.push(name.clone()),
        }
    }
    rows.extend((!advice.is_empty()).then(|| advice.to_owned()));
    section(f, title, total, &rows)
}

fn lines(f: &mut Formatter<'_>, title: &str, rows: Vec<String>) -> fmt::Result {
    section(f, title, rows.len(), &rows)
}

fn section(f: &mut Formatter<'_>, title: &str, total: usize, rows: &[String]) -> fmt::Result {
    if total == 0 {
        return Ok(());
    }
    writeln!(f, "\n{title} ({total}):")?;
    rows.iter().try_for_each(|row| writeln!(f, "  {row}"))
}
