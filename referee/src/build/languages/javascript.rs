//! JavaScript, on Node.

use super::start_each;
use crate::build::project::Project;
use crate::build::search::{Search, Stop};
use crate::build::source::{Language, SourceFile, relative};

pub(super) async fn offer(
    main: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let node = project.runtime("node")?;
    let draft = search.edited(
        &project.root,
        &project.recode(Language::JavaScript, |file| file.saved_as.utf16),
    )?;
    let command = |folder: &str| {
        node.clone()
            .file(&relative(&main.path, folder))
            .in_folder(folder)
    };
    start_each(
        &draft,
        project.working_folders(&main.path).into_iter().map(command),
        search,
    )
    .await?;

    // From version 22, Node sees for itself that a file is a module.
    let is_module = |log: &str| log.contains("Cannot use import statement outside a module");
    if search
        .attempts
        .last()
        .is_some_and(|attempt| is_module(&attempt.outcome.log))
    {
        search
            .start(
                &draft,
                node.args(["--experimental-default-type=module"])
                    .file(&main.path),
            )
            .await?;
    }
    Ok(())
}
