//! Plain text in and out, for scripts and screen readers.

use std::io::{self, BufRead, Write};

use advc_vm::game::MAX_LINE;
use advc_vm::markup;
use encoding_rs::{Decoder, UTF_8};

use super::{Notices, Screen};
use crate::problem::{Problem, Result};
use crate::session::push_plain;
use crate::text::{self, HOLDS_NUL, NOT_UTF8};

/// Output waits until there is this much, or until a read might block.
const OUTPUT_BATCH: usize = 60 << 10;

/// Of a longer line, only enough is kept for the game to refuse it, even with its accents composed.
const LINE_BYTES: usize = MAX_LINE * 16;

pub struct Pipe {
    output: String,
    decoder: Decoder,
    /// Decoded input, used up to `position`.
    input: String,
    position: usize,
    after_return: bool,
    ended: bool,
    echo: bool,
    /// Whether a terminal shows what is typed, with its line break.
    typed: bool,
}

impl Pipe {
    pub fn new(echo: bool, typed: bool) -> Pipe {
        let (output, input, decoder) = (String::new(), String::new(), UTF_8.new_decoder());
        Pipe { output, decoder, input, position: 0, after_return: false, ended: false, echo, typed }
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(self.output.as_bytes());
        self.output.clear();
        written.and_then(|()| stdout.flush())
    }

    fn refill(&mut self) -> io::Result<()> {
        self.flush()?;
        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf()?;
        let count = bytes.len();
        self.ended = count == 0;
        self.input.clear();
        self.position = 0;
        self.input.reserve(self.decoder.max_utf8_buffer_length(count).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut self.input, self.ended);
        stdin.consume(count);
        Ok(())
    }

    /// Reads up to the next `\n`, `\r` or `\r\n`, or to the end of a last line that has none.
    fn read_line(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        loop {
            let rest = &self.input[self.position..];
            if rest.is_empty() {
                if self.ended {
                    return Ok(!line.is_empty());
                }
                self.refill()?;
                continue;
            }
            if std::mem::take(&mut self.after_return) && rest.starts_with('\n') {
                self.position += 1;
                continue;
            }
            let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let part = &rest[..end.unwrap_or(rest.len())];
            if line.len() <= LINE_BYTES {
                line.push_str(part);
            }
            self.position += part.len();
            if let Some(end) = end {
                self.after_return = rest.as_bytes()[end] == b'\r';
                self.position += 1;
                return Ok(true);
            }
        }
    }
}

impl Screen for Pipe {
    fn show(&mut self, text: &str) -> Result {
        push_plain(&mut self.output, text);
        self.output.push('\n');
        if self.output.len() >= OUTPUT_BATCH {
            self.flush()?;
        }
        Ok(())
    }

    fn ask(&mut self, line: &mut String) -> Result<bool> {
        loop {
            self.output.push_str("\n>");
            let answered = self.read_line(line)?;
            text::compose(line);
            if self.echo {
                self.output.push_str(&markup::plain(line));
            }
            if answered != self.typed {
                self.output.push('\n');
            }
            let cause = match &line {
                line if line.contains('\0') => HOLDS_NUL,
                line if !line.is_ascii() && line.contains('\u{fffd}') => NOT_UTF8,
                _ => return Ok(answered),
            };
            self.warn(Problem::unusable(format!("a command was skipped. {cause} Send UTF-8.")))?;
        }
    }

    fn warn(&mut self, problem: Problem) -> Result {
        self.flush()?;
        Ok(io::stderr().write_all(problem.notice().as_bytes())?)
    }

    fn close(&mut self) -> Result {
        Ok(self.flush()?)
    }

    fn notices(&mut self) -> Result<Notices> {
        Ok(Box::new(|notice| drop(anstream::stderr().write_all(notice.as_bytes()))))
    }
}
