//! A file to its tree: tokens, then brackets, then line breaks, then the grammar.

use std::collections::HashSet;
use std::iter;

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::ast::File;
use crate::lexer::Lexer;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{Diagnostic, SourceFile, brackets, codes, grammar, layout};

/// From this size on, a file is worth sharing among threads.
const SHARED_BYTES: usize = 64 << 10;

/// Parses a file. The tree has all that could be read, and the mistakes are in the order written.
pub fn parse(source: &SourceFile) -> (File<'_>, Vec<Diagnostic>) {
    let mut file = File { module: None, declarations: Vec::new() };
    if source.text.len() > MAX_SOURCE_BYTES {
        let message = format!("A file can hold at most {} MiB.", MAX_SOURCE_BYTES >> 20);
        let mistake = codes::FILE_TOO_LARGE.at(source.span(0..0), message);
        return (file, vec![mistake.help("Split it into several files in one folder.")]);
    }
    let mut lexer = Lexer::new(source);
    let batches = iter::from_fn(|| lexer.next_batch()).enumerate();
    let read = |(index, mut tokens)| {
        let mut unpaired = Vec::new();
        brackets::mend(&mut tokens, &mut unpaired);
        let docs = layout::strip(&mut tokens);
        (index, unpaired, grammar::read(&tokens, &docs, index == 0))
    };
    let mut parts: Vec<_> = if source.text.len() < SHARED_BYTES {
        batches.map(read).collect()
    } else {
        batches.par_bridge().map(read).collect()
    };
    parts.sort_by_key(|(index, ..)| *index);

    let mut mistakes = [lexer.diagnostics, Vec::new(), Vec::new()];
    file.declarations
        .reserve_exact(parts.iter().map(|(.., (part, _))| part.declarations.len()).sum());
    for (_, unpaired, (part, ungrammatical)) in parts {
        file.module = file.module.or(part.module);
        file.declarations.extend(part.declarations);
        mistakes[1].extend(unpaired);
        mistakes[2].extend(ungrammatical);
    }
    (file, root_causes(source, mistakes))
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
