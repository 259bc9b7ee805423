//! Flattens the values that kinds and objects give a member into runs of entities.

use std::cmp::Reverse;

use advc_vm::image::{Column, EntityId, Value};

use crate::model::Given;

/// The ranges in `given` are nested or apart, as classes are, and the innermost wins.
pub fn column(first: EntityId, count: u32, given: &mut [Given], otherwise: Value) -> Column {
    given.sort_by_key(|given| (given.first, Reverse(given.count), given.depth));
    let mut runs: Vec<(u32, Value)> = Vec::new();
    let mut reached = first;
    let mut fill = |end: EntityId, value: Value| {
        match runs.last_mut() {
            _ if end <= reached => return,
            Some((length, last)) if *last == value => *length += end - reached,
            _ => runs.push((end - reached, value)),
        }
        reached = end;
    };
    let mut open = vec![(first + count, otherwise)];
    for given in given.iter().filter(|given| given.count > 0) {
        while let Some((end, value)) = open.pop_if(|(end, _)| *end <= given.first) {
            fill(end, value);
        }
        open.last().into_iter().for_each(|(_, value)| fill(given.first, *value));
        open.push((given.first + given.count, given.value));
    }
    open.into_iter().rev().for_each(|(end, value)| fill(end, value));
    Column { first, runs }
}
