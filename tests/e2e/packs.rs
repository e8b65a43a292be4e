//! Language packs, built in and of a user's own.
