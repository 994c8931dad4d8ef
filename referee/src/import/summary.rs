//! What `import` tells the instructor.

use std::fmt::{self, Display, Formatter};

use referee_text::escape::printable;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::roster::shell_word;

use super::class_folder::{REPLACED, SUBMISSIONS};
use super::placement::{Missing, MissingStatus, Placement, Status};
use super::plan::Plan;
use super::sites::Site;
use crate::build::runtimes::Runtimes;
use crate::build::survey;

const MAX_NOTES_EACH: usize = 3;
const LINE_WIDTH: usize = 100;

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = match self.site {
            Site::ClassList => return self.write_class_list(f),
            Site::Plain => "plain folder".to_owned(),
            site => format!("{site:?} download"),
        };
        writeln!(
            f,
            "Found {} in a {source}.",
            count(self.placements.len(), "program")
        )?;
        self.write_statuses(f)?;
        let late = self
            .placements
            .iter()
            .filter(|placement| placement.student.late);
        write_names(f, "Late", late, "")?;
        write_lines(f, "Copies", self.copies().sentences().into_iter())?;

        let missing = self.missing_lines(|status| {
            matches!(
                status,
                MissingStatus::Added(_) | MissingStatus::AlreadyMissing
            )
        });
        write_lines(
            f,
            "Missing, so graded 0 until a program is imported",
            missing,
        )?;
        let kept = self.missing_lines(|status| *status == MissingStatus::Listed);
        let kept = kept.map(|line| format!("{line}; their entry in the roster stays as it is"));
        write_lines(
            f,
            "To check",
            self.placements.iter().flat_map(notes).chain(kept),
        )?;
        let left_out = self.missing_lines(|status| *status == MissingStatus::NotInRoster);
        write_lines(
            f,
            "Not placed",
            self.unplaced.iter().cloned().chain(left_out),
        )?;
        write_lines(f, "Needs what this machine lacks", self.unmet_needs())?;
        self.write_next_steps(f)
    }
}

impl Plan {
    fn write_class_list(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let added = self.missing_lines(|status| matches!(status, MissingStatus::Added(_)));
        writeln!(
            f,
            "Students or teams in the class list: {}. Added to the roster as `missing`: {}.",
            self.missing.len(),
            added.count()
        )?;
        let removed = (self.missing.iter())
            .filter(|missing| missing.status == MissingStatus::NotInRoster)
            .map(|missing| missing.student.title());
        write_lines(
            f,
            "Left out, since you took them out of the roster",
            removed,
        )?;
        writeln!(
            f,
            "\nSet the game, the limits and any `[arena]` deadline in the roster. Next:\n  \
             referee arena {0} --links\n  referee arena {0}",
            shell_word(&self.class.roster())
        )
    }

    /// Of the submissions that this import has just saved.
    fn unmet_needs(&self) -> impl Iterator<Item = String> {
        let runtimes = Runtimes::default();
        let is_new = |placement: &&Placement| {
            matches!(
                placement.status,
                Status::Added | Status::NoLongerMissing | Status::Replaced | Status::Restored
            )
        };
        self.placements
            .iter()
            .filter(is_new)
            .flat_map(move |placement| {
                let folder = self.class.folder.join(SUBMISSIONS).join(&placement.folder);
                let needs = survey(&folder, &self.class.recipe, &runtimes)
                    .into_iter()
                    .take(MAX_NOTES_EACH);
                needs.map(|need| printable(&format!("{} {need}", placement.name)).into_owned())
            })
    }

    fn with_status(&self, status: Status) -> impl Iterator<Item = &Placement> {
        self.placements
            .iter()
            .filter(move |placement| placement.status == status)
    }

    fn missing_lines(&self, is_meant: fn(&MissingStatus) -> bool) -> impl Iterator<Item = String> {
        let meant = self
            .missing
            .iter()
            .filter(move |missing| is_meant(&missing.status));
        meant.map(|Missing { student, why, .. }| format!("{}: {why}", student.title()))
    }

    fn write_statuses(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let replaced = format!(
            "The old files are in {}.",
            self.class.folder.join(REPLACED).display()
        );
        let withdrawn =
            format!("To bring one back, delete its folder in {SUBMISSIONS}/ and import again.");
        for (status, title, hint) in [
            (Status::Added, "Added", ""),
            (Status::NoLongerMissing, "No longer missing", ""),
            (Status::Replaced, "Replaced", &*replaced),
            (
                Status::Restored,
                "Unpacked again, since their folders were gone",
                "",
            ),
            (
                Status::Changed,
                "Changed, but not replaced",
                "To take them, add --replace, or --replace=NAME,NAME.",
            ),
            (
                Status::Withdrawn,
                "Left out, since you took them out of the roster",
                &withdrawn,
            ),
            (
                Status::Elsewhere,
                "Left alone, since the roster has them with no path under submissions/",
                "",
            ),
        ] {
            write_names(f, title, self.with_status(status), hint)?;
        }
        let unchanged = self
            .with_status(Status::Unchanged)
            .chain(self.with_status(Status::ImportedDifferently));
        match unchanged.count() {
            0 => Ok(()),
            unchanged => writeln!(f, "\nUnchanged: {unchanged}"),
        }
    }

    /// How many engines play after this import.
    fn playing(&self) -> u32 {
        let listed = self
            .class
            .engines
            .iter()
            .filter(|engine| !engine.excused && engine.missing_line.is_none());
        let is_excused = |placement: &&Placement| {
            placement
                .listed
                .as_ref()
                .is_some_and(|engine| engine.excused)
        };
        let new = self
            .with_status(Status::Added)
            .chain(self.with_status(Status::NoLongerMissing));
        (listed.count() + new.filter(|placement| !is_excused(placement)).count()) as u32
    }

    fn write_next_steps(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (engines, roster) = (self.playing(), self.class.roster());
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
        if self.class.is_new {
            writeln!(
                f,
                "For fair grades, follow the recipe for a class of this size, under `[grading]` in the roster."
            )?;
        }
        writeln!(f, "The limits and stages are in the roster. Next:")?;
        writeln!(
            f,
            "  referee check {0}\n  referee run {0}",
            shell_word(&roster)
        )
    }
}

fn notes(placement: &Placement) -> Vec<String> {
    let Placement { name, status, .. } = placement;
    let is_marked_missing = placement
        .listed
        .as_ref()
        .is_some_and(|engine| engine.missing_line.is_some());
    let about_roster = match status {
        Status::Added => placement.student.doubt.clone(),
        Status::NoLongerMissing => None,
        _ if is_marked_missing => {
            Some("has a program, but the roster says `missing = true`".to_owned())
        }
        Status::ImportedDifferently => Some(format!(
            "the same files now get better names than when they were imported; --replace={name} takes those"
        )),
        _ => None,
    };
    let all: Vec<&String> = about_roster.iter().chain(&placement.files.notes).collect();
    let more =
        (all.len() > MAX_NOTES_EACH).then(|| format!("and {} more", all.len() - MAX_NOTES_EACH));
    let shown = all.into_iter().take(MAX_NOTES_EACH).chain(&more);
    shown.map(|note| format!("{name}: {note}")).collect()
}

/// As many names to a line as fit.
fn write_names<'a>(
    f: &mut Formatter<'_>,
    title: &str,
    who: impl Iterator<Item = &'a Placement>,
    hint: &str,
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
    rows.extend((!hint.is_empty()).then(|| hint.to_owned()));
    write_section(f, title, total, &rows)
}

fn write_lines(
    f: &mut Formatter<'_>,
    title: &str,
    rows: impl Iterator<Item = String>,
) -> fmt::Result {
    let rows: Vec<String> = rows.collect();
    write_section(f, title, rows.len(), &rows)
}

fn write_section(f: &mut Formatter<'_>, title: &str, total: usize, rows: &[String]) -> fmt::Result {
    if total == 0 {
        return Ok(());
    }
    writeln!(f, "\n{title} ({total}):")?;
    rows.iter()
        .try_for_each(|row| writeln!(f, "  {}", printable(row)))
}
