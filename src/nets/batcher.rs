//! Merges concurrent requests into one forward pass.
//!
//! There is no timer: one batch runs while the next fills, so batches grow only under load.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
};

use candle_core::Device;
use thiserror::Error;
use tokio::sync::oneshot;

use super::device::{self, DeviceError};

/// Requests that may wait for one model.
const QUEUE_LENGTH: usize = 1_024;

#[derive(Clone, Debug, Error)]
pub enum BatchError {
    #[error("the model's queue is full")]
    Full,
    #[error("the network failed: {0}")]
    Failed(String),
}

type Answer<O> = Result<Vec<O>, BatchError>;

struct Request<I, O> {
    inputs: Vec<I>,
    reply: oneshot::Sender<Answer<O>>,
    runs_alone: bool,
}

/// A handle to one model's thread, which ends with the last handle.
pub struct Batcher<I, O> {
    queue: SyncSender<Request<I, O>>,
}

impl<I, O> Clone for Batcher<I, O> {
    fn clone(&self) -> Self {
        Self { queue: self.queue.clone() }
    }
}

impl<I: Send + 'static, O: Send + 'static> Batcher<I, O> {
    /// `forward` gets at most `max_batch` inputs and gives one output for each.
    pub fn start(
        model: &'static str,
        max_batch: usize,
        forward: impl Fn(&[I]) -> candle_core::Result<Vec<O>> + Send + 'static,
    ) -> Self {
        let (queue, requests) = mpsc::sync_channel(QUEUE_LENGTH);
        let measured = move |batch: &[I]| {
            metrics::histogram!("kibitz_batch_size", "model" => model).record(batch.len() as f64);
            catch_unwind(AssertUnwindSafe(|| forward(batch)))
                .map_err(|_| BatchError::Failed("it panicked".to_owned()))?
                .map_err(|error| BatchError::Failed(error.to_string()))
        };
        thread::spawn(move || serve(&requests, max_batch.max(1), measured));
        Self { queue }
    }

    /// Starts batchers of one network, which `load` puts on a device and gives as its forward pass. On a GPU each
    /// has its own handle and weights, so that none waits for another's batch. On the CPU they share the weights.
    ///
    /// A model that searches has two, since a search must not miss its deadline behind a large request.
    pub fn start_on<const N: usize, F, E: From<DeviceError>>(
        model: &'static str,
        max_batch: usize,
        device: &Device,
        load: impl Fn(&Device) -> Result<F, E>,
    ) -> Result<[Self; N], E>
    where
        F: Fn(&[I]) -> candle_core::Result<Vec<O>> + Send + Sync + 'static,
    {
        let mut passes: Vec<Arc<F>> = Vec::new();
        for _ in 0..N {
            let shared = passes.last().filter(|_| device.is_cpu()).cloned();
            passes.push(match shared {
                Some(forward) => forward,
                None => Arc::new(load(&device::reopen(device)?)?),
            });
        }
        Ok(std::array::from_fn(|index| {
            let forward = passes[index].clone();
            Self::start(model, max_batch, move |batch| forward(batch))
        }))
    }

    /// Refuses at once when the queue is full.
    pub async fn run(&self, inputs: Vec<I>) -> Answer<O> {
        let (reply, answer) = oneshot::channel();
        self.queue.try_send(Request { inputs, reply, runs_alone: false }).map_err(|_| BatchError::Full)?;
        answer.await.unwrap_or_else(|_| Err(stopped()))
    }

    /// For search threads, which wait for room.
    pub fn run_blocking(&self, inputs: Vec<I>) -> Answer<O> {
        self.send_blocking(inputs, false)
    }

    /// The same, in a pass of its own. A batch's shape changes the order of sums and so the outputs' last bits, which
    /// would make a stored result depend on what else the server was asked.
    pub fn run_alone_blocking(&self, inputs: Vec<I>) -> Answer<O> {
        self.send_blocking(inputs, true)
    }

    fn send_blocking(&self, inputs: Vec<I>, runs_alone: bool) -> Answer<O> {
        let (reply, answer) = oneshot::channel();
        self.queue.send(Request { inputs, reply, runs_alone }).map_err(|_| stopped())?;
        answer.blocking_recv().unwrap_or_else(|_| Err(stopped()))
    }

    /// A search cannot go on without its network, so this panics; the pool turns that into one failed request.
    pub fn run_for_search(&self, inputs: Vec<I>) -> Vec<O> {
        self.run_blocking(inputs).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn stopped() -> BatchError {
    BatchError::Failed("its thread has stopped".to_owned())
}

fn serve<I, O>(requests: &Receiver<Request<I, O>>, max_batch: usize, forward: impl Fn(&[I]) -> Answer<O>) {
    let mut held_over = None;
    while let Some(first) = held_over.take().or_else(|| requests.recv().ok()) {
        let (mut inputs, mut replies) = (Vec::new(), Vec::new());
        for request in
            [first].into_iter().chain(requests.try_iter()).filter(|request| !request.reply.is_closed())
        {
            if request.runs_alone && !replies.is_empty() {
                held_over = Some(request);
                break;
            }
            replies.push((request.reply, request.inputs.len()));
            inputs.extend(request.inputs);
            if request.runs_alone || inputs.len() >= max_batch {
                break;
            }
        }
        let outputs = inputs.chunks(max_batch).map(&forward).collect::<Result<Vec<_>, _>>();
        let mut outputs = outputs.map(|chunks| chunks.into_iter().flatten());
        for (reply, count) in replies {
            _ = reply
                .send(outputs.as_mut().map(|all| all.take(count).collect()).map_err(|error| error.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn waiting_requests_share_a_pass_and_abandoned_ones_are_dropped() {
        let (seen, batches) = mpsc::channel();
        let (release, gate) = mpsc::channel();
        let batcher = Batcher::start("test", 8, move |batch: &[u32]| {
            seen.send(batch.to_vec()).unwrap();
            gate.recv().unwrap();
            Ok(batch.iter().map(|input| input * 10).collect())
        });
        let submit = |inputs: &[u32]| {
            let mut pending = Box::pin(batcher.run(inputs.to_vec()));
            assert!((&mut pending).now_or_never().is_none());
            pending
        };
        let first = submit(&[1]);
        assert_eq!(batches.recv().unwrap(), [1]);
        let (second, abandoned, third) = (submit(&[2, 3]), submit(&[4]), submit(&[5]));
        drop(abandoned);
        (0..2).for_each(|_| release.send(()).unwrap());
        assert_eq!(batches.recv().unwrap(), [2, 3, 5]);
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        assert_eq!(
            [first, second, third].map(|answer| runtime.block_on(answer).unwrap()),
            [vec![10], vec![20, 30], vec![50]]
        );
    }

    #[test]
    fn a_request_that_runs_alone_shares_no_pass() {
        let (queue, requests) = mpsc::channel();
        let answers = [false, false, true, true, false, false].map(|runs_alone| {
            let (reply, answer) = oneshot::channel();
            queue.send(Request { inputs: vec![()], reply, runs_alone }).unwrap();
            answer
        });
        drop(queue);
        serve(&requests, 8, |batch| Ok(vec![batch.len(); batch.len()]));
        assert_eq!(answers.map(|mut answer| answer.try_recv().unwrap().unwrap()[0]), [2, 2, 1, 1, 2, 2]);
    }

    #[test]
    fn a_panic_fails_one_batch() {
        let batcher =
            Batcher::start("test", 2, |batch: &[u32]| Ok(batch.iter().map(|input| 6 / input).collect()));
        assert!(matches!(batcher.run_blocking(vec![0]), Err(BatchError::Failed(_))));
        assert_eq!(batcher.run_blocking(vec![1, 2, 3]).unwrap(), [6, 3, 2]);
    }
}
