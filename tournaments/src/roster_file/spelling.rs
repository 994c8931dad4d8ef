//! Guessing what a slip of the fingers was meant to be.

/// The choice that is nearest to `typed`, if one is near.
pub(super) fn nearest<S: AsRef<str>>(typed: &str, choices: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = typed.chars().take(256).collect::<String>().to_lowercase();
    let slips = |choice: &S| strsim::osa_distance(&typed, &choice.as_ref().to_lowercase());
    let nearest = choices.into_iter().min_by_key(|choice| (slips(choice), choice.as_ref().to_owned()))?;
    (slips(&nearest) <= (typed.chars().count() / 3).clamp(1, 3)).then_some(nearest)
}
