//! What passes between a game and its host.

use crate::Fault;
use crate::matcher::mirrored;

/// What the game has to say.
#[derive(Debug)]
pub struct Reply<'a> {
    /// Text with style marks. A blank line parts its paragraphs, and none follows the last.
    pub text: &'a str,
    /// Something for the host to do, and then to report with `Game::answer`, unless it is to quit.
    pub request: Option<Request>,
    /// A command went wrong and was taken back. The text has already told the player.
    pub fault: Option<Fault>,
}

/// Names are as the player typed them. An empty one leaves the choice to the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Save { name: String, bytes: Vec<u8> },
    Restore { name: String },
    ListSaves,
    StartTranscript { name: String },
    StopTranscript,
}

/// How a request came out.
#[derive(Clone, Copy, Debug)]
pub enum Answer<'a> {
    /// The name of the file that was written.
    Done(&'a str),
    /// The contents of the save that was asked for.
    Loaded(&'a [u8]),
    /// Names that could be restored.
    Saves(&'a [String]),
    /// With the system's own words for what went wrong, if it has any.
    Failed(Failure, &'a str),
}

mirrored! {
    /// Why a request came to nothing.
    Failure {
        NotFound "notFound",
        NotASave "notASave",
        Unsupported "unsupported",
        Io "io",
        Damaged "damaged",
        OtherStory "otherStory",
        OtherVersion "otherVersion",
    }
}

/// The two ends of the status line, without styles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub left: String,
    pub right: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost,
    Other,
}

mirrored! {
    /// Something that a host must say in the story's language.
    Phrase {
        More "more",
        OfferResume "offerResume",
        Saved "saved",
    }
}
