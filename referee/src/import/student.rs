//! Who handed something in, and what their engine is called.

const MAX_NAME_LENGTH: usize = 40;

/// A student or a team.
#[derive(Clone, Debug, Default)]
pub(super) struct Student {
    pub(super) name: String,
    pub(super) ids: Vec<String>,
    /// The instructor chose the name, and not a course site.
    pub(super) is_named_by_hand: bool,
    pub(super) late: bool,
    /// Something about who they are that the instructor should check.
    pub(super) doubt: Option<String>,
}

impl Student {
    pub(super) fn new(name: &str, id: Option<&str>) -> Student {
        Student {
            name: name.to_owned(),
            ids: id.into_iter().map(str::to_owned).collect(),
            ..Student::default()
        }
    }

    /// What stays the same from one download to the next.
    pub(super) fn key(&self) -> String {
        match self.ids.as_slice() {
            [] => format!("name {}", self.name),
            ids => format!("id {}", ids.join(" ")),
        }
    }

    pub(super) fn title(&self) -> String {
        match self.ids.as_slice() {
            [] => self.name.clone(),
            ids => format!("{} (id {})", self.name, ids.join(", ")),
        }
    }

    /// A site's "Ada Lovelace" becomes `ada-lovelace`. An id, or a name given by hand, keeps its
    /// capitals.
    pub(super) fn engine_name(&self) -> String {
        let name = safe_name(&self.name);
        if self.is_named_by_hand || self.ids.contains(&self.name) {
            name
        } else {
            name.to_lowercase()
        }
    }
}

/// A name that is safe as a folder, a shell word and a spreadsheet's cell. Never empty.
pub(super) fn safe_name(student: &str) -> String {
    let student = student.replace(['\'', '’'], "");
    let words = student.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_LENGTH).collect();
    if name.is_empty() {
        "student".to_owned()
    } else {
        name
    }
}
