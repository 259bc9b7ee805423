//! A file to its tree: tokens, then brackets, then line breaks, then the grammar.

use std::collections::HashSet;
use std::sync::mpsc;
use std::{iter, thread};

use crate::ast::File;
use crate::lexer::Lexer;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{Diagnostic, SourceFile, brackets, codes, grammar, layout};

/// From this size on, lexing is worth a thread of its own.
const PIPELINE_BYTES: usize = 256 << 10;

/// Parses a file. The tree has all that could be read, and the mistakes are in the order written.
pub fn parse(source: &SourceFile) -> (File<'_>, Vec<Diagnostic>) {
    let mut file = File { module: None, declarations: Vec::new() };
    if source.text.len() > MAX_SOURCE_BYTES {
        let message = format!("A file can hold at most {} MiB.", MAX_SOURCE_BYTES >> 20);
        let mistake = codes::FILE_TOO_LARGE.at(source.span(0..0), message);
        return (file, vec![mistake.help("Split it into several files in one folder.")]);
    }
    let mut lexer = Lexer::new(source);
    let (mut unpaired, mut ungrammatical) = (Vec::new(), Vec::new());
    let batches = iter::from_fn(|| {
        let mut tokens = lexer.next_batch()?;
        brackets::mend(&mut tokens, &mut unpaired);
        let docs = layout::strip(&mut tokens);
        Some((tokens, docs))
    });
    let read = |(tokens, docs): (Vec<_>, Vec<_>)| {
        ungrammatical.extend(grammar::read(&tokens, &docs, &mut file));
    };
    if source.text.len() < PIPELINE_BYTES {
        batches.for_each(read)
    } else {
        pipeline(batches, read)
    }
    (file, root_causes(source, [lexer.diagnostics, unpaired, ungrammatical]))
}

/// Makes each item on another thread, while this one uses those before it.
fn pipeline<T: Send>(mut items: impl Iterator<Item = T> + Send, consume: impl FnMut(T)) {
    let (sender, receiver) = mpsc::sync_channel(8);
    thread::scope(|scope| {
        scope.spawn(move || items.all(|item| sender.send(item).is_ok()));
        receiver.into_iter().for_each(consume);
    });
}

/// Leaves out what a stage found on a line that an earlier mistake had already garbled.
fn root_causes(source: &SourceFile, stages: [Vec<Diagnostic>; 3]) -> Vec<Diagnostic> {
    let (mut garbled, mut causes) = (HashSet::new(), Vec::new());
    for mistake in stages.into_iter().flatten() {
        let garbles = [
            codes::STRAY_CHARACTER,
            codes::UNCLOSED_TEXT,
            codes::WRONG_QUOTES,
            codes::UNCLOSED_BRACKET,
            codes::UNOPENED_BRACKET,
            codes::TOO_DEEP,
        ];
        let line = source.line(mistake.span.start);
        let is_cause = if garbles.contains(&mistake.code) {
            garbled.insert(line)
        } else {
            !garbled.contains(&line)
        };
        if is_cause {
            causes.push(mistake);
        }
    }
    causes.sort_by_key(|mistake| mistake.span);
    causes
}
