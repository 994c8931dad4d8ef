//! The starter kits.
