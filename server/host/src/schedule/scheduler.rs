//! Merges the model inputs of waiting requests, and makes one model call at a time.
//!
//! The scheduler has no thread of its own. The request at the head of the queue makes the call as soon as the model is
//! free, and takes along whatever else is waiting for that model. So an idle server adds no wait.
//!
//! The queue is fair. A request queues only one batch of its inputs at a time, and the queue is in the order in which
//! its entries would finish if the model served them all at once. So a short request waits for the running batch and
//! for other short ones, however many long ones there are, and a long one still gets its equal share.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use std::time::Duration;

use lexent_core::{Budget, Result, Work};

/// How often a waiting request looks whether it is cancelled. A batch of an isolated model can take any time.
const CANCELLATION_POLL: Duration = Duration::from_millis(100);

pub(crate) struct Scheduler {
    /// The most tokens in a batch. A single input that has more goes alone.
    batch_tokens: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Ticket>,
    /// By ticket, a `Vec` of its outputs. None if its batch failed, so that it has to be tried alone.
    answers: HashMap<u64, Option<Box<dyn Any + Send>>>,
    busy: bool,
    issued: u64,
    /// The tokens that each waiting request would have had so far, if the model had served them all at once.
    clock: f64,
}

/// Some inputs of one request.
struct Ticket {
    number: u64,
    /// The model and the kind of input. None for a ticket that may not be merged.
    lane: Option<(usize, TypeId)>,
    tokens: usize,
    /// The [`State::clock`] at which it would be done.
    finish: f64,
    /// A `Vec` of the inputs.
    inputs: Box<dyn Any + Send>,
}

impl Scheduler {
    pub fn new(batch_tokens: usize) -> Self {
        Self { batch_tokens, state: Mutex::default(), changed: Condvar::new() }
    }

    /// One with the same size of batch, and a queue of its own.
    pub fn another(&self) -> Self {
        Self::new(self.batch_tokens)
    }

    /// Gets one output for each input. `model` tells one model from another, `tokens` estimates an input's cost, and
    /// `call` gives exactly one output for each of a batch.
    pub fn run<I: Clone + Send + 'static, O: Send + 'static>(
        &self,
        model: usize,
        budget: &Budget,
        inputs: &[I],
        tokens: impl Fn(&I) -> usize,
        call: impl Fn(Vec<I>) -> Result<Vec<O>>,
    ) -> Result<Vec<O>> {
        budget.require(Work::Tokens(inputs.iter().map(&tokens).sum()))?;
        let (mut outputs, mut rest) = (Vec::new(), inputs);
        while !rest.is_empty() {
            let sums = rest.iter().scan(0, |sum, input| {
                *sum += tokens(input);
                Some(*sum)
            });
            let (now, later) = rest.split_at(sums.take_while(|&sum| sum <= self.batch_tokens).count().max(1));
            let cost = now.iter().map(&tokens).sum();
            budget.charge(Work::Tokens(cost))?;
            let take_turn = |lane| self.take_turn(lane, budget, now.to_vec(), cost, &call);
            // One request's bad input must not fail those that were merged with it.
            let answer = take_turn(Some((model, TypeId::of::<I>()))).or_else(|| take_turn(None));
            outputs.extend(answer.expect("a ticket that goes alone gets its own answer")?);
            rest = later;
        }
        Ok(outputs)
    }

    /// Gives none if the inputs were merged with others, and that batch failed.
    fn take_turn<I: Send + 'static, O: Send + 'static>(
        &self,
        lane: Option<(usize, TypeId)>,
        budget: &Budget,
        inputs: Vec<I>,
        tokens: usize,
        call: impl Fn(Vec<I>) -> Result<Vec<O>>,
    ) -> Option<Result<Vec<O>>> {
        let mut state = self.lock();
        let number = state.issued;
        state.issued += 1;
        let finish = state.clock + tokens as f64;
        let place = state.queue.partition_point(|ticket| ticket.finish <= finish);
        state.queue.insert(place, Ticket { number, lane, tokens, finish, inputs: Box::new(inputs) });
        while state.busy || state.queue.front().is_none_or(|head| head.number != number) {
            state = self.changed.wait_timeout(state, CANCELLATION_POLL).unwrap_or_else(PoisonError::into_inner).0;
            if let Some(answer) = state.answers.remove(&number) {
                return answer.map(|outputs| Ok(unbox(outputs)));
            }
            // A ticket that is already in a batch waits for that to end.
            if let (Err(cancelled), Some(place)) =
                (budget.check(), state.queue.iter().position(|ticket| ticket.number == number))
            {
                state.queue.remove(place);
                self.changed.notify_all();
                return Some(Err(cancelled));
            }
        }

        let tickets = state.take_batch(self.batch_tokens);
        drop(state);
        let (numbers, inputs): (Vec<_>, Vec<Vec<I>>) =
            tickets.into_iter().map(|ticket| (ticket.number, unbox(ticket.inputs))).unzip();
        let sizes = Vec::from_iter(inputs.iter().map(Vec::len));
        let mut outcome = catch_unwind(AssertUnwindSafe(|| call(inputs.into_iter().flatten().collect())));

        let mut state = self.lock();
        for (&other, size) in numbers.iter().zip(&sizes).skip(1).rev() {
            let outputs = outcome.as_mut().ok().and_then(|outputs| outputs.as_mut().ok());
            state
                .answers
                .insert(other, outputs.map(|all| Box::new(all.split_off(all.len() - size)) as Box<dyn Any + Send>));
        }
        state.busy = false;
        drop(state);
        self.changed.notify_all();
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .filter(|outcome| outcome.is_ok() || numbers.len() == 1)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Takes the first ticket, and those of its lane that fit beside it.
    fn take_batch(&mut self, batch_tokens: usize) -> Vec<Ticket> {
        self.busy = true;
        let mut batch = Vec::from_iter(self.queue.pop_front());
        let mut tokens = batch[0].tokens;
        for ticket in std::mem::take(&mut self.queue) {
            if ticket.lane.is_some() && ticket.lane == batch[0].lane && tokens + ticket.tokens <= batch_tokens {
                tokens += ticket.tokens;
                batch.push(ticket);
            } else {
                self.queue.push_back(ticket);
            }
        }
        self.clock += tokens as f64 / (batch.len() + self.queue.len()) as f64;
        batch
    }
}

fn unbox<T: 'static>(values: Box<dyn Any + Send>) -> Vec<T> {
    *values.downcast().expect("the tickets of a lane have one type")
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    /// The first request's first call is held until the others are in the queue. Gives the batches, and the outcomes.
    fn schedule(requests: &[&[usize]]) -> (Vec<Vec<usize>>, Vec<Result<Vec<usize>>>) {
        let (scheduler, batches) = (Scheduler::new(100), Mutex::new(Vec::new()));
        let (release, held) = mpsc::channel::<()>();
        let held = Mutex::new(held);
        let call = |inputs: Vec<usize>| {
            let _ = held.lock().unwrap().recv();
            batches.lock().unwrap().push(inputs.clone());
            if inputs.contains(&13) {
                Err(lexent_core::Error::NothingToRead)
            } else {
                Ok(inputs.iter().map(|input| input * 2).collect())
            }
        };
        let outcomes = thread::scope(|scope| {
            let start = |(place, inputs)| {
                let (scheduler, call) = (&scheduler, &call);
                let request = scope.spawn(move || scheduler.run(0, &Budget::default(), inputs, |&tokens| tokens, call));
                while scheduler.lock().issued <= place {
                    thread::yield_now();
                }
                request
            };
            let requests: Vec<_> = (0..).zip(requests.iter().copied()).map(start).collect();
            drop(release);
            requests.into_iter().map(|request| request.join().unwrap()).collect()
        });
        (batches.into_inner().unwrap(), outcomes)
    }

    #[test]
    fn short_requests_are_merged_and_pass_a_long_one() {
        let (batches, outcomes) = schedule(&[&[90, 91, 500], &[20], &[21, 22]]);
        assert_eq!(batches, [&[90][..], &[20, 21, 22], &[91], &[500]]);
        assert_eq!(outcomes, [Ok(vec![180, 182, 1000]), Ok(vec![40]), Ok(vec![42, 44])]);
    }

    #[test]
    fn a_short_request_passes_any_number_of_long_ones() {
        let (batches, _) = schedule(&[&[91], &[92], &[93], &[94], &[20]]);
        assert_eq!(batches, [[91], [20], [92], [93], [94]]);
    }

    #[test]
    fn a_cancelled_request_leaves_the_queue_while_a_batch_runs() {
        let (scheduler, budget) = (Scheduler::new(100), Budget::default());
        scheduler.lock().busy = true;
        thread::scope(|scope| {
            let request = scope.spawn(|| scheduler.run(0, &budget, &[1], |&tokens| tokens, Ok));
            while scheduler.lock().queue.is_empty() {
                thread::yield_now();
            }
            budget.cancel();
            assert_eq!(request.join().unwrap(), Err(lexent_core::Error::Cancelled));
        });
    }

    #[test]
    fn a_bad_input_fails_only_its_own_request() {
        let (_, outcomes) = schedule(&[&[1], &[2], &[13], &[3]]);
        assert_eq!(
            Vec::from_iter(outcomes.into_iter().map(Result::ok)),
            [Some(vec![2]), Some(vec![4]), None, Some(vec![6])]
        );
    }
}
