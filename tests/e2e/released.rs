//! What the released program stored opens with this one.
