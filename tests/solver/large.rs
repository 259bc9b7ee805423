//! Stories with too many states to try, which are argued about from their laws.

use crate::solve;
use crate::support::Project;
use crate::vault::vault;

/// Memory is short, so that trying every state is soon given up.
const OPTIONS: &[&str] = &["--dead-ends", "--memory", "8"];

#[test]
fn a_vault_is_proved() {
    solve(&Project::story(&vault(8, 4, 10)), OPTIONS).succeeded().says(
        "Proved: it can be won, and it has no dead end.\nAll that a command can do comes to ",
    );
}

#[test]
fn a_key_that_can_be_lost_is_found() {
    let story = vault(8, 4, 10) + "extend key7 { onKiss { remove(self) } }";
    solve(&Project::story(&story), OPTIONS)
        .exited(1)
        .says(": extend key7 { onKiss")
        .says("All that a command");
}
