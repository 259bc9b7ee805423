//! Builds the `gathers` lists: what is declared inside each class, followed by its kinds'.

use advc_vm::image::Value;

use crate::model::{ClassId, Gathered, MemberId, MemberKind, Model, Rank};

impl Model<'_> {
    /// The lists of `owner` that take in entities of a class.
    pub(super) fn gatherers(
        &self,
        owner: ClassId,
        class: ClassId,
    ) -> impl Iterator<Item = MemberId> {
        self.lists_for(class).filter(move |member| self.derives(owner, self.members[*member].class))
    }

    /// A kind of thing that entities of a class can be declared in.
    pub(super) fn kind_that_gathers(&self, class: ClassId) -> Option<ClassId> {
        self.lists_for(class)
            .map(|member| self.members[member].class)
            .find(|kind| self.derives(*kind, self.core.thing))
    }

    fn lists_for(&self, class: ClassId) -> impl Iterator<Item = MemberId> {
        self.rules.gatherers.iter().copied().filter(move |member| {
            matches!(self.members[*member].kind, MemberKind::Gathered(kind) if self.derives(class, kind))
        })
    }

    /// Lists an entity with its owner, and returns whether the owner has a list for it.
    pub(super) fn gather(
        &mut self,
        owner: ClassId,
        class: ClassId,
        rank: Rank,
        entity: Value,
    ) -> bool {
        // Nested objects, such as the choices of a menu, stay in the order they were written in.
        let rank = if self.classes[class].is_kind() {
            rank
        } else {
            self.classes[class].origin.name.span.start.into()
        };
        let mut gathered = std::mem::take(&mut self.rules.gathered);
        let before = gathered.len();
        gathered.extend(self.gatherers(owner, class).map(|member| Gathered {
            member,
            owner,
            rank,
            entity,
        }));
        self.rules.gathered = gathered;
        self.rules.gathered.len() > before
    }

    pub(super) fn finish_gathers(&mut self) {
        for member in self.rules.gatherers.clone() {
            let empty = self.constant(self.members[member].ty, &[]);
            self.derive(member, self.members[member].class, empty);
        }
        let mut gathered = std::mem::take(&mut self.rules.gathered);
        gathered
            .sort_by_key(|entry| (entry.member, self.classes[entry.owner].order.start, entry.rank));
        let mut list = Vec::new();
        for own in gathered.chunk_by(|a, b| (a.member, a.owner) == (b.member, b.owner)) {
            let Gathered { member, owner, .. } = own[0];
            list.clear();
            list.extend(own.iter().map(|entry| entry.entity));
            list.extend(
                self.initial(member, owner)
                    .map_or(&[][..], |inherited| self.elements_of(inherited)),
            );
            let list = self.constant(self.members[member].ty, &list);
            self.derive(member, owner, list);
        }

        let handlers = std::mem::take(&mut self.rules.everywhere_handlers);
        self.index_by_verb(handlers, self.core_member(self.core.verb, "everywhere"));
        let commands = std::mem::take(&mut self.rules.everywhere_commands);
        self.index_by_verb(commands, self.core_member(self.core.pattern, "commands"));
    }

    /// Lists the story-wide rules with their verbs, so that a turn looks at no other verb's.
    fn index_by_verb(&mut self, mut rules: Vec<(Value, Rank, Value)>, member: MemberId) {
        rules.sort();
        for own in rules.chunk_by(|a, b| a.0 == b.0) {
            let list: Vec<Value> = own.iter().map(|(_, _, rule)| *rule).collect();
            let list = self.constant(self.members[member].ty, &list);
            self.give_entity(member, own[0].0, list);
        }
    }
}
