//! A model hub on loopback, which serves one folder and can be told to fail.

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
    /// The path of each file of which half or more was sent.
    pub sent: Receiver<String>,
}

impl Hub {
    pub fn serve(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (fault, (sender, sent)) = (Arc::new(Mutex::new(Fault::None)), channel());
        let shared = Arc::clone(&fault);
        thread::spawn(move || {
            for stream in listener.incoming() {
                let fault = *shared.lock().unwrap();
                // A client that was killed is no failure of the hub.
                let _ = answer(stream.unwrap(), &folder, fault, &sender);
            }
        });
        Self { endpoint, fault, sent }
    }
}

fn answer(mut stream: TcpStream, folder: &Path, fault: Fault, sent: &Sender<String>) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let [method, path, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("not HTTP: {head:?}") };
    let Ok(mut body) = fs::read(folder.join(path.rsplit('/').next().unwrap())) else {
        return write!(stream, "HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
    };
    let (length, etag) = (body.len(), hex::encode(Sha256::digest(&body)));
    write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {length}\r\n")?;
    write!(stream, "etag: \"{etag}\"\r\nx-repo-commit: {COMMIT}\r\n\r\n")?;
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
