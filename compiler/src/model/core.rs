//! The names that the library must declare, because the language's own declarations turn into them.

use advc_syntax::Span;
use advc_syntax::ast::Name;
use advc_vm::image::Value;

use super::{ClassId, EnumId, FunctionId, GlobalId, MemberId, Model, RecordId, Scope, Symbol, Ty};
use crate::codes;
use crate::wording::upper_first;

macro_rules! core {
    ($($variant:ident $id:ident { $($field:ident $name:literal)* })*) => {
        #[derive(Clone, Copy, Default)]
        pub struct Core { $($(pub $field: $id,)*)* }

        impl Model<'_> {
            fn core_names(&self) -> Result<Core, String> {
                Ok(Core { $($($field: match self.names.get($name, Scope::LIBRARY) {
                    Some(Symbol::$variant(id)) => id,
                    _ => return Err($name.to_owned()),
                },)*)* })
            }
        }
    };
}

core! {
    Class ClassId {
        thing "Thing" place "Place" room "Room" door "Door" actor "Actor" direction "Direction"
        verb "Verb" pattern "Pattern" handler "Handler" command "Command" exit "Exit" barrier "Barrier"
        subscription "Subscription" timer "Timer" story "story" everywhere "everywhere"
    }
    Enum EnumId {
        outcome "Outcome" relation "Relation" effect "Effect" phase "Phase" role "Role" tier "Tier"
    }
    Record RecordId { action "Action" slot "Slot" countdown "Countdown" award "Award" }
    Global GlobalId {
        current_action "action" current_actor "actor" unseen "unseen" hushed "hushed" awards "awards"
        points_on_offer "pointsOnOffer" periodic "periodic"
    }
    Function FunctionId {
        perform "perform" redirect "redirect" spend "spend" grant "grant" agree "agree"
        apply_effect "applyEffect" report_handled "reportHandled" report_plainly "reportPlainly"
    }
}

/// The members, fields and cases that the compiler names.
const PARTS: &[(&str, &str)] = &[
    ("Thing", "name relation resetDelay resetJitter enterable"),
    ("Door", "sides"),
    ("Direction", "opposite"),
    ("story", "name author release ifid verbs"),
    (
        "Verb",
        "name help takes meta typeable targetSlot itemSlot toolSlot needsValues effect partner",
    ),
    (
        "Verb",
        "everywhere phrase ownWork fallbackActs fits applies check works work fallback flagOf setFlag",
    ),
    ("Pattern", "commands"),
    ("Handler", "source verb phase role tier plain onlySpeaks anyActor applies check run"),
    ("Command", "source patterns phrase help priority takes available matches run"),
    ("Exit", "source way to door exists block"),
    ("Barrier", "source way active stops block"),
    ("Subscription", "source verb serves bare once learned admits"),
    ("Timer", "source every jitter fire"),
    ("Outcome", "done refused failed unhandled"),
    ("Relation", "inside on part carried worn under behind"),
    ("Effect", "sets clears connects disconnects"),
    ("Phase", "before try on report after failed"),
    ("Role", "target item tool actor enclosure place"),
    ("Tier", "about named anyItem anyVerb last unknownCommand moving"),
    ("Action", "verb actor target item tool numbers texts ways"),
    ("Slot", "required many"),
    ("Countdown", "timer owner"),
    ("Award", "points reason times"),
];

impl<'a> Model<'a> {
    /// Finds the library's core names, once every name is known.
    pub fn find_core(&mut self) -> bool {
        match self.core_names() {
            Ok(core) => self.core = core,
            Err(name) => return self.library_lacks(&name),
        }
        true
    }

    /// Checks the parts of the core names, so that the `core_` functions below cannot fail.
    pub fn check_core_parts(&mut self) -> bool {
        for (whole, parts) in PARTS {
            let has = |part: &'a str| match self.names.get(whole, Scope::LIBRARY) {
                Some(Symbol::Class(class)) => self.member(class, part, Scope::LIBRARY).is_some(),
                Some(Symbol::Enum(id)) => self.case(id, part).is_some(),
                Some(Symbol::Record(id)) => self.field(id, part).is_some(),
                _ => false,
            };
            if let Some(part) = parts.split(' ').find(|part| !has(part)) {
                return self.library_lacks(&format!("{whole}.{part}"));
            }
        }
        true
    }

    fn library_lacks(&mut self, name: &str) -> bool {
        let message =
            format!("The library does not declare `{name}`, which the compiler relies on.");
        self.report_absence(codes::BROKEN_LIBRARY.at(Span::default(), message));
        false
    }

    pub fn case(&self, id: EnumId, name: &str) -> Option<Value> {
        self.enums[id].positions.get(name).copied()
    }

    /// The case that a name in code stands for.
    pub fn named_case(&mut self, id: EnumId, name: Name<'a>) -> Option<Value> {
        self.case(id, name.text)
            .inspect(|case| self.link(name, self.enums[id].cases[*case as usize]))
    }

    /// The field that a name in code stands for.
    pub fn named_field(&mut self, id: RecordId, name: Name<'a>) -> Option<u8> {
        self.field(id, name.text)
            .inspect(|field| self.link(name, self.records[id].fields[usize::from(*field)].name))
    }

    pub fn field(&self, id: RecordId, name: &str) -> Option<u8> {
        self.records[id]
            .fields
            .iter()
            .position(|field| field.name.text == name)
            .map(|index| index as u8)
    }

    pub fn core_member(&self, class: ClassId, name: &'a str) -> MemberId {
        self.member(class, name, Scope::LIBRARY).expect("listed in PARTS")
    }

    pub fn core_case(&self, id: EnumId, name: &str) -> Value {
        self.case(id, name).expect("listed in PARTS")
    }

    pub fn core_field(&self, id: RecordId, name: &str) -> u8 {
        self.field(id, name).expect("listed in PARTS")
    }

    /// The library's function that is named after something else, such as `setOpen`, if it takes these types.
    pub fn library_function(&self, prefix: &str, after: &str, types: &[Ty]) -> Option<FunctionId> {
        let name = [prefix, &upper_first(after)].concat();
        let Symbol::Function(id) = self.names.get(self.names.key(&name)?, Scope::LIBRARY)? else {
            return None;
        };
        self.functions[id].parameters.iter().map(|parameter| &parameter.ty).eq(types).then_some(id)
    }

    /// What a class starts with for one of the library's members.
    pub fn core_initial(&self, class: ClassId, name: &'a str) -> Option<Value> {
        self.initial(self.core_member(class, name), class)
            .filter(|value| *value != advc_vm::image::NONE)
    }
}
