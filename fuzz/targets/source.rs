#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| _ = advc_fuzz::source(input));
