//! The real program: run to its end, or serving on loopback.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::app::text;

pub const COREHILL: &str = env!("CARGO_BIN_EXE_corehill");

/// Runs a command to its end. Gives the exit status, standard output and standard error.
pub fn run(mut command: Command, arguments: &str, input: &str) -> (i32, String, String) {
    let mut child = command
        .args(arguments.split_whitespace())
        .env("NO_PROXY", "127.0.0.1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The write fails if the program exits without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    (output.status.code().unwrap(), stdout, stderr)
}

/// Runs `corehill` to its end. Gives the exit status, standard output and standard error.
pub fn corehill(arguments: &str, input: &str) -> (i32, String, String) {
    run(Command::new(COREHILL), arguments, input)
}

/// The standard output of a run that must succeed.
#[track_caller]
pub fn output(arguments: &str) -> String {
    output_with_input(arguments, "")
}

#[track_caller]
pub fn output_with_input(arguments: &str, input: &str) -> String {
    let (status, stdout, stderr) = corehill(arguments, input);
    assert_eq!(status, 0, "{arguments}: {stderr}");
    stdout
}

/// The output of a run with `--format json` that must succeed.
#[track_caller]
pub fn json_output(arguments: &str) -> Value {
    let stdout = output(&format!("{arguments} --format json"));
    serde_json::from_str(&stdout).unwrap()
}

/// The standard error of a run that must fail.
#[track_caller]
pub fn failure(arguments: &str) -> String {
    failure_with_input(arguments, "")
}

#[track_caller]
pub fn failure_with_input(arguments: &str, input: &str) -> String {
    let (status, stdout, stderr) = corehill(arguments, input);
    assert_ne!(status, 0, "{arguments}: {stdout}");
    stderr
}

/// The arguments that run a chore, such as `pause nano`, on a data folder.
pub fn admin_arguments(chore: &str, data: &Path) -> String {
    format!("admin {chore} --data {}", data.display())
}

/// An HTTP client that uses no proxy, follows no redirect and takes any status as an answer.
pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .build()
        .into()
}

/// A running `corehill serve`. In its folder it keeps `data` and logs to `log`. Dropping it is `kill -9`.
pub struct Server {
    pub child: Child,
    pub url: String,
}

impl Server {
    pub fn start(folder: &Path, config: &str) -> Self {
        Self::start_with(folder, config, "")
    }

    /// `options` are added to the command line.
    pub fn start_with(folder: &Path, config: &str, options: &str) -> Self {
        std::fs::write(folder.join("corehill.toml"), config).unwrap();
        let mut child = Command::new(COREHILL)
            .args([
                "serve",
                "--listen",
                "127.0.0.1:0",
                "--config",
                "corehill.toml",
            ])
            .args(options.split_whitespace())
            .env("COREHILL_LOG", "warn")
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(File::create(folder.join("log")).unwrap())
            .spawn()
            .unwrap();
        let url = read_url(&mut child)
            .unwrap_or_else(|| panic!("the server did not start: {}", server_log(folder)));
        Self { child, url }
    }

    /// A bare connection, for a request that no HTTP client would send.
    pub fn connect(&self) -> std::io::Result<TcpStream> {
        TcpStream::connect(self.url.trim_start_matches("http://"))
    }

    /// The JSON at a path.
    pub fn get(&self, path: &str) -> Value {
        let mut reply = agent().get(format!("{}{path}", self.url)).call().unwrap();
        reply.body_mut().read_json().unwrap()
    }

    /// The text at a path that must answer with 200.
    pub fn page(&self, path: &str) -> String {
        let mut reply = agent().get(format!("{}{path}", self.url)).call().unwrap();
        let body = reply.body_mut().read_to_string().unwrap();
        assert_eq!(reply.status(), 200, "{path}: {body}");
        body
    }

    /// Gives the id of the challenge.
    pub fn submit(&self, hill: &str, source: &str) -> String {
        let url = format!("{}/api/hills/{hill}/challenges", self.url);
        let mut reply = agent().post(url).send(source).unwrap();
        let challenge: Value = reply.body_mut().read_json().unwrap();
        text(&challenge["id"]).to_owned()
    }

    /// Gives the challenge of this id once it is judged.
    pub fn verdict(&self, challenge: &str) -> Value {
        self.get(&format!("/api/challenges/{challenge}?wait=30"))
    }

    /// Submits a warrior, and gives its challenge once that is judged.
    pub fn enter(&self, hill: &str, source: &str) -> Value {
        self.verdict(&self.submit(hill, source))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either call may fail if the test has ended the server itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for a server's first line, which ends with its URL. `None` if the server exits first.
fn read_url(server: &mut Child) -> Option<String> {
    let mut stdout = BufReader::new(server.stdout.as_mut().unwrap());
    let mut line = String::new();
    stdout.read_line(&mut line).unwrap();
    line.split_whitespace().last().map(str::to_owned)
}

/// What the last [`Server`] that was started in this folder has logged.
pub fn server_log(folder: &Path) -> String {
    std::fs::read_to_string(folder.join("log")).unwrap()
}
