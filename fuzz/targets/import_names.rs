//! Any name for a file in a course site's download.
#![no_main]

#[allow(dead_code)]
#[path = "../../referee/src/import/names.rs"]
mod names;

libfuzzer_sys::fuzz_target!(|name: &str| {
    let readings = names::canvas_readings(name)
        .into_iter()
        .chain(names::moodle(name));
    for student in readings
        .map(|reading| reading.student)
        .chain([names::stem(name)])
    {
        // It becomes a folder's name.
        let engine = names::engine_name(student);
        assert!(
            !engine.is_empty()
                && !engine.starts_with(['.', '-'])
                && !engine.contains(['/', '\\', '\0']),
            "{engine}"
        );
    }
    names::is_gradescope(name);
});
