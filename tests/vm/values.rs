//! Collections and the containment tree, against models of them, through random changes and undo.

use std::collections::BTreeMap;

use crate::replies;

const THINGS: usize = 9;

const COMMANDS: &str = r#"
kind Bin "bin" { is container, open; var rows: [[Int]] = [[2], [7]] }
var list: [Int] = [5]
var copy: [Int] = []
var map: [Text: Int] = [:]
fn bin(n: Int) -> Bin = [each for each in Bin][n]
fn shown(numbers: [Int]) -> Text = "[{join(["{n}" for n in numbers], ", ")}]"
fn show() {
  let held = [shown([parseInt(lastWord(inner.name)) ?? -1 for inner in outer]) for outer in Bin]
  let entries = ["{key}={map[key] ?? -1}" for key in map.keys]
  say "{shown(list)} {shown(copy)} {shown(bin0.rows[0])} {shown(bin1.rows[0])} {join(entries, ",")} {join(held, "")}"
}
command "cadd <a: Int> <b: Int>" { list.add(a); list.insert(b % list.count, b); show() }
command "cset <a: Int> <b: Int>" { if not list.isEmpty { list[a % list.count] = b }; show() }
command "ccut <a: Int> <b: Int>" { list.remove(b); if not list.isEmpty { list.removeAt(a % list.count) }; show() }
command "ccopy <a: Int> <b: Int>" { copy = list; copy.add(a); list.add(b); show() }
command "csort <a: Int> <b: Int>" { list.sortBy([(n + a) % (b + 1) for n in list]); show() }
command "cnest <a: Int> <b: Int>" { bin0.rows[0].add(a); bin1.rows = bin0.rows; bin0.rows[0].add(b); show() }
command "cput <a: Int> <b: Int>" { map["k{a}"] = b; show() }
command "cdrop <a: Int> <b: Int>" { map.remove("k{a}"); map.remove("k{b}"); show() }
command "cmove <a: Int> <b: Int>" { if a != b and bin(b) not in bin(a) { move(bin(a), bin(b)) }; show() }
command "cpour <a: Int> <b: Int>" {
  if a != b and bin(b) not in bin(a) { for inner in bin(a) { move(inner, bin(b)) } }
  show()
}
command "cchurn <a: Int> <b: Int>" {
  for i in 0 until 300 { list.add(i); let _ = shown([a, b, i]) }
  for _ in 0 until 300 { list.removeAt(list.count - 1) }
  show()
}
"#;

#[derive(Clone, Default)]
struct Model {
    list: Vec<usize>,
    copy: Vec<usize>,
    rows: [Vec<usize>; 2],
    map: BTreeMap<String, usize>,
    holders: [Option<usize>; THINGS],
}

impl Model {
    fn can_enter(&self, thing: usize, holder: usize) -> bool {
        !std::iter::successors(Some(holder), |&inner| self.holders[inner])
            .any(|outer| outer == thing)
    }

    fn apply(&mut self, verb: &str, a: usize, b: usize) {
        let Model { list, .. } = self;
        match verb {
            "add" => {
                list.push(a);
                list.insert(b % list.len(), b);
            }
            "set" if !list.is_empty() => {
                let at = a % list.len();
                list[at] = b;
            }
            "cut" => {
                list.iter().position(|&it| it == b).map(|at| list.remove(at));
                a.checked_rem(list.len()).map(|at| list.remove(at));
            }
            "copy" => {
                self.copy = [&list[..], &[a]].concat();
                list.push(b);
            }
            "sort" => list.sort_by_key(|n| (n + a) % (b + 1)),
            "nest" => {
                self.rows = [&[a, b][..], &[a]].map(|more| [&self.rows[0][..], more].concat())
            }
            "put" => _ = self.map.insert(format!("k{a}"), b),
            "drop" => self.map.retain(|key, _| ![format!("k{a}"), format!("k{b}")].contains(key)),
            "move" if self.can_enter(a, b) => self.holders[a] = Some(b),
            "pour" if self.can_enter(a, b) => {
                self.holders = self.holders.map(|it| if it == Some(a) { Some(b) } else { it })
            }
            _ => {}
        }
    }

    fn shown(&self) -> String {
        let Model { list, copy, rows: [first, second], map, holders } = self;
        let entries: Vec<_> = map.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let held = |outer| {
            format!("{:?}", Vec::from_iter((0..THINGS).filter(|&it| holders[it] == Some(outer))))
        };
        format!(
            "{list:?} {copy:?} {first:?} {second:?} {} {}",
            entries.join(","),
            String::from_iter((0..THINGS).map(held))
        )
    }
}

#[test]
fn random_changes_and_undo_agree_with_a_model() {
    let bins: String = (0..THINGS).map(|n| format!("object bin{n}: Bin \"bin {n}\"\n")).collect();
    let verbs = [
        "add", "add", "set", "cut", "cut", "copy", "sort", "nest", "put", "drop", "move", "move",
        "pour", "churn",
    ];
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut history =
            vec![Model { list: vec![5], rows: [vec![2], vec![2]], ..Model::default() }];
        let mut steps = Vec::new();
        while steps.len() < 500 {
            if random.u8(..6) == 0 {
                for _ in 0..random.usize(..history.len().min(6)) {
                    history.pop();
                    steps.push(("undo".to_owned(), None));
                }
            }
            let (verb, a, b) =
                (random.choice(verbs).unwrap(), random.usize(..THINGS), random.usize(..THINGS));
            let mut model = history.last().unwrap().clone();
            model.apply(verb, a, b);
            steps.push((format!("c{verb} {a} {b}"), Some(model.shown())));
            history.push(model);
        }
        let commands: Vec<_> = steps.iter().map(|(command, _)| command.as_str()).collect();
        let replies = replies(&format!("{COMMANDS}{bins}"), &commands);
        assert_eq!(replies.len(), steps.len());
        for (at, ((_, expected), reply)) in steps.iter().zip(replies).enumerate() {
            assert!(
                expected.as_ref().is_none_or(|it| *it == reply),
                "{:?}\n{expected:?}\n{reply}",
                &commands[..=at]
            );
        }
    }
}

#[test]
fn what_a_turn_puts_in_older_values_outlasts_its_temporaries() {
    let source = r#"
        var notes: [Text] = []
        var shelves: [Int: [Text]] = [:]
        fn litter(count: Int) { for n in 1 to count { let _ = "litter {n}" } }
        command "note <n: Int>" {
          let shelf = ["first {turns}"]
          litter(n)
          shelf.add("second {turns}")
          notes.add("note {turns}")
          shelves[turns] = shelf
          say "Noted."
        }
        command "recite" takes 0 {
          litter(20)
          say join(notes + [join(shelves[turn] ?? [], " ") for turn in 0 until turns], ", ")
        }"#;
    let commands = ["note 5", "note 5", "note 9000", "note 5", "undo", "note 5", "recite"];
    let notes = (0..4).map(|turn| format!("note {turn}"));
    let shelves = (0..4).map(|turn| format!("first {turn} second {turn}"));
    assert_eq!(replies(source, &commands)[6], notes.chain(shelves).collect::<Vec<_>>().join(", "));
}
