//! Idle peers, slow bodies and a full queue.
