//! Just enough of HTTP to send what no browser would.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use crate::support::assert_says;

/// For the arena at this address.
#[derive(Clone)]
pub(crate) struct Client(pub(crate) String);

pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) text: String,
    pub(crate) bytes: Vec<u8>,
}

/// A whole request that uploads these files.
pub(crate) fn upload_request(link: &str, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, bytes) in files {
        write!(
            body,
            "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
        )
        .unwrap();
        body.extend_from_slice(bytes);
        body.extend_from_slice(b"\r\n");
    }
    body.extend_from_slice(b"--B--\r\n");
    let head = format!(
        "POST {link}upload HTTP/1.1\r\nHost: arena\r\nContent-Type: multipart/form-data; boundary=B\r\n\
         Content-Length: {}\r\n\r\n",
        body.len()
    );
    [head.into_bytes(), body].concat()
}

impl Client {
    pub(crate) fn get(&self, path: &str) -> Answer {
        self.send(format!("GET {path} HTTP/1.1\r\nHost: arena\r\n\r\n").as_bytes())
            .unwrap()
    }

    pub(crate) fn post(&self, path: &str) -> Answer {
        self.send(format!("POST {path} HTTP/1.1\r\nHost: arena\r\n\r\n").as_bytes())
            .unwrap()
    }

    pub(crate) fn upload(&self, link: &str, files: &[(&str, &[u8])]) -> Answer {
        self.send(&upload_request(link, files)).unwrap()
    }

    /// Like a browser, it reads nothing until it has sent all.
    pub(crate) fn send(&self, request: &[u8]) -> io::Result<Answer> {
        Answer::read(self.begin(request)?)
    }

    pub(crate) fn begin(&self, start: &[u8]) -> io::Result<TcpStream> {
        let mut stream = TcpStream::connect(&self.0)?;
        stream.write_all(start).map(|()| stream)
    }
}

impl Answer {
    pub(crate) fn read(mut stream: TcpStream) -> io::Result<Answer> {
        let mut all = Vec::new();
        stream.read_to_end(&mut all)?;
        let end = all.windows(4).position(|bytes| bytes == b"\r\n\r\n");
        let bytes = all.split_off(end.ok_or(io::ErrorKind::UnexpectedEof)? + 4);
        let head = String::from_utf8(all).unwrap();
        Ok(Answer {
            status: head[9..12].parse().unwrap(),
            text: String::from_utf8_lossy(&bytes).into_owned(),
            head,
            bytes,
        })
    }

    #[track_caller]
    pub(crate) fn with_status(self, status: u16) -> Answer {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn assert_refused(self, status: u16, words: &str) {
        assert_says(&self.with_status(status).text, words);
    }
}
