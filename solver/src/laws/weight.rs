//! Roughly how much memory drafts and laws take up, to keep them within the budget.

use advc_vm::image::Value;

use super::commands::Promise;
use super::drafts::{Draft, Hearing, Naming};
use super::{Law, Test};
use crate::model::variables::Var;
use crate::moves::Deed;

/// What the allocator adds to each block.
const BLOCK_BYTES: usize = 16;

pub trait Weight {
    fn bytes(&self) -> usize;
}

fn block<T>(items: &Vec<T>) -> usize {
    size_of_val(items) + items.capacity() * size_of::<T>() + BLOCK_BYTES
}

impl<T: Weight> Weight for Vec<T> {
    fn bytes(&self) -> usize {
        size_of_val(self) + BLOCK_BYTES + self.iter().map(T::bytes).sum::<usize>()
    }
}

impl Weight for (Var, Vec<Value>) {
    fn bytes(&self) -> usize {
        size_of_val(&self.0) + block(&self.1)
    }
}

impl Weight for Draft {
    fn bytes(&self) -> usize {
        size_of_val(self) + self.0.bytes() + block(&self.1.writes)
    }
}

impl Weight for (Deed, Promise) {
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

impl Weight for Hearing {
    fn bytes(&self) -> usize {
        self.watched.values().chain([&self.present, &self.willing]).map(Weight::bytes).sum()
    }
}

impl Weight for Naming {
    fn bytes(&self) -> usize {
        self.iter().map(Weight::bytes).sum()
    }
}

impl Weight for Test {
    fn bytes(&self) -> usize {
        size_of_val(&self.slot) + block(&self.facts)
    }
}

impl Weight for Law {
    fn bytes(&self) -> usize {
        size_of_val(self) + self.tests.bytes() + block(&self.changes)
    }
}
