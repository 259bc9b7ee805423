//! What a row found, and whether that meets its target.

use std::fmt::{self, Display, Formatter};

pub enum Figure {
    /// Seconds beside a peer's, and how many times as fast advc should be.
    Faster {
        ours: f64,
        peer: &'static str,
        theirs: f64,
        at_least: f64,
    },
    /// Seconds beside those of another case, and how many times as long they may be.
    Within {
        ours: f64,
        base: &'static str,
        theirs: f64,
        at_most: Option<f64>,
    },
    Seconds {
        ours: f64,
        at_most: Option<f64>,
    },
    /// It gave up once it had used all the seconds that the target allows.
    Undecided {
        after: f64,
    },
    Megabytes {
        ours: f64,
        at_most: f64,
    },
}

fn time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    format!("{} {unit}", rounded(value))
}

/// To three figures.
fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

fn target(goal: String, met: bool) -> String {
    format!("{goal}: {}", if met { "met" } else { "**missed**" })
}

/// The table's last four cells.
impl Display for Figure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let none = String::new;
        let cells = match *self {
            Figure::Faster { ours, peer, theirs, at_least } => [
                time(ours),
                format!("{peer}, {}", time(theirs)),
                format!("{}x as fast", rounded(theirs / ours)),
                target(format!("{at_least}x"), theirs / ours >= at_least),
            ],
            Figure::Within { ours, base, theirs, at_most } => [
                time(ours),
                format!("{base}, {}", time(theirs)),
                format!("{}x the time", rounded(ours / theirs)),
                at_most.map_or_else(none, |most| target(format!("{most}x"), ours / theirs <= most)),
            ],
            Figure::Seconds { ours, at_most } => [
                time(ours),
                none(),
                none(),
                at_most.map_or_else(none, |most| target(time(most), ours <= most)),
            ],
            Figure::Undecided { after } => {
                ["undecided".into(), none(), none(), target(time(after), false)]
            }
            Figure::Megabytes { ours, at_most } => [
                format!("{} MB", rounded(ours)),
                none(),
                none(),
                target(format!("{at_most} MB"), ours <= at_most),
            ],
        };
        f.write_str(&cells.join(" | "))
    }
}
