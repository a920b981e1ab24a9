//! Any bytes can be read as a mail, and nothing in one can add a header to its reply.
#![no_main]

use corehill::mail::Message;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(message) = Message::read(bytes, None)
        && let Some(thread) = message.envelope.thread
    {
        assert!(!thread.subject.contains(['\r', '\n']));
    }
});
