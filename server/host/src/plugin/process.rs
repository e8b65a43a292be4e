//! A plugin in a process of its own, which reads requests on standard input and replies on standard output.
//!
//! Each way, a frame is the length of a message as a little-endian `u32`, one byte, and the message. In a
//! request the byte is an [`Operation`], and in a reply it is a status of the C table.

use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use lexent_sdk::{Error, Result, abi};

use super::boundary::Plugin;
use super::loader::PrivateCopy;

/// Starting and opening may take this many times as long as a call.
const START_FACTOR: u32 = 10;

/// The function of the C table that a frame is for.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Open = 1,
    Call = 2,
}

/// An operation or a status, and its message.
type Frame = (u8, Vec<u8>);

/// How to start a plugin's process.
#[derive(Debug, Clone)]
pub(crate) struct Launch {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    /// How long a call may take.
    pub timeout: Duration,
    /// Keeps the copy of the library that `arguments` name, for as long as the process may be started again.
    pub _library: Option<Arc<PrivateCopy>>,
}

impl Launch {
    pub(super) fn start_timeout(&self) -> Duration {
        self.timeout * START_FACTOR
    }

    pub(super) fn start(&self) -> Result<Process> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        // Ctrl-C goes to a terminal's whole process group. The plugin gets its own, so that calls in flight can finish.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|error| {
            Error::Fault(format!("cannot start {}: {error}; check `command`", self.program.display()))
        })?;

        // A thread does the reading and writing, since even a write to a process that hangs may never return.
        let (mut input, mut output) =
            (child.stdin.take().expect("it is piped"), BufReader::new(child.stdout.take().expect("it is piped")));
        let ((requests, pending), (answered, replies)) = (mpsc::channel::<Frame>(), mpsc::channel());
        std::thread::spawn(move || {
            let mut exchange = |request| write_frame(&mut input, request).and_then(|()| read_frame(&mut output));
            pending.into_iter().try_for_each(|request| answered.send(exchange(request)))
        });
        Ok(Process { child, requests, replies })
    }
}

/// A running plugin process. Dropping this kills it.
pub(super) struct Process {
    child: Child,
    requests: Sender<Frame>,
    replies: Receiver<io::Result<Frame>>,
}

impl Process {
    /// Sends a request and waits for the reply. The inner result is the plugin's answer. An outer error means that the
    /// process has failed, and must be replaced.
    pub fn exchange(&mut self, operation: Operation, request: Vec<u8>, timeout: Duration) -> Result<Result<Vec<u8>>> {
        let _ = self.requests.send((operation as u8, request));
        match self.replies.recv_timeout(timeout) {
            Ok(Ok((status, reply))) if i32::from(status) == abi::OK => Ok(Ok(reply)),
            Ok(Ok((status, reply))) => {
                Ok(Err(Error::from_status(status.into(), String::from_utf8_lossy(&reply).into_owned())))
            }
            Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => Err(Error::fault(
                "its process wrote something other than a frame; it must print to standard error only",
            )),
            Err(RecvTimeoutError::Timeout) => Err(Error::Fault(format!(
                "its process gave no answer in {timeout:?}; mend it, or raise `timeout_seconds`"
            ))),
            _ => Err(Error::fault("its process ended; its standard error may say why")),
        }
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The plugin process's side: answers requests from a library until the input ends.
pub(crate) fn serve(plugin: Plugin, mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut handle = None;
    while let Ok((operation, request)) = read_frame(&mut input) {
        let reply = match &handle {
            _ if operation == Operation::Open as u8 => {
                plugin.open(&request).map(|opened| handle = Some(opened)).map(|()| Vec::new())
            }
            Some(handle) => handle.call(&request),
            None => plugin.call(&request),
        };
        let frame = match reply {
            Ok(message) => (abi::OK as u8, message),
            Err(error) => (error.status() as u8, error.to_string().into()),
        };
        write_frame(&mut output, frame)?;
    }
    Ok(())
}

fn write_frame(output: &mut impl Write, (byte, message): Frame) -> io::Result<()> {
    output.write_all(&[&(message.len() as u32).to_le_bytes()[..], &[byte], &message].concat())?;
    output.flush()
}

fn read_frame(input: &mut impl Read) -> io::Result<Frame> {
    let mut header = [0; 5];
    input.read_exact(&mut header)?;
    let [length @ .., byte] = header;
    if i32::from(byte) > abi::FAULT {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (length, mut message) = (u64::from(u32::from_le_bytes(length)), Vec::new());
    if input.take(length).read_to_end(&mut message)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((byte, message))
}
