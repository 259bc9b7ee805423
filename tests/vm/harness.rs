//! What each fuzz target does with its input. The tests run the same code on seeded input.

use std::sync::{Arc, LazyLock};

use advc_compiler::{Input, Options};
use advc_vm::game::{Answer, Failure, Game, Reply, Request};
use advc_vm::image::{Image, NONE, Op, Operand};
use advc_vm::{Program, markup};

/// Enough for any turn of the story, and little enough that a runaway ends quickly.
const FUEL: u64 = 300_000;
const HEADER_BYTES: usize = 16;
const COMPILER_STACK: usize = 256 << 20;

const WALK: &[&str] = &[
    "open crate. take all",
    "smoke white. rob it. rob straw",
    "label heather",
    "tidy. ledger",
    "put smoker in heather jar",
    "north",
    "undo",
    "goat, go north",
    "x hive",
    "white",
    "restart",
];

static IMAGE: LazyLock<Image> =
    LazyLock::new(|| compile(include_str!("../fixtures/apiary.adv")).expect("the story compiles"));
static PROGRAM: LazyLock<Arc<Program>> =
    LazyLock::new(|| Arc::new(Program::verify(IMAGE.clone()).unwrap()));

/// The image of a story, if it has no errors.
pub fn compile(source: &str) -> Option<Image> {
    let work = || {
        let (mut sources, parsed) = advc_stdlib::load(false);
        let library_files = sources.files().len();
        sources.add("story.adv", source.to_owned());
        advc_compiler::compile(Input {
            sources: &sources,
            library_files,
            parsed,
            options: Options::default(),
        })
        .image
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(COMPILER_STACK)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    })
}

/// Gives a file the checksum that its contents deserve.
pub fn reseal(file: &mut [u8]) {
    if let Some((header, body)) = file.split_at_mut_checked(HEADER_BYTES) {
        header[HEADER_BYTES - 4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
}

/// Whatever the checker accepts, the verifier must, and it must not misuse a value. Says if it compiled.
pub fn source(input: &[u8]) -> bool {
    let Some(image) = compile(&String::from_utf8_lossy(input)) else { return false };
    let program =
        Program::load(image.encode()).expect("the verifier accepts what the checker does");
    let mut game = new_game(Arc::new(program)).expect("the library serves the command loop");
    let source = String::from_utf8_lossy(input);
    let commands =
        source.split("command \"").skip(1).filter_map(|rest| rest.split('"').next()).take(8);
    let mut faults = Vec::from_iter(check(game.start()));
    faults.extend(play(&mut game, commands.chain(["take all", "x me", "north", "wait", "undo"])));
    assert!(!faults.iter().any(|fault| fault.kind == advc_vm::FaultKind::BadValue), "{faults:?}");
    true
}

/// Takes each six bytes as an edit to a sound image, and plays the result. Says if it passed the verifier.
pub fn image(input: &[u8]) -> bool {
    let (edits, _) = input.as_chunks::<6>();
    let edits = edits.iter().map(|&[how, a, b, c, d, e]| {
        (how % 8, u32::from_le_bytes([a, b, c, 0]) as usize, i16::from_le_bytes([d, e]))
    });
    let mut image = IMAGE.clone();
    edits.clone().for_each(|(how, at, value)| edit_tables(&mut image, how, at, value));
    let mut file = image.encode();
    for (_, at, value) in edits.filter(|&(how, ..)| how == 7) {
        let at = at % file.len();
        file[at] = value as u8;
    }
    reseal(&mut file);
    let Ok(program) = Program::load(file).map(Arc::new) else { return false };
    if input.len() % 16 == 15 {
        assert_harmless(&program.disassemble());
        program.losses_since(&PROGRAM).iter().for_each(|loss| assert_harmless(&loss.to_string()));
    }
    if let Some(mut game) = new_game(program) {
        check(game.start());
        play(&mut game, WALK[..5].iter().copied());
        if let Ok(save) = game.save() {
            _ = game.resume(&save).map(check);
        }
        play(&mut game, WALK[5..].iter().copied());
    }
    true
}

fn edit_tables(image: &mut Image, how: u8, at: usize, value: i16) {
    let (here, other) = (at % image.code.len(), value as u16 as usize % image.code.len());
    match how {
        // Losing an instruction leaves a register with whatever it had, which the verifier cannot see.
        0 | 1 => image.code[here] = Op::Arguments(0, 0, 0, 0, 0, 0, 0).into(),
        2 => image.code[here] = image.code[other],
        3 => {
            image.code[here] =
                image.code[here].op().map_operands(|operand| change(operand, value)).into()
        }
        4 => {
            let at = at % image.pool.len();
            image.pool[at] = if value < 0 { NONE } else { value.into() };
        }
        5 => {
            let at = at % image.properties.len();
            let runs = &mut image.properties[at].initial.runs;
            runs.iter_mut().for_each(|run| run.1 = if value < 0 { NONE } else { value.into() });
        }
        6 => {
            let at = at % image.registers.len();
            image.registers[at] = value as u8 as u32;
        }
        _ => {}
    }
}

fn change(operand: Operand, value: i16) -> Operand {
    let register = value as u8 % 8;
    match (operand, value >> 8 & 3) {
        (Operand::Jump(_), 0) => Operand::Jump((value as i8 / 8).into()),
        (Operand::Literal(_), 0) => Operand::Literal(NONE),
        (Operand::Literal(_), _) => Operand::Literal(i32::from(value) << (value & 31)),
        (Operand::Small(_), _) => Operand::Small(value),
        (Operand::Any(_), 1) => Operand::Any(register),
        (Operand::Passed(_), 1) => Operand::Passed(register),
        (Operand::Int(_), 2) => Operand::Int(register),
        (Operand::Entity(_), 2) => Operand::Entity(register),
        (Operand::Property(_), 3) => Operand::Property(value as u8 as u32),
        (Operand::Function(id), 3) => {
            Operand::Function(id.wrapping_add_signed((value as i8).into()))
        }
        _ => operand,
    }
}

/// Restores any bytes, past the checksum. A refusal must change nothing. Says if they were taken.
pub fn save(input: &[u8]) -> bool {
    let mut file = input.to_vec();
    reseal(&mut file);
    let mut game = new_game(PROGRAM.clone()).unwrap();
    check(game.start());
    play(&mut game, ["rob white"]);
    let before = game.machine().save(&[]);
    match game.resume(&file).map(check) {
        Ok(_) => _ = play(&mut game, ["ledger", "take all", "wait", "undo"]),
        Err(error) => {
            assert_harmless(&error.to_string());
            assert_eq!(game.machine().save(&[]), before);
            return false;
        }
    }
    let again = game.save().expect("what was restored can be saved");
    game.resume(&again).expect("what was saved can be restored");
    true
}

/// Types each line. Nothing that a player types may fault a sound story.
pub fn commands(input: &[u8]) {
    let mut game = Game::new(PROGRAM.clone(), 1).unwrap();
    check(game.start());
    let input = String::from_utf8_lossy(input);
    for line in input.lines().take(40) {
        let faults = play(&mut game, [line]);
        assert!(faults.is_empty(), "{line:?}: {faults:?}");
        game.completions(line).iter().for_each(|word| assert_harmless(word));
    }
}

fn new_game(program: Arc<Program>) -> Option<Game> {
    let mut game = Game::new(program, 1).ok()?;
    game.machine_mut().set_fuel(FUEL);
    Some(game)
}

fn play<'a>(game: &mut Game, lines: impl IntoIterator<Item = &'a str>) -> Vec<advc_vm::Fault> {
    let mut faults = Vec::new();
    for line in lines {
        let reply = game.input(line);
        let asks = !matches!(reply.request, None | Some(Request::Quit));
        faults.extend(check(reply));
        if asks {
            faults.extend(check(game.answer(Answer::Failed(Failure::Unsupported, ""))));
        }
        let status = game.status();
        assert_harmless(&(status.left + &status.right));
    }
    faults
}

fn check(reply: Reply) -> Option<advc_vm::Fault> {
    let is_mark = |c| (markup::Style::Bold.mark()..=markup::END).contains(&c);
    assert_harmless(&reply.text.replace(is_mark, ""));
    reply.fault.inspect(|fault| assert_harmless(&fault.to_string()))
}

fn assert_harmless(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "a control character got out: {text:?}"
    );
}
