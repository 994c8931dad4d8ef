//! Reading a roster file.
