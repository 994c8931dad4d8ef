//! What the scanner hands to the host: one property list, which holds a clean copy of each source.

use super::host::{FOLDER, Lisp, string};
use super::outline::{Kind, Outline};
use super::program::Program;

impl Program {
    /// The files to add to a copy of the submission so that `lisp` can run it, each a relative path and its text.
    pub fn host_files(&self, lisp: Lisp) -> [(String, String); 2] {
        [
            (lisp.host_path(), lisp.host_source()),
            (format!("{FOLDER}/plan.lisp"), self.plan()),
        ]
    }

    fn plan(&self) -> String {
        // The host takes the first of a name, and the last to be defined is the one that runs.
        let functions = (self
            .definitions()
            .rev()
            .filter(|each| matches!(each.kind, Kind::Function | Kind::Generated)))
        .map(|function| list([string(&function.name), string(&function.place.to_string())]));
        let globals = self
            .definitions()
            .filter(|each| each.kind == Kind::Global)
            .map(|global| string(&global.name));
        format!(
            "(:suffix {}\n :order {}\n :functions {}\n :globals {}\n :sources {})\n",
            string(self.suffix().unwrap_or_default()),
            list(self.load_order().into_iter().map(string)),
            list(functions),
            list(globals),
            list(self.outlines.iter().map(source)),
        )
    }
}

fn source(outline: &Outline) -> String {
    format!(
        "\n(:path {} :unclosed {} :forms {} :text {})",
        string(&outline.path),
        outline
            .unclosed()
            .map_or("nil".to_owned(), |sentence| string(&sentence)),
        list(
            outline
                .forms
                .iter()
                .map(|(offset, line)| format!("({offset} {line})"))
        ),
        string(&outline.text),
    )
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", items.into_iter().collect::<Vec<_>>().join(" "))
}
