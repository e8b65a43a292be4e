//! Requests that cost much for their size.
