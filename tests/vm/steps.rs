//! Play inlines and joins instructions, and an observer gets them one by one. Nothing else may differ.

use std::sync::Arc;

use advc_vm::{Machine, Moment, Observer, Program};
use fastrand::Rng;

use crate::harness::compile;
use crate::support::HALL;

const FUNCTIONS: usize = 150;

const WORLD: &str = r#"
kind Box { var size = 1 }
kind Unmade
object crate: Box "crate" in hall
object tin: Box "tin" in crate { is open }
object pin "pin" in crate
var total = 0
var chosen: Thing? = none
var history: [Int] = []
context bias = 0
"#;

struct Idle;

impl Observer for Idle {
    fn steer(&mut self, at: usize, _: Moment<'_>) -> usize {
        at
    }
}

/// Writes functions that call only those before them.
struct Author {
    rng: Rng,
    /// How many numbers each function takes, after its thing.
    arities: Vec<usize>,
    numbers: Vec<String>,
}

impl Author {
    /// Fills each `$n`, `$t`, `$b`, `$s` and `$c` with a number, thing, truth, statement or call.
    fn one_of(&mut self, forms: &[&str], depth: usize) -> String {
        let mut parts = forms[self.rng.usize(..forms.len())].split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &self.write(&part[..1], depth.saturating_sub(1));
            text += &part[1..];
        }
        text
    }

    fn write(&mut self, sort: &str, depth: usize) -> String {
        let forms: &[&str] = match (sort, depth) {
            ("t", _) => &["it", "it", "crate", "tin", "pin", "outermost(it)", "(chosen ?? it)"],
            ("n" | "c", 0) if self.rng.bool() => {
                return self.rng.choice(&self.numbers).unwrap().clone();
            }
            ("n" | "c", 0) => {
                &["0", "1", "-2", "70000", "total", "bias", "tin.size", "history.count"]
            }
            ("n", _) => &[
                "$c",
                "$c",
                "($n + $n)",
                "($n - 1)",
                "($n % 7)",
                "($n * $n)",
                "($n / $n)",
                "history[$n]",
                "(if $b { $n } else { $n })",
            ],
            ("c", _) if self.arities.is_empty() => &["$n"],
            ("c", _) => {
                let callee = self.rng.usize(..self.arities.len());
                let numbers = ", $n".repeat(self.arities[callee]);
                return self.one_of(&[&format!("f{callee}($t{numbers})")], depth);
            }
            ("b", 0) => &["$t.open", "$t is Box", "$t is Unmade", "chosen == none", "chosen == $t"],
            ("b", _) => &[
                "$n < $n",
                "$n >= 2",
                "$n == $n",
                "$n != 1",
                "$t in $t",
                "not ($b)",
                "($b and $b)",
                "($b or $b)",
                "$n in history",
                "\"{$n}\" == \"1\"",
            ],
            (_, 0) => &["total = $n % 100", "x = $n", "tin.size += 1", "chosen = $t", "x += 1"],
            _ => &[
                "if $b { return $n }",
                "if $b { $s } else { $s }",
                "x = $n",
                "history.add($n)",
                "$t.open = $b",
                "with bias = $n { $s }",
                "for _ in $t { if $b { continue }; $s }",
                "for _ in [$n, $n] { $s; if $b { break } }",
                "for _ in Box { $s }",
                "for _ in 1 to $n % 3 { $s }",
                "while x < 3 { x += 2 + total * total }",
            ],
        };
        self.one_of(forms, depth)
    }

    fn function(&mut self) -> String {
        let arity = *self.rng.choice(&[0, 1, 1, 2, 3, 7]).unwrap();
        self.numbers = (0..arity).map(|index| format!("p{index}")).collect();
        let parameters: String = self.numbers.iter().map(|it| format!(", {it}: Int")).collect();
        self.numbers.push("x".into());
        let depth = self.rng.usize(1..4);
        let body = self.one_of(&["return $n", "$s\n  return $n", "$s\n  $s\n  return x"], depth);
        self.arities.push(arity);
        let name = self.arities.len() - 1;
        format!("fn f{name}(it: Thing{parameters}) -> Int {{\n  let x = 0\n  {body}\n}}\n")
    }
}

#[test]
fn random_functions_give_the_same_results_and_faults_either_way() {
    let (mut results, mut faults) = (0, 0);
    for seed in 0..4 {
        let mut author = Author { rng: Rng::with_seed(seed), arities: vec![], numbers: vec![] };
        let functions: String = (0..FUNCTIONS).map(|_| author.function()).collect();
        // An image has only the functions that play can reach.
        let calls = author.arities.iter().enumerate();
        let calls: String = calls
            .map(|(index, &arity)| format!("total = f{index}(pin{})\n", ", 0".repeat(arity)))
            .collect();
        let source = format!("{HALL}{WORLD}{functions}command \"call\" {{\n{calls}}}");
        let image = compile(&source).unwrap_or_else(|| panic!("seed {seed} has errors:\n{source}"));
        let program = Arc::new(Program::verify(image).unwrap());
        let [mut playing, mut observed] = [(); 2].map(|()| Machine::new(program.clone(), 1));
        for (index, &arity) in author.arities.iter().enumerate().cycle().take(4 * FUNCTIONS) {
            let mut names = program.image().functions.iter().map(|it| program.string(it.name));
            let function = names.position(|name| name == format!("f{index}")).unwrap() as u32;
            let mut arguments = vec![author.rng.i32(program.entities(0))];
            arguments.extend((0..arity).map(|_| author.rng.i32(-1..4)));
            let marks = [playing.begin_turn(), observed.begin_turn()];
            let outcome = playing.call(function, &arguments);
            let expected = observed.call_observed(function, &arguments, &mut Idle);
            assert_eq!(outcome, expected, "seed {seed}, f{index}{arguments:?}");
            assert!(playing.save(&[]) == observed.save(&[]), "seed {seed}, f{index}{arguments:?}");
            *(if outcome.is_ok() { &mut results } else { &mut faults }) += 1;
            if outcome.is_err() || index % 4 != 0 {
                playing.rollback(marks[0]);
                observed.rollback(marks[1]);
            }
        }
    }
    assert!(results > 1000 && faults > 20, "{results} results and {faults} faults");
}
