//! The real program, serving on loopback.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub const COREHILL: &str = env!("CARGO_BIN_EXE_corehill");

/// It logs to `log` in its folder. Dropping it is `kill -9`.
pub struct Server {
    pub child: Child,
    pub url: String,
}

pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .build()
        .into()
}

/// Runs the program to its end. Gives the exit status, standard output and standard error.
pub fn run(mut command: Command, arguments: &str, input: &str) -> (i32, String, String) {
    command
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.env("NO_PROXY", "127.0.0.1").spawn().unwrap();
    // It may well exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

pub fn corehill(arguments: &str, input: &str) -> (i32, String, String) {
    run(Command::new(COREHILL), arguments, input)
}

/// The output of a run that must succeed.
#[track_caller]
pub fn output(arguments: &str) -> String {
    let (status, out, errors) = corehill(arguments, "");
    assert_eq!(status, 0, "{arguments}: {errors}");
    out
}

impl Server {
    pub fn start(folder: &Path, config: &str) -> Self {
        Self::start_with(folder, config, "")
    }

    pub fn start_with(folder: &Path, config: &str, options: &str) -> Self {
        std::fs::write(folder.join("corehill.toml"), config).unwrap();
        let mut command = Command::new(COREHILL);
        command
            .args("serve --listen 127.0.0.1:0 --config corehill.toml".split(' '))
            .env("COREHILL_LOG", "warn");
        command.stderr(std::fs::File::create(folder.join("log")).unwrap());
        command.args(options.split_whitespace());
        let mut child = command
            .current_dir(folder)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let log = || std::fs::read_to_string(folder.join("log")).unwrap();
        let url = line
            .split_whitespace()
            .last()
            .unwrap_or_else(|| panic!("the server did not start: {}", log()));
        Self {
            child,
            url: url.to_owned(),
        }
    }

    pub fn get(&self, path: &str) -> Value {
        agent()
            .get(format!("{}{path}", self.url))
            .call()
            .unwrap()
            .body_mut()
            .read_json()
            .unwrap()
    }

    /// Gives the id of the challenge.
    pub fn submit(&self, hill: &str, source: &str) -> String {
        let mut reply = agent()
            .post(format!("{}/api/hills/{hill}/challenges", self.url))
            .send(source)
            .unwrap();
        reply.body_mut().read_json::<Value>().unwrap()["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn verdict(&self, challenge: &str) -> Value {
        self.get(&format!("/api/challenges/{challenge}?wait=30"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
