//! Keeps the process of an isolated resource running: one that crashes or hangs is started again, with back-off.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use lexent_sdk::{Error, Result};

use super::process::{Launch, Operation, Process};

/// The shortest and the longest wait before a restart.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// The process of one isolated resource.
pub(crate) struct Supervisor {
    launch: Launch,
    /// The request that opens the resource in a new process.
    opening: Vec<u8>,
    /// Locked during a call, since the process answers one at a time.
    state: Mutex<State>,
    up: AtomicBool,
    restarts: AtomicU64,
}

struct State {
    process: Option<Process>,
    /// The wait before the next restart. It doubles with each failure, until a call succeeds.
    pause: Duration,
    not_before: Instant,
}

impl Supervisor {
    pub(super) fn start(launch: Launch, opening: Vec<u8>) -> Result<Self> {
        let state = State { process: Some(open(&launch, &opening)?), pause: FIRST_PAUSE, not_before: Instant::now() };
        Ok(Self { launch, opening, state: Mutex::new(state), up: true.into(), restarts: 0.into() })
    }

    pub(super) fn call(&self, request: Vec<u8>) -> Result<Vec<u8>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let reply = self.running(&mut state)?.exchange(Operation::Call, request, self.launch.timeout);
        match reply {
            Ok(_) => state.pause = FIRST_PAUSE,
            Err(_) => self.fail(&mut state),
        }
        reply?
    }

    /// Restarts the process if that is due, so that it recovers even when no request calls it.
    pub fn restart_if_due(&self) {
        if let Ok(mut state) = self.state.try_lock() {
            let _ = self.running(&mut state);
        }
    }

    pub fn is_up(&self) -> bool {
        self.up.load(Ordering::Relaxed)
    }

    pub fn restarts(&self) -> u64 {
        self.restarts.load(Ordering::Relaxed)
    }

    fn running<'a>(&self, state: &'a mut State) -> Result<&'a mut Process> {
        if state.process.as_mut().is_some_and(|process| !process.is_alive()) {
            self.fail(state);
        }
        if state.process.is_none() && Instant::now() >= state.not_before {
            self.restarts.fetch_add(1, Ordering::Relaxed);
            state.process = Some(open(&self.launch, &self.opening).inspect_err(|_| self.fail(state))?);
            self.up.store(true, Ordering::Relaxed);
        }
        state.process.as_mut().ok_or_else(|| Error::fault("its process is being restarted; try again"))
    }

    fn fail(&self, state: &mut State) {
        self.up.store(false, Ordering::Relaxed);
        *state = State {
            process: None,
            not_before: Instant::now() + state.pause,
            pause: LONGEST_PAUSE.min(2 * state.pause),
        };
    }
}

fn open(launch: &Launch, opening: &[u8]) -> Result<Process> {
    let mut process = launch.start()?;
    process.exchange(Operation::Open, opening.to_vec(), launch.start_timeout())??;
    Ok(process)
}
