//! What things start with, in random families of kinds.

use std::iter::successors;

use crate::replies;

const KINDS: usize = 24;

#[test]
fn a_thing_has_the_value_and_the_gathered_rules_of_its_nearest_kinds() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let parents: Vec<_> =
            (0..KINDS).map(|kind| (kind > 0).then(|| random.usize(..kind))).collect();
        let speaks: Vec<_> = (0..KINDS).map(|kind| kind == 0 || random.u8(..3) == 0).collect();
        let mut lines =
            vec!["kind K0 { const rank = 0; onKiss { say \"0 of {self.rank}.\" } }".to_owned()];
        for (kind, parent) in parents.iter().enumerate() {
            lines.push(format!("object o{kind}: K{kind} \"thing{kind}\" in hall"));
            let Some(parent) = parent else { continue };
            lines.push(format!("kind K{kind}: K{parent}"));
            if speaks[kind] {
                lines.push(format!("extend K{kind} {{ rank: {kind}; onKiss {{ say \"{kind} of {{self.rank}}.\" }} }}"));
            }
        }
        random.shuffle(&mut lines);

        let commands: Vec<_> = (0..KINDS).map(|kind| format!("kiss thing{kind}")).collect();
        let commands: Vec<_> = commands.iter().map(String::as_str).collect();
        for (kind, reply) in replies(&lines.join("\n"), &commands).iter().enumerate() {
            let nearest =
                successors(Some(kind), |&kind| parents[kind]).find(|&kind| speaks[kind]).unwrap();
            assert_eq!(*reply, format!("{nearest} of {nearest}."), "seed {seed}, kind {kind}");
        }
    }
}
