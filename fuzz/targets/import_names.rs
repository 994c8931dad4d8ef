//! Any name for a file in a course site's download.
#![no_main]

libfuzzer_sys::fuzz_target!(|path: &str| {
    // It becomes a folder's name.
    for name in referee::engine_names_for(path) {
        let is_safe = !name.starts_with(['.', '-']) && !name.contains(['/', '\\', '\0']);
        assert!(!name.is_empty() && is_safe, "{name}");
    }
});
