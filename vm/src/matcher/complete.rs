//! Finishes a half-typed word, with nothing that the player could not know.

use super::Parse;
use super::dictionary::job;
use super::grammar::Part;
use super::token::tokenize;
use super::word::folded;
use crate::image::Origin;

impl Parse<'_> {
    /// The directions, the names of things near and, where a command can start, verbs that start like the last word.
    pub(super) fn completions(&mut self, line: &str) -> Vec<String> {
        let (before, prefix) = line.split_at(line.trim_end_matches(char::is_alphanumeric).len());
        if before.ends_with('@') {
            return Vec::new();
        }
        let prefix = folded(prefix);
        let (mut words, mut tokens) = (Vec::new(), Vec::new());
        let mut offer = |word: &str| {
            if word.starts_with(char::is_alphanumeric) && folded(word).starts_with(&*prefix) {
                words.push(word.to_lowercase());
            }
        };
        let grammar = self.grammar;
        tokenize(self.dictionary, before, 0, true, &mut tokens);
        if tokens.last().is_none_or(|token| token.is(job::STOP | job::THEN | job::AND)) {
            for line in
                (0..grammar.bare_noun).filter(|&line| grammar.line(line).origin != Origin::Command)
            {
                if let Some(Part::Words(first)) = grammar.parts(line).first() {
                    self.world
                        .machine
                        .program()
                        .string(first.spelling)
                        .split('/')
                        .for_each(&mut offer);
                }
            }
        }
        grammar.directions.iter().for_each(|name| offer(name));
        // If the story faults here, the player will hear of it from the next command.
        let _ = self.offered_words(false, &mut offer);
        words.sort();
        words.dedup();
        words
    }
}
