//! A model hub on loopback, which serves one folder and can be told to fail. It is a plain web server too: the last
//! segment of any path names a file of the folder.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::{fs, io, thread};

use sha2::{Digest, Sha256};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// What happens halfway through `model.safetensors`.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    Disconnect,
    Stall,
    Corrupt,
}

pub struct Hub {
    pub endpoint: String,
    pub fault: Arc<Mutex<Fault>>,
    /// The commit that every branch points to.
    pub head: Arc<Mutex<&'static str>>,
    /// The lines of each request's head.
    pub requests: Receiver<Vec<String>>,
    /// The path of each file of which half or more was sent.
    pub sent: Receiver<String>,
}

impl Hub {
    pub fn serve(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (fault, head) = (Arc::new(Mutex::new(Fault::None)), Arc::new(Mutex::new(COMMIT)));
        let ((sent_sender, sent), (request_sender, requests)) = (channel(), channel());
        let hub = Self { endpoint, fault: Arc::clone(&fault), head: Arc::clone(&head), requests, sent };
        thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let _ = request_sender.send(request.clone());
                let (fault, head) = (*fault.lock().unwrap(), *head.lock().unwrap());
                // A client that was killed is no failure of the hub.
                let _ = answer(stream, &request, &folder, fault, head, &sent_sender);
            }
        });
        hub
    }

    /// The `authorization` header of the last request, if it had one.
    pub fn last_authorization(&self) -> Option<String> {
        let request = self.requests.try_iter().last().expect("there was a request");
        request.iter().find_map(|line| line.strip_prefix("authorization: ")).map(str::to_owned)
    }
}

fn answer(
    mut stream: TcpStream,
    request: &[String],
    folder: &Path,
    fault: Fault,
    head: &str,
    sent: &Sender<String>,
) -> io::Result<()> {
    let [method, path, _] = request[0].split(' ').collect::<Vec<_>>()[..] else { panic!("not HTTP: {request:?}") };
    let path = path.split('?').next().unwrap();
    let commit = path.split('/').find(|segment| segment.len() == COMMIT.len()).unwrap_or(head);
    let Ok(mut body) = fs::read(folder.join(path.rsplit('/').next().unwrap())) else {
        return write!(stream, "HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
    };
    let (length, etag) = (body.len(), hex::encode(Sha256::digest(&body)));
    write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {length}\r\n")?;
    write!(stream, "etag: \"{etag}\"\r\nx-repo-commit: {commit}\r\n\r\n")?;
    if method == "HEAD" {
        return Ok(());
    }
    stream.write_all(&body[..length / 2])?;
    let _ = sent.send(path.to_owned());
    match if path.ends_with(".safetensors") { fault } else { Fault::None } {
        Fault::None => {}
        Fault::Disconnect => return Ok(()),
        Fault::Stall => return stream.read_to_end(&mut Vec::new()).map(drop),
        Fault::Corrupt => body[length / 2] ^= 1,
    }
    stream.write_all(&body[length / 2..])
}
