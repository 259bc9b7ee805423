//! Concrete nouns in a room's description that nothing there answers to. The words come from the library.

use advc_syntax::Span;
use advc_syntax::ast::{DeclarationKind, Expr, ExprKind, Part};
use rustc_hash::FxHashSet;

use super::{Linter, lowercase};
use crate::model::{ClassId, plain_text};
use crate::{codes, walk};

type Words<'a> = FxHashSet<&'a str>;

struct Lexicon<'a> {
    nouns: Words<'a>,
    articles: Words<'a>,
    /// Words that start a phrase whose noun is plural.
    counts: Words<'a>,
    /// Words that end a noun phrase.
    boundaries: Words<'a>,
    verbs: Words<'a>,
    copulas: Words<'a>,
    pronouns: Words<'a>,
    /// A word and a noun, joined by a hyphen, that together are no such thing.
    idioms: Words<'a>,
    /// Words after which a sentence speaks of things that may not be there.
    hedges: Words<'a>,
    /// Words that make a whole sentence about an exit or another place.
    elsewhere: Words<'a>,
    plural_endings: Vec<&'a str>,
}

impl<'a> Lexicon<'a> {
    fn stems<'w>(&self, word: &'w str) -> impl Iterator<Item = &'w str> {
        let singulars = self.plural_endings.iter().filter_map(|ending| word.strip_suffix(ending));
        std::iter::once(word).chain(singulars)
    }

    /// The noun that a word is, or is the plural of.
    fn noun(&self, word: &str) -> Option<&'a str> {
        self.stems(word).find_map(|stem| self.nouns.get(stem).copied())
    }

    fn is_verb(&self, word: &str) -> bool {
        self.stems(word).any(|stem| self.verbs.contains(stem))
    }

    /// The last word of each noun phrase that says that something is there, with the noun that it is.
    fn nouns_in<'t>(&self, sentence: &'t str, opens_description: bool) -> Vec<(&'t str, &'a str)> {
        let bare = |piece: &'t str| piece.trim_matches(|letter: char| !letter.is_alphanumeric());
        if !sentence.split_whitespace().any(|piece| self.noun(bare(piece)).is_some()) {
            return Vec::new();
        }
        let pieces: Vec<_> = sentence.split_whitespace().collect();
        let words: Vec<_> = pieces.iter().copied().map(bare).collect();
        let lower: Vec<_> = words.iter().map(|word| lowercase(word)).collect();
        let is = |list: &Words, at: usize| lower.get(at).is_some_and(|it| list.contains(&**it));
        let find = |list: &Words| (0..words.len()).find(|at| is(list, *at));
        if find(&self.elsewhere).is_some() {
            return Vec::new();
        }
        let plain = find(&self.hedges).unwrap_or(words.len());
        let ends_phrase = [
            &self.articles,
            &self.counts,
            &self.boundaries,
            &self.verbs,
            &self.copulas,
            &self.pronouns,
        ];
        let has_verb = find(&self.copulas).is_some() || lower.iter().any(|word| self.is_verb(word));
        let mut found = Vec::new();
        for start in (0..plain).filter(|at| is(&self.articles, *at) || is(&self.counts, *at)) {
            let mut end = start + 1;
            while end < plain && !words[end].is_empty() && !ends_phrase.iter().any(|it| is(it, end))
            {
                end += 1;
                if !pieces[end - 1].ends_with(words[end - 1]) && self.noun(words[end - 1]).is_some()
                {
                    break;
                }
            }
            let Some((head, noun)) = self.head(&words[start + 1..end]) else { continue };
            let head = start + 1 + head;
            // "Two minutes' notice" counts something else.
            let is_miscounted = is(&self.counts, start) && words[head] == noun;
            let is_idiom = self.idioms.contains(format!("{}-{noun}", lower[head - 1]).as_str());
            // "The roof is a boat" and an opening "A white drum, smelling of polish" rename what is there.
            let is_predicate = start > 1
                && is(&self.copulas, start - 1)
                && (is(&self.articles, 0) || is(&self.pronouns, 0));
            let is_the_room = opens_description
                && start == 0
                && !has_verb
                && end < words.len()
                && !is(&self.articles, end)
                && !is(&self.articles, end + 1);
            if !(is_miscounted || is_idiom || is_predicate || is_the_room) {
                found.push((words[head], noun));
            }
        }
        found
    }

    /// The noun that the words after an article are about, and where: "old iron gate hangs" is about a gate.
    fn head(&self, phrase: &[&str]) -> Option<(usize, &'a str)> {
        let first = phrase.iter().take(4).position(|word| self.noun(word).is_some())?;
        // A plural after a noun is as likely a verb: "a lamp lights", "the path forks".
        let compound =
            phrase[first + 1..].iter().take_while(|word| self.nouns.contains(**word)).count();
        let (head, rest) = phrase[first + compound..].split_first()?;
        let is_inflected =
            |word: &str| self.plural_endings.iter().any(|ending| word.ends_with(ending));
        let is_modifier = self.nouns.contains(head)
            && match rest {
                [] => false,
                [next] => !is_inflected(next) || self.noun(next).is_some(),
                [next, ..] => !(is_inflected(next) && self.is_verb(next)),
            };
        (!is_modifier).then_some((first + compound, self.noun(head)?))
    }
}

impl<'a> Linter<'_, 'a> {
    /// The words of one of the library's constant strings.
    pub(super) fn word_list(&self, name: &'a str) -> Words<'a> {
        let text = self.model.library_constant(name).and_then(plain_text);
        text.unwrap_or_default().split_ascii_whitespace().collect()
    }

    pub(super) fn nouns(&mut self) {
        let lexicon = Lexicon {
            nouns: self.word_list("concreteNouns"),
            articles: self.word_list("proseArticles"),
            boundaries: self.word_list("proseBoundaries"),
            counts: self.word_list("proseCounts"),
            verbs: self.word_list("proseVerbs"),
            copulas: self.word_list("proseCopulas"),
            pronouns: self.word_list("prosePronouns"),
            idioms: self.word_list("proseIdioms"),
            hedges: self.word_list("proseHedges"),
            elsewhere: self.word_list("proseElsewhere"),
            plural_endings: self.word_list("prosePlurals").into_iter().collect(),
        };
        let mut mentions = Vec::new();
        for room in self.objects(self.model.core.room) {
            let Some(Expr { kind: ExprKind::Text(description), .. }) = self.description(room)
            else {
                continue;
            };
            let mut is_opening = true;
            walk::any_part(description, &mut |part| {
                if let Part::Prose(_, span) = part {
                    let source = self.model.sources.text(*span);
                    // What stands in quotation marks is speech or an inscription.
                    let sentences = source
                        .split("\\\"")
                        .step_by(2)
                        .flat_map(|prose| prose.split(['.', '!', '?', ';']));
                    for (word, noun) in sentences.flat_map(|sentence| {
                        lexicon.nouns_in(sentence, std::mem::take(&mut is_opening))
                    }) {
                        let start =
                            span.start + (word.as_ptr() as usize - source.as_ptr() as usize) as u32;
                        mentions.push((room, noun, Span { start, end: start + word.len() as u32 }));
                    }
                }
                false
            });
        }
        if mentions.is_empty() {
            return;
        }
        let mut answered = self.answered_nouns(&lexicon);
        for (room, noun, span) in mentions {
            let near =
                self.model.exits_of(room).iter().flat_map(|exit| [exit.to, exit.door]).flatten();
            if near
                .chain([room])
                .map(Some)
                .chain([None])
                .any(|place| answered.contains(&(place, noun)))
            {
                continue;
            }
            answered.insert((Some(room), noun));
            let word = self.model.sources.text(span);
            let missing = codes::MISSING_SCENERY.at(
                span,
                format!(
                    "Nothing in `{}` answers to \"{word}\", and players will try it.",
                    self.id(room)
                ),
            );
            self.warn(missing.help(format!(
                "Add `scenery \"{word}\" \"…\"` to the room, or the word to a thing's `words`."
            )));
        }
    }

    fn description(&self, room: ClassId) -> Option<&'a Expr<'a>> {
        let class = &self.model.classes[room];
        let mut set = class.blocks.iter().flat_map(|block| block.members).filter_map(|line| {
            match &line.kind {
                DeclarationKind::Setting(name, values) if name.text == "description" => {
                    values.first()
                }
                _ => None,
            }
        });
        match &class.origin.declaration.kind {
            DeclarationKind::Object(object) => set.next_back().or(object.description.as_ref()),
            _ => None,
        }
    }

    /// The nouns that are answered to in each room, or by each door. `None` is for things that could be anywhere.
    fn answered_nouns(&self, lexicon: &Lexicon<'a>) -> FxHashSet<(Option<ClassId>, &'a str)> {
        let (model, outermost) = (self.model, self.outermost());
        let mut answered = FxHashSet::default();
        for thing in self.objects(model.core.thing) {
            let root = outermost[thing.0 as usize];
            let stays =
                [model.core.room, model.core.door].iter().any(|kind| model.derives(root, *kind))
                    && (thing == root
                        || !(model.rules.loose.contains(&thing)
                            || model.derives(thing, model.core.actor)));
            let written = match &model.classes[thing].origin.declaration.kind {
                DeclarationKind::Object(object) => {
                    object.name.as_ref().map(|name| model.sources.text(name.span))
                }
                _ => None,
            };
            let words = self
                .vocabulary(thing)
                .chain(written)
                .flat_map(|text| text.split(|letter: char| !letter.is_alphabetic()));
            answered.extend(
                words
                    .filter_map(|word| lexicon.noun(&lowercase(word)))
                    .map(|noun| (stays.then_some(root), noun)),
            );
        }
        answered
    }
}
