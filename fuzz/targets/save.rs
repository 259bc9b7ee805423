#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    advc_fuzz::save(input);
});
