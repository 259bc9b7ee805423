//! What `--help` says.

use crate::support::Project;

#[test]
fn each_command_opens_its_help_with_its_line_from_the_list() {
    let project = Project::empty();
    let list = project.run(&["--help"]).succeeded().stdout;
    let lines = list.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = lines.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 10, "{list}");
    for (name, summary) in commands.into_iter().filter(|(name, _)| *name != "help") {
        let help = project.run(&[name, "--help"]).succeeded().stdout;
        assert_eq!(help.lines().next(), Some(summary.trim()), "{name}");
    }
}
