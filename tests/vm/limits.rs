//! Each limit on play, from both sides.

use advc_vm::limits::{CALL_DEPTH, COUNTERS, HEAP_BYTES, OUTPUT_BYTES, TEXT_BYTES, UNDO_TURNS};

use crate::replies;

const TEXT_OF: &str = r#"
fn textOf(bytes: Int) -> Text {
  if bytes == 0 { return "" }
  let half = textOf(bytes / 2)
  return if bytes % 2 == 0 { half + half } else { half + half + "x" }
}
"#;

#[track_caller]
fn assert_limit(declarations: &str, [within, beyond]: [usize; 2], reason: &str) {
    let commands = [within, beyond, within].map(|amount| format!("attempt {amount}"));
    let replies =
        replies(&format!("{TEXT_OF}{declarations}"), &commands.each_ref().map(String::as_str));
    assert!(replies[1].contains(reason), "{:.200}", replies[1]);
    for reply in [&replies[0], &replies[2]] {
        assert!(reply.ends_with("Done."), "{reply:.200}");
    }
}

#[test]
fn call_depth() {
    let source = r#"fn down(n: Int) -> Int = if n == 0 { 0 } else { down(n - 1) + 1 }
        command "attempt <n: Int>" { let _ = down(n); say "Done." }"#;
    assert_limit(source, [CALL_DEPTH - 20, CALL_DEPTH], "runaway recursion");
}

#[test]
fn fuel_is_renewed_each_turn() {
    // Reading a text costs a unit for each byte.
    let source = r#"command "attempt <n: Int>" {
        let text = textOf(1000000)
        for _ in 1 to n { if not startsWith(text, "x") { say "Odd." } }
        say "Done."
    }"#;
    let turn = advc_vm::limits::FUEL as usize / 1_000_000;
    assert_limit(source, [turn - 2, turn], "runaway loop");
}

#[test]
fn length_of_a_text() {
    let source = r#"command "attempt <n: Int>" { if length(textOf(n)) == n { say "Done." } }"#;
    assert_limit(source, [TEXT_BYTES, TEXT_BYTES + 1], "out of memory");
}

#[test]
fn natives_cannot_make_a_longer_text() {
    let replacing = r#"command "attempt <n: Int>" { let _ = replace(textOf(n), "x", textOf(1024)); say "Done." }"#;
    assert_limit(replacing, [TEXT_BYTES / 1024, TEXT_BYTES / 1024 + 1], "out of memory");
    let joining = r#"command "attempt <n: Int>" { let _ = join(["" for _ in 0 to n], textOf(1024)); say "Done." }"#;
    assert_limit(joining, [TEXT_BYTES / 1024, TEXT_BYTES / 1024 + 1], "out of memory");
}

#[test]
fn output() {
    let source = r#"command "attempt <n: Int>" { say textOf(n); say "Done." }"#;
    assert_limit(source, [OUTPUT_BYTES - 9, OUTPUT_BYTES - 8], "too much output");
}

#[test]
fn heap() {
    let source = r#"command "attempt <n: Int>" {
        let mebibyte = textOf(1048576)
        let hoard = ["{i}{mebibyte}" for i in 1 to n]
        if hoard.count == n { say "Done." }
    }"#;
    assert_limit(source, [(HEAP_BYTES >> 20) - 3, HEAP_BYTES >> 20], "out of memory");
}

#[test]
fn garbage_does_not_count_towards_the_heap() {
    let source = r#"var kept = ""
        command "churn" {
          let mebibyte = textOf(1048576)
          for i in 1 to 300 { kept = "{i}{mebibyte}" }
          say slice(kept, 0, 4)
        }"#;
    assert_eq!(replies(&format!("{TEXT_OF}{source}"), &["churn"]), ["300x"]);
}

#[test]
fn undo_history_gives_way_before_the_heap_fills() {
    let source = r#"var kept = ""
        command "churn" { kept = "{turns}{textOf(2000000)}"; say "Done." }
        command "peek" takes 0 { say slice(kept, 0, 3) }"#;
    let commands = [vec!["churn"; 80], vec!["undo", "peek"]].concat();
    let replies = replies(&format!("{TEXT_OF}{source}"), &commands);
    assert_eq!(replies[..80], ["Done."; 80]);
    assert_eq!(replies[81], "78x");
}

#[test]
fn undo_goes_back_a_fixed_number_of_turns() {
    let commands =
        [vec!["wait"; UNDO_TURNS + 7], vec!["undo"; UNDO_TURNS + 3], vec!["when"]].concat();
    let replies = replies(r#"command "when" { say "Turn {turns}." }"#, &commands);
    assert_eq!(replies.last().unwrap(), "Turn 7.");
}

#[test]
fn counters() {
    const DICE: usize = 1000;
    let dice: String = (0..DICE).map(|n| format!("object die{n}: Die \"die\"\n")).collect();
    let draws = "face = random(1, 6)\n".repeat(COUNTERS / DICE - 1);
    let source = format!(
        r#"{dice}kind Die {{ fn roll() {{ let face = 0; {draws} }}; fn spin() {{ let _ = random(1, 6) }} }}
        command "roll" {{ for die in Die {{ die.roll(); die.spin() }}; say "Done." }}
        command "more" {{ let _ = random(1, 6); say "Done." }}"#
    );
    let replies = replies(&source, &["roll", "more"]);
    assert!(replies[0] == "Done." && replies[1].contains("out of memory"), "{replies:?}");
}
