//! The functions that the machine offers to the library, which `natives.adv` declares and documents.

use crate::image::{Effect, Type};

/// What the machine or a host expects of a type, whatever its kind and whether or not it is optional.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Bool,
    Int,
    Text,
    Entity,
    Enum,
    Record,
    List(&'static Shape),
    Map(&'static Shape, &'static Shape),
}

impl Shape {
    pub(crate) fn describes(self, shape: Type, shapes: &[Type]) -> bool {
        match (self, shape) {
            (Shape::List(expected), Type::List(element)) => {
                expected.describes(shapes[element as usize], shapes)
            }
            (Shape::Map(keys, values), Type::Map(key, value)) => {
                keys.describes(shapes[key as usize], shapes)
                    && values.describes(shapes[value as usize], shapes)
            }
            (Shape::Bool, Type::Bool)
            | (Shape::Int, Type::Int)
            | (Shape::Text, Type::Text)
            | (Shape::Entity, Type::Entity(_))
            | (Shape::Enum, Type::Enum(_))
            | (Shape::Record, Type::Record(_)) => true,
            _ => false,
        }
    }
}

macro_rules! natives {
    (@result) => { None };
    (@result $shape:tt) => { Some(natives!(@shape $shape)) };
    (@shape [$element:ident]) => { Shape::List(&Shape::$element) };
    (@shape $shape:ident) => { Shape::$shape };
    ($($effect:ident $native:ident $name:literal ($($parameter:tt),*) $(-> $result:tt)?;)*) => {
        /// A function that a `native fn` can name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Native { $($native,)* }

        impl Native {
            pub fn named(name: &str) -> Option<Native> {
                match name { $($name => Some(Native::$native),)* _ => None }
            }

            pub fn effect(self) -> Effect {
                match self { $(Native::$native => Effect::$effect,)* }
            }

            pub fn parameters(self) -> &'static [Shape] {
                match self { $(Native::$native => &[$(natives!(@shape $parameter)),*],)* }
            }

            pub fn result(self) -> Option<Shape> {
                match self { $(Native::$native => natives!(@result $($result)?),)* }
            }
        }
    };
}

natives! {
    Pure Length "length"(Text) -> Int;
    Pure StartsWith "startsWith"(Text, Text) -> Bool;
    Pure EndsWith "endsWith"(Text, Text) -> Bool;
    Pure StartsWithAny "startsWithAny"(Text, [Text]) -> Bool;
    Pure EndsWithAny "endsWithAny"(Text, [Text]) -> Bool;
    Pure WithoutPrefix "withoutPrefix"(Text, [Text]) -> Text;
    Pure DropLast "dropLast"(Text, Int) -> Text;
    Pure ContainsText "containsText"(Text, Text) -> Bool;
    Pure Slice "slice"(Text, Int, Int) -> Text;
    Pure Lowercase "lowercase"(Text) -> Text;
    Pure Uppercase "uppercase"(Text) -> Text;
    Pure Capitalised "capitalised"(Text) -> Text;
    Pure Trimmed "trimmed"(Text) -> Text;
    Pure Unstyled "unstyled"(Text) -> Text;
    Pure Split "split"(Text, Text) -> [Text];
    Pure Join "join"([Text], Text) -> Text;
    Pure Replace "replace"(Text, Text, Text) -> Text;
    Pure ParseInt "parseInt"(Text) -> Int;
    Pure FirstWord "firstWord"(Text) -> Text;
    Pure AfterFirstWord "afterFirstWord"(Text) -> Text;
    Pure LastWord "lastWord"(Text) -> Text;
    Pure FirstLetter "firstLetter"(Text) -> Text;
    Pure LastLetter "lastLetter"(Text) -> Text;

    Shows PrefixNextParagraph "prefixNextParagraph"(Text);
    Pure ParagraphsSaid "paragraphsSaid"() -> Int;

    Changes Place "place"(Entity, Entity);
    Pure ChangesMade "changesMade"() -> Int;
    Pure StableName "stableName"(Entity) -> Text;
    Pure StateListing "stateListing"(Entity) -> [Text];

    Pure ClockTurns "clockTurns"() -> Int;
    Changes AdvanceClock "advanceClock"();
    Changes ScheduleTimer "scheduleTimer"(Entity, Entity, Int);
    Changes CancelTimer "cancelTimer"(Entity, Entity);
    Pure TimerTurnsLeft "timerTurnsLeft"(Entity, Entity) -> Int;
    Changes TakeDueTimer "takeDueTimer"() -> Record;
}
