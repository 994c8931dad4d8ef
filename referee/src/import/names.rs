//! The names that course sites give to files, and the names that we give to engines.

const LONGEST_ENGINE_NAME: usize = 40;

/// What a course site's name for a file or a folder says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SiteName<'a> {
    pub(super) student: &'a str,
    pub(super) id: &'a str,
    pub(super) late: bool,
    /// The student's own name for the file. Empty for a folder that only holds their files.
    pub(super) file: &'a str,
}

/// Every way to read `<name>[_LATE]_<userId>_<attachmentId>_<file>`, leftmost first.
///
/// Both the name and the file may hold numbers between underscores, so there can be several.
pub(super) fn canvas_readings(name: &str) -> Vec<SiteName<'_>> {
    if let Some(anonymous) = canvas_anonymous(name) {
        return vec![anonymous];
    }
    let starts = name
        .match_indices('_')
        .map(|(at, _)| (&name[..at], &name[at + 1..]));
    let readings = starts.filter_map(|(before, rest)| {
        let (id, rest) = rest.split_once('_').filter(|(id, _)| is_number(id))?;
        let on_time = before
            .strip_suffix("_LATE")
            .or(before.strip_suffix("_late"));
        Some(SiteName {
            student: on_time.unwrap_or(before),
            id,
            late: on_time.is_some(),
            file: canvas_file(rest)?,
        })
    });
    let mut readings: Vec<SiteName> = readings.collect();
    if let Some(late) = readings
        .iter()
        .position(|reading| name[reading.student.len()..].starts_with("_LATE_"))
    {
        return vec![readings.swap_remove(late)];
    }
    readings
}

/// `[LATE_]anon_<id>_<attachmentId>_<file>`. The id keeps its `anon_`, so that it can never pass for a user's.
fn canvas_anonymous(name: &str) -> Option<SiteName<'_>> {
    let on_time = name.strip_prefix("LATE_").unwrap_or(name);
    let (code, rest) = on_time
        .strip_prefix("anon_")?
        .split_once('_')
        .filter(|(code, _)| !code.is_empty())?;
    let id = &on_time[.."anon_".len() + code.len()];
    Some(SiteName {
        student: id,
        id,
        late: on_time != name,
        file: canvas_file(rest)?,
    })
}

/// What follows the user's id: an attachment, or the page for a text or a link.
fn canvas_file(rest: &str) -> Option<&str> {
    let attached = rest
        .split_once('_')
        .filter(|(id, file)| is_number(id) && !file.is_empty());
    attached
        .map(|(_, file)| file)
        .or(matches!(rest, "text.html" | "link.html").then_some(rest))
}

/// `<Full Name>_<participantId>_assignsubmission_<kind>[_[<file>]]`.
pub(super) fn moodle(name: &str) -> Option<SiteName<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some(SiteName {
        student,
        id,
        late: false,
        file: rest.split_once('_').map_or("", |(_, file)| file),
    })
}

/// `submission_<id>`.
pub(super) fn is_gradescope(name: &str) -> bool {
    name.strip_prefix("submission_")
        .is_some_and(|rest| is_number(stem(rest)))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's name without its extension, or both of them in `x.tar.gz`.
pub(super) fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Some(stem.strip_suffix(".tar").unwrap_or(stem))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}

/// A name that is safe as a folder, a shell word and a spreadsheet's cell. Never empty.
pub(super) fn engine_name(student: &str) -> String {
    let student = student.replace(['\'', '’'], "");
    let words: Vec<&str> = student
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|w| !w.is_empty())
        .collect();
    let name: String = words.join("-").chars().take(LONGEST_ENGINE_NAME).collect();
    if name.is_empty() {
        "student".to_owned()
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::item::{fault_of, plain_path};
    use super::super::restore::without_copy_number;
    use super::*;

    fn seeded() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    const PIECES: &str = r"(_|_|[0-9]{1,5}|LATE|anon|text\.html|_assignsubmission_|submission|\.\.?|/|\\|-1| \(2\)|\PC|\n){0,14}";

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_canvas_name_s_true_reading_is_always_found(
            student in "[b-zé李]{1,6}(_[b-k0-9]{1,3}){0,3}", late: bool, id in "[1-9][0-9]{0,8}",
            attachment in 1..99_999_999, file in r"[a-z0-9_ é-]{1,12}\.lisp",
        ) {
            let name = format!("{student}{}_{id}_{attachment}_{file}", if late { "_LATE" } else { "" });
            let readings = canvas_readings(&name);
            let truth = SiteName { student: &student, id: &id, late, file: &file };
            prop_assert!(readings.contains(&truth) && (readings.len() == 1 || !late), "{readings:?}");
        }

        #[test]
        fn a_moodle_name_reads_back(student in "[A-Za-zé_0-9' -]{0,20}", id in "[0-9]{1,8}", file in "[a-z0-9_.]{0,12}") {
            let name = format!("{student}_{id}_assignsubmission_file_{file}");
            prop_assert_eq!(moodle(&name), Some(SiteName { student: &student, id: &id, late: false, file: &file }));
        }

        #[test]
        fn any_name_gives_safe_names(name in PIECES) {
            for reading in canvas_readings(&name).into_iter().chain(moodle(&name)) {
                prop_assert!(!reading.id.is_empty() && name.contains(reading.id) && name.ends_with(reading.file));
            }
            let engine = engine_name(stem(&name));
            prop_assert!(fault_of(&engine).is_none() && !engine.contains(['/', '.']) && !engine.starts_with('-'));
            prop_assert!(without_copy_number(&name).is_none_or(|restored| restored.len() < name.len()));
            let path = plain_path(&name);
            let is_plain = |part: std::path::Component| matches!(part, std::path::Component::Normal(_));
            prop_assert!(fault_of(&path).is_some() || std::path::Path::new(&path).components().all(is_plain));
        }
    }
}
