//! Each fault names its line, takes its turn back and leaves the game playable.

use crate::replies;

const WORLD: &str = r#"
var zero = 0
var most = 2147483647
var numbers: [Int] = [1, 2]
var prices: [Text: Int] = ["tea": 2]
object box "box" in hall { is container, open; var uses = 0; timer lid { say "Snap." } }
object tin "tin" in box { is container, open }
object pin "pin" in tin
fn deeper(n: Int) -> Int = deeper(n + 1) + 1
fn meddle() {
  say "Meddling."
  zero += 0; box.uses += 1; box.lit = not box.lit; box.name = "box {box.uses}"
  numbers.add(3); numbers[0] += 1; prices["tea"] = box.uses; prices["jam{box.uses}"] = 1
  box.lid.start(50 + box.uses)
  move(pin, if holderOf(pin) == tin { box } else { tin })
  award(1, "meddling")
}
command "meddle" { meddle() }
command "report" takes 0 {
  say "{box.name} {box.uses} {if box.lit}lit{end} {numbers.count} {numbers[0]} {prices.count} {prices["tea"] ?? 0}"
  say "{box.lid.turnsLeft() ?? 0} {if pin in tin}tin{end} {turns}"
}
"#;

#[track_caller]
fn assert_faults(code: &str, reason: &str) {
    let source = format!("{WORLD}command \"break\" {{\n  meddle()\n  {code}\n}}\n");
    let line = crate::support::HALL.lines().count() + WORLD.lines().count() + 3;
    let replies = replies(&source, &["meddle", "report", "break", "report", "meddle", "report"]);
    let [_, before, fault, after, _, later] = &replies[..] else { panic!("{replies:?}") };
    let line = if code.contains("deeper") { 11 } else { line };
    assert!(
        fault.contains(&format!("story.adv:{line}")) && fault.contains(reason),
        "{code}: {fault}"
    );
    assert!(!fault.contains("Meddling"), "{fault}");
    assert_eq!(before, after);
    assert!(later.starts_with("box 2 2  4 3 3 2"), "{later}");
}

#[test]
fn arithmetic_overflows() {
    for code in ["zero = most + 1", "zero = most + most", "zero = -most - 1", "zero = most * 2"] {
        assert_faults(code, "overflow");
    }
}

#[test]
fn division_by_zero() {
    assert_faults("most = 1 / zero", "division by zero");
    assert_faults("most = 1 % zero", "division by zero");
}

#[test]
fn an_index_is_out_of_range() {
    assert_faults("zero = numbers[4]", "index 4 is out of range for a list of 4");
    assert_faults("zero = numbers[zero - 1]", "index -1 is out of range");
    assert_faults("numbers[4] = 1", "index 4 is out of range");
    assert_faults("numbers.insert(5, 1)", "index 5 is out of range");
    assert_faults("numbers.removeAt(4)", "index 4 is out of range");
}

#[test]
fn a_fault_in_the_library_names_the_line_that_called_it() {
    assert_faults("move(box, pin)", "into itself");
    assert_faults("let same: Thing = box; move(box, same)", "into itself");
}

#[test]
fn runaways_are_stopped() {
    assert_faults("while zero == 0 { }", "runaway loop");
    assert_faults("zero = deeper(0)", "runaway recursion");
    assert_faults("while zero == 0 { numbers.addAll(numbers) }", "out of memory");
    assert_faults("while zero == 0 { box.name = box.name + box.name }", "out of memory");
    assert_faults(
        "while zero == 0 { say \"All work and a very long line of it, over and over.\" }",
        "too much output",
    );
}

#[test]
fn other_misuses_say_what_they_were() {
    assert_faults("fault(\"the {box.uses}nd try\")", "the 2nd try");
    assert_faults("numbers.sortBy([1])", "a list of 4 cannot be sorted by 1 keys");
}

#[test]
fn numbers_reach_both_ends_of_their_range() {
    let source = r#"var n = 2147483646
        var seven = 7
        command "sums" { say "{n + 1} {-n - 1} {-seven / 2} {-seven % 2} {seven / -2}" }"#;
    assert_eq!(replies(source, &["sums"]), ["2147483647 -2147483647 -3 -1 -3"]);
}
