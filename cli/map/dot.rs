//! The map in Graphviz's language.

use advc_compiler::analysis::{MapExit, World};

use super::{Passage, passages};

pub fn write(world: &World) -> String {
    let mut text = format!("digraph {} {{\n  node [shape=box];\n", quoted(&world.title));
    for (index, room) in world.rooms.iter().enumerate() {
        let marks = [(index == 0, ", penwidth=2"), (room.is_dark, ", style=filled")];
        let marks: String =
            marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
        text += &format!(
            "  r{index} [label={}, tooltip={}{marks}];\n",
            quoted(&room.name),
            quoted(&room.id)
        );
    }
    let end = |exit: &MapExit| {
        quoted(&format!("{}{}", exit.way, if exit.has_barrier { " (barrier)" } else { "" }))
    };
    for Passage { from, out, back } in passages(world) {
        let mut attributes = vec![format!("taillabel={}", end(out))];
        attributes.extend(back.map(|back| format!("headlabel={}, dir=none", end(back))));
        let lock = if out.is_locked { " (locked)" } else { "" };
        let door = out.door.iter().map(|door| quoted(&format!("{door}{lock}")));
        attributes.extend(door.map(|door| format!("label={door}")));
        attributes.extend(out.is_conditional.then(|| "style=dashed".to_owned()));
        text += &format!("  r{from} -> r{} [{}];\n", out.to, attributes.join(", "));
    }
    text + "}\n"
}

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace(char::is_control, " ")
    )
}
