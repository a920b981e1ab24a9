//! A server that is told to stop does so in good order.
#![cfg(unix)]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::authors::NANO;
use crate::process::Server;

#[track_caller]
fn assert_receives(stream: &mut TcpStream, expected: &str) {
    let mut received = vec![0; expected.len()];
    stream.read_exact(&mut received).unwrap();
    assert_eq!(String::from_utf8_lossy(&received), expected);
}

/// Sends the head of a submission, and returns once the server waits for its five bytes.
fn begin_submission(server: &Server) -> TcpStream {
    let head = "POST /api/hills/nano/challenges HTTP/1.1\r\n\
                Host: x\r\n\
                Expect: 100-continue\r\n\
                Content-Length: 5\r\n\r\n";
    let mut stream = server.connect().unwrap();
    stream.write_all(head.as_bytes()).unwrap();
    assert_receives(&mut stream, "HTTP/1.1 100 Continue\r\n\r\n");
    stream
}

/// Returns once the server has stopped listening.
fn terminate(server: &Server) {
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    while server.connect().is_ok() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_request_under_way_may_finish() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), NANO);
    let mut submission = begin_submission(&server);

    terminate(&server);
    submission.write_all(b"jmp 0").unwrap();

    assert_receives(&mut submission, "HTTP/1.1 202");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    let restarted = Server::start(folder.path(), NANO);
    let next_challenge = restarted.enter("nano", "jmp 0");
    assert_eq!(next_challenge["verdict"]["out_of"], 2);
}
