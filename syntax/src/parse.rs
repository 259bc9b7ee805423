//! A file to its tree: tokens, then brackets, then line breaks, then the grammar.

use std::collections::HashSet;

use crate::ast::File;
use crate::lexer::Lexer;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{Diagnostic, SourceFile, brackets, codes, grammar, layout};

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
    while lexer.next_batch() {
        brackets::mend(&mut lexer.tokens, &mut unpaired);
        let docs = layout::strip(&mut lexer.tokens);
        ungrammatical.extend(grammar::read(&lexer.tokens, &docs, &mut file));
    }
    (file, root_causes(source, [lexer.diagnostics, unpaired, ungrammatical]))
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
