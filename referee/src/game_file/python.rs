//! The Python that game files run on.

use std::path::PathBuf;
use std::sync::LazyLock;

use referee_protocols::{GameError, Limits, Rules};

use crate::build::runtimes::{Missing, Runtime, Runtimes};
use crate::driver::Invocation;

/// Where an engine finds its copy of the game, from the folder that it starts in.
pub(super) const ENGINE_COPY: &str = "../tmp/game";

static PYTHON: LazyLock<Result<Runtime, Missing>> =
    LazyLock::new(|| Runtimes::default().find("python3"));

/// The base and the packages of `pip install --user`, which is how an instructor who is not root
/// installs what a game imports.
static USER_SITE: LazyLock<Option<(String, PathBuf)>> = LazyLock::new(|| {
    let program =
        "import site; assert site.ENABLE_USER_SITE; print(site.USER_BASE); print(site.USER_SITE)";
    let answer = PYTHON.as_ref().ok()?.ask(&["-c", program])?;
    let mut lines = answer.lines();
    let (base, packages) = (lines.next()?.to_owned(), PathBuf::from(lines.next()?));
    packages.is_dir().then_some((base, packages))
});

pub(super) fn invocation(limits: &Limits) -> Result<Invocation, GameError> {
    let python =
        (PYTHON.as_ref()).map_err(|missing| GameError(format!("a game file {missing}")))?;
    let mut invocation = python.invocation(limits);
    add_user_site(&mut invocation);
    Ok(invocation)
}

/// Lets an engine find the game's file, and import what that imports.
pub(crate) fn add_to_engine(rules: &Rules, invocation: &mut Invocation) {
    if let Some(file) = rules.file() {
        let variables = file.variables(ENGINE_COPY);
        (invocation.env).extend(variables.map(|(name, value)| (name.to_owned(), value)));
        add_user_site(invocation);
    }
}

fn add_user_site(invocation: &mut Invocation) {
    if let Some((base, packages)) = &*USER_SITE {
        invocation
            .env
            .push(("PYTHONUSERBASE".to_owned(), base.clone()));
        invocation.readable.push(packages.clone());
    }
}
