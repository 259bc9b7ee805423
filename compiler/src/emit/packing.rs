//! Packs the text of a story that has a great deal, to halve the memory and the time that loading it takes.

use advc_vm::image::{Strings, Symbol};
use fsst::Compressor;
use rayon::prelude::*;

/// With less text, a game would gain less than a millisecond and every build would lose more.
const LEAST_BYTES: usize = 4 << 20;
/// The length of the pieces among which a sample is chosen.
const PIECE_BYTES: usize = 256;
/// The strings that one thread packs at a time.
const BATCH: usize = 512;

pub fn pack(strings: &mut Strings) {
    if strings.text.len() < LEAST_BYTES {
        return;
    }
    let coder = Compressor::train(&strings.text.as_bytes().chunks(PIECE_BYTES).collect());
    let ids = (0..strings.ends.len() as u32).into_par_iter();
    let batches: Vec<_> = ids.chunks(BATCH).map(|ids| pack_batch(&coder, strings, &ids)).collect();
    // Text with few repeats, in a script with many letters, can grow.
    if batches.iter().map(|(codes, _)| codes.len()).sum::<usize>() >= strings.text.len() {
        return;
    }
    let Strings { text, packed, ends } = strings;
    let symbols = coder.symbol_table().iter().zip(coder.symbol_lengths());
    packed.symbols =
        symbols.map(|(it, &length)| Symbol { bytes: it.to_u64().to_le_bytes(), length }).collect();
    // Memory that has been used already is the quickest to fill.
    packed.codes = std::mem::take(text).into_bytes();
    packed.codes.clear();
    ends.clear();
    for (codes, ends_in_batch) in batches {
        ends.extend(ends_in_batch.iter().map(|&end| packed.codes.len() as u32 + end as u32));
        packed.codes.extend(codes);
    }
}

/// Some strings' codes, and where those of each end.
fn pack_batch(coder: &Compressor, strings: &Strings, ids: &[u32]) -> (Vec<u8>, Vec<u64>) {
    let texts: Vec<_> = ids.iter().map(|&id| strings.get(id).as_bytes()).collect();
    let (mut codes, mut ends) = (Vec::new(), Vec::new());
    coder.compress_bulk_into::<{ Compressor::DEFAULT_BULK_LANES }>(&texts, &mut codes, &mut ends);
    codes.shrink_to_fit();
    (codes, ends)
}
