//! Plain computation, beside Lua.

use super::Row;
use crate::Result;
use crate::figure::Figure;
use crate::job::race;
use crate::lab::Lab;
use crate::walk::Step;

pub const ROWS: &[Row] = &[
    Row::new("kernel-fib", "fib(30)", |lab| compare(lab, &[FIB], 1.0)),
    Row::new("kernel-sieve", "300 sieves of 16,000", |lab| compare(lab, &[SIEVE], 1.0)),
    Row::new("kernel-update", "2,000,000 updates on 100 things", |lab| {
        compare(lab, &[UPDATE], 1.0)
    }),
    Row::new("kernel-mean", "the geometric mean of the three", |lab| {
        compare(lab, &[FIB, SIEVE, UPDATE], 2.0)
    }),
];

/// The story's command, its result, and the same in Lua.
type Kernel = (&'static str, u32, &'static str);

const FIB: Kernel = (
    "fib",
    832_040,
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
     local total = fib(30)",
);

const SIEVE: Kernel = (
    "sieve",
    300 * 1862,
    "local function sieve(size)
       local prime, count = {}, 0
       for i = 1, size do prime[i] = true end
       for i = 2, size do
         if prime[i] then
           count = count + 1
           for multiple = i + i, size, i do prime[multiple] = false end
         end
       end
       return count
     end
     local total = 0
     for _ = 1, 300 do total = total + sieve(16000) end",
);

const UPDATE: Kernel = (
    "update",
    2_000_000,
    "local counters, total = {}, 0
     for i = 1, 100 do counters[i] = { tally = 0 } end
     for _ = 1, 20000 do
       for i = 1, 100 do local counter = counters[i]; counter.tally = counter.tally + 1 end
     end
     for i = 1, 100 do total = total + counters[i].tally end",
);

fn compare(lab: &Lab, kernels: &[Kernel], at_least: f64) -> Result<Figure> {
    let mut story = include_str!("../stories/kernels.adv").to_owned();
    story.extend(
        (0..100).map(|number| format!("object c{number}: Counter in yard {{ is scenery }}\n")),
    );
    let game = lab.game("kernels", &story)?;
    let mut means = [1.0, 1.0];
    for (command, result, lua) in kernels {
        let result = format!("Result {result}.");
        let ours = game.clone().playing(&[Step::new(*command, &[&result])]);
        let lua = lab.lua(command, &format!("{lua}\nprint('Result ' .. total .. '.')"))?;
        for (mean, seconds) in means.iter_mut().zip(race([&ours, &lua.printing(&result)])?) {
            *mean *= seconds.powf(1.0 / kernels.len() as f64);
        }
    }
    Ok(Figure::Faster { ours: means[0], peer: "Lua 5.4", theirs: means[1], at_least })
}
