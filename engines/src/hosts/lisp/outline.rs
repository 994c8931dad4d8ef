//! What one source file defines, uses and loads.

use std::collections::BTreeSet;
use std::fmt;

use referee_text::escape::printable;

use super::reader::{Form, Reader, Shape, Unclosed};
use super::sources::clean;

/// The standard variables that programs set, by the start of their names.
const STANDARD_VARIABLES: [&str; 9] = [
    "*print-",
    "*read",
    "*random-state*",
    "*standard-",
    "*package*",
    "*features*",
    "*load-",
    "*compile-",
    "*default-",
];

/// A name that a program defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// In lower case.
    pub name: String,
    pub kind: Kind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A function or a macro.
    Function,
    Global,
    /// A function that `defstruct` or `defclass` writes.
    Generated,
    Package,
}

/// A line of a student's file, shown as `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", printable(&self.file), self.line)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    /// From the submission's folder.
    pub(super) path: String,
    /// As every Lisp can read it.
    pub(super) text: String,
    /// Whether that differs from the file's bytes.
    pub(super) was_cleaned: bool,
    /// Each top-level form's first character, counted from 0, and its line.
    pub(super) forms: Vec<(usize, usize)>,
    /// Each definition of a function, and the first of any other name.
    pub(super) definitions: Vec<Definition>,
    pub(super) defined: BTreeSet<(Kind, String)>,
    /// Names in the places where a function, a global or a package could stand.
    pub(super) used: BTreeSet<(Kind, String)>,
    /// The file names in calls of `load`, as written.
    pub(super) loads: BTreeSet<String>,
    pub(super) macros: BTreeSet<String>,
    /// The names of its `defvar` and `defparameter` forms.
    pub(super) specials: BTreeSet<String>,
    /// Each `)` that closes nothing, given as the forms are.
    pub(super) strays: Vec<(usize, usize)>,
    unclosed: Option<Unclosed>,
}

impl Outline {
    pub(super) fn new(path: &str, saved: &[u8]) -> Outline {
        let text = clean(saved);
        let mut outline = Outline {
            path: path.to_owned(),
            was_cleaned: text.as_bytes() != saved,
            ..Outline::default()
        };
        let mut reader = Reader::new(&text);
        let (mut bytes, mut characters) = (0, 0);
        for form in reader.by_ref() {
            characters += text[bytes..form.start].chars().count();
            bytes = form.start;
            if form.shape == Shape::Stray {
                outline.strays.push((characters, form.line));
            } else {
                outline.forms.push((characters, form.line));
                outline.visit(&form, true);
            }
        }
        outline.unclosed = reader.unclosed;
        Outline { text, ..outline }
    }

    pub(super) fn place(&self, line: usize) -> Place {
        Place {
            file: self.path.clone(),
            line,
        }
    }

    pub(super) fn defines_function(&self, name: &str) -> bool {
        self.defined.contains(&(Kind::Function, name.to_owned()))
    }

    /// `FILE:LINE` and what is wrong, if the file ends inside something.
    pub(super) fn unclosed(&self) -> Option<String> {
        let Unclosed { line, what, closer } = self.unclosed?;
        Some(format!(
            "{}: the {what} that starts here is never closed, so add the missing `{closer}`",
            self.place(line)
        ))
    }

    fn visit(&mut self, form: &Form<'_>, is_top: bool) {
        if let Some(name) = form.symbol() {
            let kind = if matches!(form.shape, Shape::Quoted(_)) {
                Kind::Function
            } else {
                Kind::Global
            };
            self.used.insert((kind, name));
        }
        let [head, arguments @ ..] = form.items() else {
            return;
        };
        match head.symbol() {
            Some(operator) => self.visit_call(operator, arguments, is_top),
            None => self.visit(head, false),
        }
        arguments
            .iter()
            .for_each(|argument| self.visit(argument, false));
    }

    fn visit_call(&mut self, operator: String, arguments: &[Form<'_>], is_top: bool) {
        let first_name = || arguments.first().and_then(designator);
        match operator.as_str() {
            "defmacro" => self.macros.extend(first_name()),
            "defvar" | "defparameter" => self.specials.extend(first_name()),
            _ => {}
        }
        match (operator.as_str(), arguments) {
            ("defun" | "defmacro" | "defgeneric" | "defmethod", [name, ..]) => {
                self.define_form(Kind::Function, name)
            }
            ("defvar" | "defparameter" | "defconstant", [name, ..]) => {
                self.define_form(Kind::Global, name)
            }
            ("defpackage", [name, ..]) => self.define_form(Kind::Package, name),
            ("in-package", [name, ..]) => self
                .used
                .extend(designator(name).map(|name| (Kind::Package, name))),
            ("setq" | "setf", _) => arguments
                .iter()
                .step_by(2)
                .for_each(|name| self.visit_assignment(name, is_top)),
            ("defstruct", [name, slots @ ..]) => self.visit_structure(name, slots),
            ("defclass", [_, _, slots, ..]) => slots
                .items()
                .iter()
                .for_each(|slot| self.visit_class_slot(slot)),
            ("load" | "require", [file, ..]) => self.loads.extend(file_named_in(file)),
            _ => {}
        }
        self.used.insert((Kind::Function, operator));
    }

    /// Many programs never declare their globals. Inside a function, only the stars tell one from a
    /// local.
    fn visit_assignment(&mut self, target: &Form<'_>, is_top: bool) {
        let Some(name) = target.symbol() else { return };
        let is_standard = STANDARD_VARIABLES
            .iter()
            .any(|start| name.starts_with(start));
        if (is_top || name.starts_with('*')) && !is_standard {
            self.define(Kind::Global, name, target.line);
        }
    }

    fn visit_structure(&mut self, name: &Form<'_>, slots: &[Form<'_>]) {
        let first_symbol = |form: &Form<'_>| form.items().first().unwrap_or(form).symbol();
        // The name is copied for each slot, so a long one could take any amount of memory.
        let Some(structure) = first_symbol(name).filter(|name| name.len() < 100) else {
            return;
        };
        let accessors = slots
            .iter()
            .filter_map(first_symbol)
            .map(|slot| format!("{structure}-{slot}"));
        let others = [
            format!("make-{structure}"),
            format!("copy-{structure}"),
            format!("{structure}-p"),
        ];
        others
            .into_iter()
            .chain(accessors)
            .for_each(|function| self.define(Kind::Generated, function, name.line));
    }

    fn visit_class_slot(&mut self, slot: &Form<'_>) {
        for pair in slot.items().windows(2) {
            if matches!(
                pair[0].symbol().as_deref(),
                Some("accessor" | "reader" | "writer")
            ) {
                self.define_form(Kind::Generated, &pair[1]);
            }
        }
    }

    fn define_form(&mut self, kind: Kind, name: &Form<'_>) {
        if let Some(text) = designator(name) {
            self.define(kind, text, name.line);
        }
    }

    fn define(&mut self, kind: Kind, name: String, line: usize) {
        let used_as = if kind == Kind::Generated {
            Kind::Function
        } else {
            kind
        };
        if self.defined.insert((used_as, name.clone())) || kind == Kind::Function {
            self.definitions.push(Definition {
                name,
                kind,
                place: self.place(line),
            });
        }
    }
}

/// Whether a variable is named as a global is, such as `*board*` or `+size+`.
pub(super) fn has_earmuffs(name: &str) -> bool {
    name.starts_with(['*', '+'])
}

/// The name that a symbol or a string stands for.
fn designator(form: &Form<'_>) -> Option<String> {
    match form.shape {
        Shape::Text(text) => Some(text.to_lowercase()),
        _ => form.symbol(),
    }
}

/// The file in `"x"`, `'x`, `(compile-file "x")` or `(merge-pathnames "x" …)`.
fn file_named_in(form: &Form<'_>) -> Option<String> {
    let is_text = |item: &&Form<'_>| matches!(item.shape, Shape::Text(_));
    designator(form.items().iter().find(is_text).unwrap_or(form))
}
