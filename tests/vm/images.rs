//! Image files that are damaged, or sound in their checksum and hostile in their contents.

use std::sync::LazyLock;

use advc_vm::image::*;
use advc_vm::limits::{ABOUT_BYTES, CELLS, ENTITIES, IMAGE_BYTES, SAVE_BYTES, TYPE_DEPTH};
use advc_vm::{LoadError, Machine, Program, SaveError};

use crate::harness::{compile, reseal};
use crate::support::{HALL, Project, Run};

static IMAGE: LazyLock<Image> = LazyLock::new(|| {
    compile(&format!(
        "{HALL}var count = 0\ncommand \"shout\" {{ count += 1; say \"Hey @@@@@@@@ you.\" }}"
    ))
    .unwrap()
});

fn play(file: Vec<u8>) -> Run {
    Project::empty().with("story.advi", file).play_file("story.advi", &["shout"])
}

fn play_changed(change: impl FnOnce(&mut Image)) -> Run {
    let mut image = IMAGE.clone();
    change(&mut image);
    play(image.encode())
}

fn type_id(image: &mut Image, ty: Type) -> TypeId {
    image.types.push(ty);
    image.types.len() as TypeId - 1
}

/// Adds a pure function whose registers are an Int, a Text and an entity.
fn add_function(image: &mut Image, code: &[Op]) {
    for ty in [Type::Int, Type::Text, Type::Entity(None)] {
        let id = type_id(image, ty);
        image.registers.push(id);
    }
    image.code.extend(code.iter().map(|&op| advc_vm::image::Instruction::from(op)));
    image.functions.push(Function {
        name: image.strings.push("intruder"),
        parameters: 0,
        result: None,
        effect: Effect::Pure,
        registers_end: image.registers.len() as u32,
        code_end: image.code.len() as u32,
    });
}

#[test]
fn damaged_files_are_refused_with_the_reason() {
    let file = IMAGE.encode();
    play(file.clone()).succeeded().says("Hey");
    let changed = |at: usize| [&file[..at], &[file[at] ^ 2], &file[at + 1..]].concat();
    play(changed(1)).exited(1).says("not a story image");
    play(changed(8)).exited(1).says("in format 3");
    play(changed(file.len() / 2)).exited(1).says("damaged");
    for length in [10, 16, file.len() - 1] {
        play(file[..length].to_vec()).exited(1).says("damaged");
    }
    let mut longer = [&file[..], &[0]].concat();
    reseal(&mut longer);
    play(longer).exited(1).says("damaged");
}

#[test]
fn a_false_length_allocates_nothing() {
    let part = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let endless_string = part(&[&[253][..], &[0x7f; 8]].concat());
    let sound = IMAGE.encode();
    let last_runs = 8 * IMAGE.methods.last().unwrap().functions.runs.len();
    let lies = [
        [&sound[..16], &[0xff; 4]].concat(),
        [&sound[..16], &endless_string].concat(),
        [&sound[..sound.len() - last_runs - 4], &[0xff; 4]].concat(),
    ];
    for mut file in lies {
        reseal(&mut file);
        play(file).exited(1).says("damaged");
    }
}

#[test]
fn an_image_loads_however_its_reader_cuts_it() {
    struct Trickle<'a>(&'a [u8], fastrand::Rng);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let most = self.1.usize(1..40).min(buffer.len());
            self.0.read(&mut buffer[..most])
        }
    }
    let file = IMAGE.encode();
    let read =
        |bytes| Program::read(&mut Trickle(bytes, fastrand::Rng::with_seed(1)), file.len() as u64);
    let whole = Program::load(file.clone()).unwrap();
    assert!(read(&file).unwrap().image().encode() == whole.image().encode());
    assert_eq!(read(&file[..file.len() / 2]).err(), Some(LoadError::Damaged));
}

#[test]
fn control_codes_in_an_image_never_reach_the_player() {
    let run = play_changed(|image| {
        image.strings.text = image.strings.text.replace("@@@@@@@@", "\x1b[2J\u{9b}\r\x07");
        image.about.title = "\x1b]0;owned\x07".into();
    });
    let run = run.succeeded().says("Hey [2J you.");
    assert!(!run.stdout.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.stdout);
}

#[test]
fn the_verifier_names_the_function_and_the_instruction() {
    let changer =
        IMAGE.functions.iter().position(|it| it.effect == Effect::Changes).unwrap() as u32;
    let cases = [
        (Op::Move(0, 3), "Any(3) is out of range"),
        (Op::Move(0, 1), "register 0 is Int, not Text"),
        (Op::Add(0, 0, 1), "Int(1) is out of range or of another type"),
        (Op::Const(1, i32::MAX), "is not a value of Text"),
        (Op::Jump(1), "Jump(1) is out of range"),
        (Op::Jump(-2), "Jump(-2) is out of range"),
        (Op::GetProperty(0, 2, u32::MAX), "Property(4294967295) is out of range"),
        (Op::Say(0), "it is Shows, in a function that is Pure"),
        (Op::Call(0, 0, 0, changer), "it is Changes, in a function that is Pure"),
        (Op::Return(0), "the function has no result"),
    ];
    for (op, reason) in cases {
        let run = play_changed(|image| add_function(image, &[op, Op::ReturnNothing()]));
        run.exited(1).says(&format!("`intruder`: at 0, {op:?}: ")).says(reason);
    }
    play_changed(|image| add_function(image, &[Op::Const(0, 0)]))
        .exited(1)
        .says("runs off its end");
    play_changed(|image| add_function(image, &[Op::Const(0, 0), Op::ReturnNothing()])).succeeded();
}

#[test]
fn unsound_tables_are_refused() {
    play_changed(|image| image.holders = Column { first: 0, runs: vec![(1, 1), (1, 0)] })
        .exited(1)
        .says("inside itself");
    play_changed(|image| image.properties[0].initial.first = u32::MAX)
        .exited(1)
        .says("too many entities");
    play_changed(|image| image.strings.ends[3] = u32::MAX).exited(1).says("string 3");
    play_changed(|image| image.natives[0] = image.strings.push("openFile"))
        .exited(1)
        .says("no native function `openFile`");
    play_changed(|image| image.exports.clear()).exited(1).says("exports no");
    let run = play_changed(|image| image.records[0].fields[0].ty = type_id(image, Type::Record(0)));
    run.exited(1).says("contains itself");
}

#[test]
fn limit_on_nested_types() {
    let nested = |depth| {
        play_changed(|image| {
            _ = (0..depth)
                .fold(type_id(image, Type::Int), |inner, _| type_id(image, Type::List(inner)))
        })
    };
    nested(TYPE_DEPTH).succeeded();
    nested(TYPE_DEPTH + 1).exited(1).says("nests more than");
}

#[test]
fn limit_on_the_title() {
    let titled = |bytes| {
        play_changed(|image| image.about = About { title: "x".repeat(bytes), ..About::default() })
    };
    titled(ABOUT_BYTES).succeeded();
    titled(ABOUT_BYTES + 1).exited(1).says("title");
}

#[test]
fn limit_on_entities() {
    let padded =
        |count| play_changed(|image| image.entities.resize(count, Entity { name: 0, owner: NONE }));
    padded(ENTITIES).succeeded();
    padded(ENTITIES + 1).exited(1).says("entities");
}

#[test]
fn a_small_image_cannot_ask_for_endless_cells() {
    const WIDTH: u32 = 1 << 16;
    let with_columns = |count| {
        play_changed(|image| {
            image.entities.resize(WIDTH as usize, Entity { name: 0, owner: NONE });
            let initial = Column { first: 0, runs: vec![(WIDTH, 7)] };
            let property =
                Property { name: 0, ty: type_id(image, Type::Int), mutable: true, initial };
            image.properties.extend(vec![property; count]);
        })
    };
    let columns = (CELLS / u64::from(WIDTH)) as usize;
    with_columns(columns - 1).succeeded();
    with_columns(columns).exited(1).says("cells");
}

#[test]
fn files_past_their_limits_are_refused_unread() {
    let padded = |file: &[u8], length| {
        let mut padded = vec![0; length];
        padded[..file.len()].copy_from_slice(file);
        padded
    };
    let load = |length| Program::load(padded(&IMAGE.encode(), length)).err();
    assert_eq!(
        [load(IMAGE_BYTES), load(IMAGE_BYTES + 1)],
        [LoadError::Damaged, LoadError::TooLarge].map(Some)
    );

    let mut machine = Machine::new(Program::verify(IMAGE.clone()).unwrap().into(), 1);
    assert_eq!(machine.save(&vec![0; SAVE_BYTES]), Err(SaveError::TooLarge));
    let save = machine.save(&[]).unwrap();
    let refusals =
        [SAVE_BYTES, SAVE_BYTES + 1].map(|length| machine.restore(&padded(&save, length)).err());
    assert_eq!(refusals, [SaveError::Damaged, SaveError::TooLarge].map(Some));
}
