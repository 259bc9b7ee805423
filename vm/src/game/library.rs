//! What the command loop needs of the library. `parser/loop.adv` supplies it.

use super::host::{Failure, Phrase};
use crate::image::{FunctionId, Value};
use crate::matcher::{Mirror, RecordType, Trouble, Wanted, hooks, mirrored};
use crate::{LoadError, Program, Shape};

hooks!(Calls {
    begin "beginPlay"();
    resume "resumePlay"();
    upgrade "afterRestoring"(Int, [Entity]);
    hear "hearLine"(Text) -> Enum;
    comment "noteComment"();
    obey "obey"(Record) -> Enum;
    obey_list "obeyList"([Record], Enum, Text) -> Enum;
    obey_command "obeyCommand"([Record], Text, Bool) -> Enum;
    explain "explain"(Record, Text) -> Enum;
    ask "askQuestion"(Record, [Entity], Text, Text) -> Enum;
    reworded "noteRewording"(Text);
    chose "noteChoice"(Entity);
    shortfall "noteShortfall"(Int);
    skipped "noteSkipped"(Text);
    fault "noteFault"(Text, Text);
    clear_request "clearRequest"();
    done "requestDone"(Enum, Text);
    failed "requestFailed"(Enum, Text, Enum, Text);
    list_saves "listSaves"([Text]);
    settings "sessionSettings"() -> [Int];
    apply_settings "applySettings"([Int]);
    status "statusLine"() -> [Text];
    verdict "verdict"() -> Int;
    phrase "hostPhrase"(Enum) -> Text;
    affirms "affirms"(Text) -> Bool;
});

mirrored! {
    /// What came of one command.
    Progress {
        Acted "acted",
        Failed "failed",
        Refused "refused",
        Aside "aside",
        Passed "passed",
    }
}

mirrored! {
    /// What the library can ask of the loop.
    Wish {
        Retype "retype",
        Undo "undo",
        Restart "restart",
        Quit "quit",
        Save "save",
        Restore "restore",
        StartTranscript "startTranscript",
        StopTranscript "stopTranscript",
    }
}

pub struct Library {
    pub call: Calls,
    pub progress: Mirror<Progress>,
    pub wish: Mirror<Wish>,
    pub trouble: Mirror<Trouble>,
    pub wanted: Mirror<Wanted>,
    pub failure: Mirror<Failure>,
    pub phrase: Mirror<Phrase>,
    pub problem: RecordType<8>,
    pub question: RecordType<9>,
    pub request: RecordType<3>,
    pub player: u32,
    pub open_prompt: u32,
    pub open_question: u32,
    pub open_request: u32,
    pub comment_marks: Value,
}

impl Library {
    pub fn find(program: &Program) -> Result<Library, LoadError> {
        use Shape::{Bool, Entity, Enum, List, Record, Text};
        let problem = [
            ("trouble", Enum),
            ("actor", Entity),
            ("attempt", Record),
            ("thing", Entity),
            ("before", Text),
            ("words", Text),
            ("after", Text),
            ("hints", List(&Text)),
        ];
        let question = [
            ("wanted", Enum),
            ("actor", Entity),
            ("before", Text),
            ("after", Text),
            ("rest", Text),
            ("targets", List(&Entity)),
            ("items", List(&Entity)),
            ("tools", List(&Entity)),
            ("several", Bool),
        ];
        Ok(Library {
            call: Calls::find(program)?,
            progress: Progress::mirror(program)?,
            wish: Wish::mirror(program)?,
            trouble: Trouble::mirror(program)?,
            wanted: Wanted::mirror(program)?,
            failure: Failure::mirror(program)?,
            phrase: Phrase::mirror(program)?,
            problem: RecordType::find(program, "Problem", problem)?,
            question: RecordType::find(program, "OpenQuestion", question)?,
            request: RecordType::find(
                program,
                "Request",
                [("wish", Enum), ("words", Text), ("actor", Entity)],
            )?,
            player: program.global("player", Entity)?,
            open_prompt: program.global("openPrompt", Entity)?,
            open_question: program.global("openQuestion", Record)?,
            open_request: program.global("openRequest", Record)?,
            comment_marks: program.constant("commentMarks", List(&Text))?,
        })
    }
}
