//! Internal to codefathom, with no stable API: the questions and their answers.
