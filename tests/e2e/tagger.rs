//! The tagger, and its training.
