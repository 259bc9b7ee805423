//! Rewrites a command that cannot be read as it stands: filler, stray marks, other words for the same
//! thing, and typing mistakes.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parse;
use super::dictionary::{job, text_list, text_map};
use super::grammar::{Grammar, Part};
use super::problem::{Halt, Problem, Trouble, Wanted};
use super::spelling::{Keyboard, MENDABLE, Speller, words_in};
use super::token::{HYPHENS, Span, tokenize, unquoted};
use super::word::{Word, folded};
use crate::image::Origin;
use crate::{LoadError, Machine, Shape};

/// How many words near a mistyped one are tried.
const MAX_GUESSES: usize = 6;

/// What forgiving needs of the library. It is gathered at the first mistake, to keep start-up short.
pub struct Leniency {
    verbs: Speller,
    keyboard: Keyboard,
    real_words: FxHashSet<Word>,
    equivalents: FxHashMap<Word, String>,
    adverb_endings: Vec<String>,
}

impl Leniency {
    /// Checks that `gather` will find what it needs.
    pub fn check(machine: &Machine) -> Result<(), LoadError> {
        ["keyboardRows", "realWords", "adverbEndings"]
            .iter()
            .try_for_each(|name| text_list(machine, name).map(drop))?;
        text_map(machine, "equivalentWords", &Shape::Text).map(drop)
    }

    fn gather(machine: &Machine, grammar: &Grammar) -> Leniency {
        let list = |name| text_list(machine, name).into_iter().flatten();
        let mut verbs = Speller::default();
        let lines =
            (0..grammar.bare_noun).filter(|&line| grammar.line(line).origin != Origin::Command);
        for part in lines.flat_map(|line| grammar.parts(line)) {
            if let Part::Words(words) = part {
                verbs.learn(machine.program().string(words.spelling));
            }
        }
        grammar.directions.iter().for_each(|name| verbs.learn(name));
        let small_words = ["articleWords", "allWords", "andWords", "exceptWords", "thenWords"];
        small_words.into_iter().flat_map(list).for_each(|word| verbs.learn(word));
        let equivalents = text_map(machine, "equivalentWords", &Shape::Text).into_iter().flatten();
        Leniency {
            verbs,
            keyboard: Keyboard::new(list("keyboardRows")),
            real_words: list("realWords").flat_map(words_in).map(Word::of).collect(),
            equivalents: equivalents
                .map(|(word, other)| (Word::of(word), machine.text(other).to_owned()))
                .collect(),
            adverb_endings: list("adverbEndings").map(folded).collect(),
        }
    }
}

/// How well a rewritten command reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    None,
    /// Its trouble comes later.
    Further,
    Unfinished,
    /// It reads once a preposition is supplied, or as a bare noun.
    Loosely,
    Understood,
}

impl<'a> Parse<'a> {
    fn leniency(&self) -> &'a Leniency {
        self.leniency.get_or_init(|| Leniency::gather(&self.world.machine, self.grammar))
    }

    /// Makes one repair to the command, if any helps.
    pub(super) fn repair(&mut self, problem: &mut Problem) -> Result<bool, Halt> {
        if let Some(filler) = self.filler(Span::new(0, self.tokens.len()))? {
            return self.rewrite(self.bytes(filler), "").map(|()| true);
        }
        for at in 0..self.tokens.len() {
            if let Some((span, text, needed)) = self.small_repair(at, problem)?
                && self.try_rewrite(span, &text, problem)? >= needed
            {
                return self.rewrite(self.bytes(span), &text).map(|()| true);
            }
        }
        self.mend_spelling(problem)
    }

    /// The first words that add nothing, with any commas round them.
    fn filler(&mut self, span: Span) -> Result<Option<Span>, Halt> {
        for at in span.range() {
            let length = self.dictionary.leading(&self.tokens[at..], job::FILLER);
            let is_stray_comma =
                self.tokens[at].is(job::COMMA) && (at == span.start || at + 1 == span.end);
            let in_name = length == 1 && at > span.start && self.names_something_near(at)?;
            if (length > 0 && !in_name || is_stray_comma) && length < span.len() {
                let end = at + length.max(1);
                let is_comma =
                    |at: usize| span.range().contains(&at) && self.tokens[at].is(job::COMMA);
                let (before, after) = (is_comma(at.wrapping_sub(1)), is_comma(end));
                // Between two commands, one comma must stay.
                let is_aside =
                    before && (end == span.end || after && !self.starts_command(end + 1)?);
                let with_comma = after && (before || at == span.start);
                return Ok(Some(Span::new(
                    at - usize::from(is_aside),
                    end + usize::from(with_comma),
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn looks_like_filler(&self, at: usize) -> bool {
        let word = folded(self.spelling(Span::at(at)));
        let has_ending =
            |ending: &String| word.strip_suffix(ending.as_str()).is_some_and(|stem| stem.len() > 2);
        self.tokens[at].is(job::FILLER) || self.leniency().adverb_endings.iter().any(has_ending)
    }

    /// A change at one token that may help, and how much it must help to be kept.
    fn small_repair(
        &mut self,
        at: usize,
        problem: &Problem,
    ) -> Result<Option<(Span, String, Progress)>, Halt> {
        let (token, here) = (self.tokens[at], Span::at(at));
        let is_blamed = problem.span.range().contains(&at);
        let spelling = self.spelling(here).to_owned();
        if token.is(job::QUOTED) {
            return Ok(is_blamed.then(|| (here, unquoted(&spelling).to_owned(), Progress::Further)));
        }
        if let Some(other) = self.leniency().equivalents.get(&token.word) {
            return Ok(Some((here, other.clone(), Progress::Further)));
        }
        if is_blamed && spelling.contains(HYPHENS) {
            return Ok(Some((here, spelling.replace(HYPHENS, " "), Progress::Further)));
        }
        if let Some(next) =
            self.tokens.get(at + 1).copied().filter(|next| !next.is(job::QUOTED | job::COMMA))
        {
            let joined = format!("{spelling}{}", self.spelling(Span::at(at + 1)));
            let word = Word::of(&joined);
            self.need_scope()?;
            self.spend(self.scope.len())?;
            if self.dictionary.jobs(word) & job::SYNTAX != 0
                || self.scope.iter().any(|&(_, place)| self.names.get(place).find(word).is_some())
            {
                return Ok(Some((Span::new(at, at + 2), joined, Progress::Unfinished)));
            }
            // The prose called it "a rusty old key", so the player may too.
            let describes =
                |words: &[Word]| words[0] == token.word && words[1..].contains(&next.word);
            if is_blamed
                && at > 0
                && !token.is(job::LINK)
                && self.prose()?.windows(2).any(describes)
            {
                return Ok(Some((here, String::new(), Progress::Further)));
            }
        }
        let is_adverb =
            self.tokens.len() > 1 && self.looks_like_filler(at) && !self.is_known_noun(at)?;
        Ok(is_adverb.then(|| {
            (here, String::new(), if at == 0 { Progress::Further } else { Progress::Loosely })
        }))
    }

    fn mend_spelling(&mut self, problem: &mut Problem) -> Result<bool, Halt> {
        let suspects = match problem.trouble {
            Trouble::UnknownVerb
            | Trouble::UnknownWord
            | Trouble::NotADirection
            | Trouble::Garbled => problem.span,
            Trouble::ExtraWords | Trouble::NotANumber => Span::new(0, self.tokens.len()),
            _ => return Ok(false),
        };
        let Some(at) = self.first_misspelling(suspects)? else { return Ok(false) };
        let looks_far = problem.attempt.is_some_and(|attempt| self.looks_far(attempt.verb));
        let mut ranked = Vec::new();
        for (slip, word) in self.guesses(at, looks_far)? {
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

    fn first_misspelling(&mut self, span: Span) -> Result<Option<usize>, Halt> {
        for at in span.range() {
            let (token, text) = (self.tokens[at], self.spelling(Span::at(at)));
            let is_wordlike = MENDABLE.contains(&text.chars().count())
                && !text.contains(|c: char| c.is_numeric());
            let is_real =
                token.jobs & !job::PHRASE != 0 || self.leniency().real_words.contains(&token.word);
            if is_wordlike && !is_real && !self.is_known_noun(at)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// The likeliest words that the player could know and may have meant.
    fn guesses(&mut self, at: usize, looks_far: bool) -> Result<Vec<(u8, String)>, Halt> {
        let leniency = self.leniency();
        let typed = folded(self.spelling(Span::at(at)));
        let (mut guesses, mut tried) = (Vec::new(), FxHashSet::default());
        let mut consider = |word: &str| {
            // Folding never halves or doubles a word, so most can be passed over unread.
            if (word.len().abs_diff(typed.len()) <= 2 || !word.is_ascii() || !typed.is_ascii())
                && tried.insert(Word::of(word))
                && let Some(slip) = leniency.keyboard.slip(&typed, &folded(word))
            {
                guesses.push((slip, word.to_lowercase()));
            }
        };
        leniency.verbs.near(&typed).for_each(&mut consider);
        self.offered_words(&mut consider)?;
        if looks_far {
            self.names.speller(self.world)?.near(&typed).for_each(&mut consider);
        }
        guesses.sort();
        guesses.truncate(MAX_GUESSES);
        Ok(guesses)
    }

    /// Passes on the words of the things near, and of the commands that HELP would list.
    pub(super) fn offered_words(&mut self, mut visit: impl FnMut(&str)) -> Result<(), Halt> {
        self.need_scope()?;
        self.spend(20 * self.scope.len())?;
        for &(thing, _) in &self.work.scope {
            self.world.names_of(thing)?.flat_map(words_in).for_each(&mut visit);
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
        let (bytes, word) = if let Some(filler) = self.filler(answer)? {
            (self.bytes(filler), String::new())
        } else if let Some(at) = self.first_misspelling(answer)?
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

    fn rewrite(&mut self, bytes: Range<usize>, text: &str) -> Result<(), Halt> {
        self.text.replace_range(bytes, text);
        self.retokenize()
    }

    /// How well the command would read with these words changed.
    fn try_rewrite(&mut self, span: Span, text: &str, before: &Problem) -> Result<Progress, Halt> {
        let (original, tokens) = (self.text.clone(), self.tokens.clone());
        let unread = tokens.len()
            - before.span.end.min(span.end.max(before.span.start + 1)).min(tokens.len());
        self.rewrite(self.bytes(span), text)?;
        let outcome = self.read();
        let progress = match outcome {
            Ok(()) if self.plan.supplied.is_some() || self.is_bare_noun() => Progress::Loosely,
            Ok(()) => Progress::Understood,
            Err(Halt::Question(question)) if question.wanted == Wanted::Choice => {
                Progress::Understood
            }
            Err(Halt::Question(_)) => Progress::Unfinished,
            Err(Halt::Problem(problem)) if problem.trouble == Trouble::TooInvolved => {
                return Err(Halt::Problem(problem));
            }
            Err(Halt::Problem(problem)) => {
                let is_later = self.tokens.len().saturating_sub(problem.span.start) <= unread;
                let is_named =
                    problem.trouble >= Trouble::NotThere || self.joined_command()?.is_some();
                if is_later || is_named { Progress::Further } else { Progress::None }
            }
            Err(halt) => return Err(halt),
        };
        (self.text, self.tokens) = (original, tokens);
        Ok(progress)
    }
}
