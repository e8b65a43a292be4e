//! No insult for a neutral word.
