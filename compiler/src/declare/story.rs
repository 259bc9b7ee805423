//! The `story` declaration, of which there must be exactly one.

use advc_syntax::Span;
use advc_syntax::ast::DeclarationKind;

use super::collect::Collected;
use crate::codes;
use crate::model::*;

impl<'a> Model<'a> {
    /// Takes the title from the one `story` declaration.
    pub(super) fn finish_story(&mut self, collected: &Collected<'a>) {
        let Some((first, others)) = collected.stories.split_first() else {
            let start = self.sources.files().get(self.library_files).map_or(0, |file| file.base);
            let none = codes::NO_STORY.at(
                Span { start, end: start },
                "No file says what the story is called or where it starts.",
            );
            self.report_absence(
                none.help("Add `story \"Title\" { start: hall }`, with the id of its first room."),
            );
            self.has_holes = true;
            return;
        };
        for other in others {
            let twice = codes::TWO_STORIES.at(other.name.span, "There is a `story` already.");
            let help = "A folder is one story. Keep each story, and each spare copy, in a folder of its own, or name the one file to use.";
            self.report(twice.related(first.name.span, "The first is here.").help(help));
        }
        let story = self.core.story;
        if let DeclarationKind::Object(object) = &first.declaration.kind {
            self.assign(self.core_member(story, "name"), story, object.name.as_slice(), *first);
        }
        self.classes[story].origin.name.span = first.name.span;
    }
}
