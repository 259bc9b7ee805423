//! Mends a mistyped word, to one that the player could know.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Parse;
use super::dictionary::job;
use super::forgive::Progress;
use super::grammar::Part;
use super::problem::{Halt, Problem, Trouble};
use super::spelling::{MENDABLE, could_slip, is_compound_of, words_in};
use super::token::{Span, tokenize};
use super::word::{Word, folded};

/// How many words near a mistyped one are tried.
const MAX_GUESSES: usize = 6;

impl Parse<'_> {
    pub(super) fn mend_spelling(&mut self, problem: &mut Problem) -> Result<bool, Halt> {
        let suspects = match problem.trouble {
            Trouble::UnknownVerb
            | Trouble::UnknownWord
            | Trouble::NotADirection
            | Trouble::Garbled => problem.span,
            Trouble::ExtraWords | Trouble::NotANumber => Span::new(0, self.tokens.len()),
            _ => return Ok(false),
        };
        let Some(at) = self.first_misspelling(suspects, problem.speech)? else { return Ok(false) };
        let mut ranked = Vec::new();
        for (slip, word) in self.guesses(at, problem.looks_far)? {
            ranked.push(((self.try_rewrite(Span::at(at), &word, problem)?, Reverse(slip)), word));
        }
        let best = ranked
            .iter()
            .map(|(merit, _)| *merit)
            .max()
            .filter(|(progress, _)| *progress > Progress::None);
        let words: Vec<String> = ranked
            .into_iter()
            .filter(|(merit, _)| Some(*merit) == best)
            .map(|(_, word)| word)
            .collect();
        if let [word] = &words[..] {
            return self.rewrite(self.bytes(Span::at(at)), word).map(|()| true);
        }
        if problem.trouble != Trouble::Garbled {
            problem.hints = words;
        }
        Ok(false)
    }

    fn first_misspelling(&mut self, span: Span, speech: Span) -> Result<Option<usize>, Halt> {
        for at in span.range().filter(|at| !speech.range().contains(at)) {
            let (token, text) = (self.tokens[at], self.spelling(Span::at(at)));
            let is_wordlike = MENDABLE.contains(&text.chars().count())
                && !text.contains(|c: char| c.is_numeric());
            let is_verb =
                self.dictionary.get(token.word).is_some_and(|entry| !entry.lines.is_empty());
            let is_real = is_verb
                || token.jobs & !job::PHRASE != 0
                || self.leniency().real_words.contains(&token.word);
            if is_wordlike && !is_real && !self.is_known_noun(at)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// The likeliest words that the player could know and may have meant.
    fn guesses(&mut self, at: usize, looks_far: bool) -> Result<Vec<(u8, String)>, Halt> {
        let leniency = self.leniency();
        let typed = folded(self.spelling(Span::at(at))).into_owned();
        let (mut guesses, mut tried) = (Vec::new(), FxHashSet::default());
        let mut consider = |word: &str| {
            // Most words are too long or too short to be worth folding.
            if (word.len().abs_diff(typed.len()) <= 2 || !word.is_ascii() || !typed.is_ascii())
                && let meant = folded(word)
                && could_slip(&typed, &meant)
                && tried.insert(Word::of(word))
                && let Some(slip) = leniency.keyboard.slip(&typed, &meant)
            {
                guesses.push((slip, word.to_lowercase()));
            }
        };
        leniency.verbs.near(&typed).for_each(&mut consider);
        let mut compounds = Vec::new();
        self.offered_words(true, |word| {
            consider(word);
            compounds.extend(is_compound_of(word, &typed).then(|| (0, word.to_lowercase())));
        })?;
        if looks_far {
            self.names.speller(self.world)?.near(&typed).for_each(&mut consider);
        }
        guesses.append(&mut compounds);
        guesses.sort();
        guesses.dedup();
        guesses.truncate(MAX_GUESSES);
        Ok(guesses)
    }

    /// Passes on the words of the things near, and of the commands that HELP would list.
    /// A thing's synonyms may give away a secret, so they are left out unless the player has nearly typed one.
    pub(super) fn offered_words(
        &mut self,
        with_synonyms: bool,
        mut visit: impl FnMut(&str),
    ) -> Result<(), Halt> {
        self.need_scope()?;
        self.spend(20 * self.scope.len())?;
        for &(thing, _) in &self.work.scope {
            self.world
                .names_of(thing)?
                .take(if with_synonyms { usize::MAX } else { 1 })
                .flat_map(words_in)
                .for_each(&mut visit);
        }
        if self.grammar.pattern_lines.is_empty() {
            return Ok(());
        }
        let patterns = self.world.machine.call(self.world.ask.offered_patterns, &[])?;
        let machine = &self.world.machine;
        let lines = machine
            .items(patterns)
            .iter()
            .filter_map(|verb| self.grammar.pattern_lines.get(verb))
            .flatten();
        for part in lines.flat_map(|&line| self.grammar.parts(line)) {
            if let Part::Words(words) = part {
                words_in(machine.program().string(words.spelling)).for_each(&mut visit);
            }
        }
        Ok(())
    }

    /// Makes one repair to an answer, which is the last of the text.
    pub(super) fn mend_answer(&mut self, answer: Span) -> Result<bool, Halt> {
        let (bytes, word) = if let Some(filler) = self.filler(answer, Span::default())? {
            (self.bytes(filler), String::new())
        } else if let Some(at) = self.first_misspelling(answer, Span::default())?
            && let Some((_, word)) = self.guesses(at, false)?.into_iter().find(|(_, word)| {
                self.choices
                    .iter()
                    .any(|&(_, place)| self.names.get(place).find(Word::of(word)).is_some())
            })
        {
            (self.bytes(Span::at(at)), word)
        } else {
            return Ok(false);
        };
        let start = self.tokens[answer.start].start as usize;
        self.spend(self.text.len())?;
        self.text.replace_range(bytes, &word);
        self.tokens.truncate(answer.start);
        tokenize(self.dictionary, &self.work.text, start, true, &mut self.work.tokens);
        Ok(true)
    }
}
