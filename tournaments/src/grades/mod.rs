//! Grades and gradebook files.
