//! Characters: reading files, the built-in mannequin, and clips from other files.

mod corpus;
