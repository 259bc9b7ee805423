//! Exact transcripts: a few `#` lines, and then the game as `advc play --echo` prints it.

use super::diff;
use super::player::Player;
use super::results::Failure;

pub const SEED: &str = "# seed:";
/// Gives what SAVE and TRANSCRIPT call their files.
pub const NAME: &str = "# name:";
/// Marks a command that is played before the transcript starts, and whose reply is not compared.
pub const EARLIER: &str = "# earlier:";

#[derive(Default)]
pub struct Transcript {
    pub seed: Option<u64>,
    pub name: Option<String>,
    header: String,
    earlier: Vec<Exchange>,
    opening: Exchange,
    exchanges: Vec<Exchange>,
}

#[derive(Default)]
struct Exchange {
    line: usize,
    command: String,
    reply: String,
}

impl Exchange {
    fn new(line: usize, command: &str) -> Exchange {
        Exchange { line, command: command.trim().to_owned(), reply: String::new() }
    }
}

impl Transcript {
    pub fn parse(text: &str) -> Result<Transcript, Failure> {
        let mut transcript = Transcript::default();
        let mut lines = (1..).zip(text.lines()).peekable();
        while let Some((line, content)) = lines.next_if(|(_, content)| content.starts_with('#')) {
            transcript.header += &format!("{content}\n");
            if let Some(seed) = content.strip_prefix(SEED) {
                let seed = super::parse_seed(seed.trim());
                transcript.seed = Some(seed.map_err(|message| Failure::new(line, message))?);
            }
            if let Some(name) = content.strip_prefix(NAME) {
                transcript.name = Some(name.trim().to_owned());
            }
            transcript
                .earlier
                .extend(content.strip_prefix(EARLIER).map(|it| Exchange::new(line, it)));
        }
        transcript.opening.line = lines.peek().map_or(1, |(line, _)| *line);
        for (line, content) in lines {
            let exchanges = &mut transcript.exchanges;
            match content.strip_prefix('>') {
                Some(command) => exchanges.push(Exchange::new(line, command)),
                None => {
                    exchanges.last_mut().unwrap_or(&mut transcript.opening).reply +=
                        &format!("{content}\n")
                }
            }
        }
        // Piped play ends on a prompt that was never answered.
        transcript.exchanges.pop_if(|last| last.command.is_empty() && last.reply.trim().is_empty());
        if transcript.exchanges.is_empty() {
            let message = "This transcript has no command. Start the line of each with `>`.";
            return Err(Failure::new(1, message));
        }
        Ok(transcript)
    }

    /// Plays it. If the game differs, gives each difference and the text that would agree with it.
    pub fn run(&self, player: &mut Player) -> Option<(Vec<Failure>, String)> {
        let mut failures = Vec::new();
        let mut blessed = self.header.clone();
        let mut compare = |expected: &Exchange, player: &Player| {
            let (old, new) = (tidy(&expected.reply), tidy(&player.reply));
            // A game's first line must not be read back as a comment.
            if !blessed.is_empty() || new.starts_with('#') {
                blessed.push('\n');
            }
            blessed.extend(player.command.as_ref().map(|command| format!(">{command}\n")));
            blessed += &format!("{new}\n");
            if old != new {
                let message = "The reply differs. If it is right, `advc test --bless` records it.";
                let (command, detail) = (player.command.clone(), diff::words(&old, &new));
                failures.push(Failure { command, detail, ..Failure::new(expected.line, message) });
            }
        };
        player.start(self.opening.line).then_some(())?;
        if self.earlier.is_empty() {
            compare(&self.opening, player);
        }
        for exchange in &self.earlier {
            player.enter(&exchange.command, exchange.line).then_some(())?;
        }
        for exchange in &self.exchanges {
            player.enter(&exchange.command, exchange.line).then_some(())?;
            compare(exchange, player);
        }
        (!failures.is_empty()).then_some((failures, blessed))
    }
}

/// Without the blank lines around it, or the spaces at line ends that editors drop.
fn tidy(reply: &str) -> String {
    let lines: Vec<_> = reply.lines().map(str::trim_end).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}
