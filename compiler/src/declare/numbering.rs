//! Numbers the entities, so that every kind is one range.

use advc_syntax::Span;
use advc_vm::image::{self, NONE};
use rayon::slice::ParallelSliceMut;

use super::collect::Collected;
use crate::model::{ClassId, Model, Scope, Sort};
use crate::{codes, limits};

/// Objects come before kinds, and each in order of name, so that the order of the source is no matter.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    parent: Option<ClassId>,
    follows_things: bool,
    is_kind: bool,
    /// The name's first bytes, which settle most comparisons without a look at the source.
    start: u64,
    name: &'a str,
    /// For an object with no id: its name, with its owner's.
    whole_name: Option<Box<str>>,
    scope: Scope,
    class: ClassId,
}

impl<'a> Model<'a> {
    pub(super) fn number_entities(&mut self, collected: &Collected<'a>) -> bool {
        let (core, counts) = (self.core, &collected.counts);
        let reserved = [
            (core.exit, counts.exits),
            (core.barrier, counts.barriers),
            (core.handler, counts.handlers),
            (core.command, counts.commands),
            (core.pattern, counts.patterns.len()),
            (core.subscription, counts.subscriptions),
            (core.timer, counts.timers),
        ];
        let last = self.classes.last().map_or(Span::default(), |class| class.origin.name.span);
        let kinds = self.classes.iter().filter(|class| class.is_kind()).count();
        if kinds > limits::KINDS {
            self.report_too_many(last, "kinds", limits::KINDS);
            return false;
        }
        if self.classes.len() - kinds + reserved.iter().map(|(_, count)| count).sum::<usize>()
            > limits::ENTITIES
        {
            self.report_too_many(last, "things, verbs and rules", limits::ENTITIES);
            return false;
        }

        let mut sorted: Vec<_> = ClassId::all(&self.classes).map(|id| self.rank(id)).collect();
        sorted.par_sort_unstable();
        for [first, second] in sorted.array_windows() {
            if first.whole_name.is_some() && first.whole_name == second.whole_name {
                self.report_namesakes(first.class, second.class);
            }
        }
        let sorted: Vec<_> = sorted.into_iter().map(|rank| (rank.parent, rank.class)).collect();
        self.number_children(None, &sorted, &reserved)
    }

    fn rank(&self, id: ClassId) -> Rank<'a> {
        let class = &self.classes[id];
        let name = class.origin.name.text;
        let mut start = [0; 8];
        start.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        Rank {
            parent: class.parent,
            follows_things: id != self.core.thing,
            is_kind: class.is_kind(),
            start: u64::from_be_bytes(start),
            name,
            whole_name: (class.sort == Sort::Anonymous).then(|| self.class_name(id).into()),
            scope: class.origin.scope,
            class: id,
        }
    }

    fn report_namesakes(&mut self, first: ClassId, second: ClassId) {
        if !self.classes[second].broken {
            let message = "Another of these in the same place has the same name, so a save could not tell them apart.";
            let twice = codes::DECLARED_TWICE.at(self.classes[second].origin.name.span, message);
            let twice = twice.related(self.classes[first].origin.name.span, "The other is here.");
            self.report(twice.help("Give one of them an id, between its keyword and its name."));
        }
    }

    fn number_children(
        &mut self,
        parent: Option<ClassId>,
        sorted: &[(Option<ClassId>, ClassId)],
        reserved: &[(ClassId, usize)],
    ) -> bool {
        let start = sorted.partition_point(|(of, _)| *of < parent);
        let depth = parent.map_or(0, |parent| self.classes[parent].depth + 1);
        for (_, id) in sorted[start..].iter().copied().take_while(|(of, _)| *of == parent) {
            let (first, position) =
                (self.image.entities.len() as u32, self.class_order.len() as u32);
            self.class_order.push(id);
            self.classes[id].depth = depth;
            self.classes[id].broken |= parent.is_some_and(|parent| self.classes[parent].broken);
            let name = self.stable_class_name(id);
            let name = self.image.strings.push(&name);
            if self.classes[id].is_kind() {
                if depth > limits::KIND_DEPTH {
                    let span = self.classes[id].origin.name.span;
                    self.report_too_many(
                        span,
                        "kinds between a kind and `Thing`",
                        limits::KIND_DEPTH as usize,
                    );
                    return false;
                }
                let index = self.image.kinds.len();
                self.classes[id].sort = Sort::Kind(index as u16);
                self.image.kinds.push(image::Kind { name, first, count: 0 });
                if !self.number_children(Some(id), sorted, reserved) {
                    return false;
                }
                if let Some((_, count)) = reserved.iter().find(|(kind, _)| *kind == id) {
                    let next = self.image.entities.len();
                    self.rules.next.insert(id, next as u32);
                    self.image.entities.resize(next + count, image::Entity { name, owner: NONE });
                }
                self.image.kinds[index].count = self.image.entities.len() as u32 - first;
            } else {
                self.image.entities.push(image::Entity { name, owner: NONE });
            }
            let class = &mut self.classes[id];
            (class.first, class.count) = (first, self.image.entities.len() as u32 - first);
            class.order = position..self.class_order.len() as u32;
        }
        true
    }
}
