//! libFuzzer's way in. `FUZZ_CHECK` names the check, so that one program serves all targets.

#![no_main]

use std::{env, sync::LazyLock};

use codefathom_fuzz::{Check, check_named, mutate, run};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static CHECK: LazyLock<Check> = LazyLock::new(|| {
    let name = env::var("FUZZ_CHECK").expect("FUZZ_CHECK is set, as by `cargo xtask fuzz`");
    check_named(&name).expect("FUZZ_CHECK names a check")
});

fuzz_target!(|input: &[u8]| run(*CHECK, &String::from_utf8_lossy(input)));

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    if seed.is_multiple_of(4) {
        return fuzzer_mutate(buffer, size, most);
    }
    let new = mutate(&String::from_utf8_lossy(&buffer[..size]), seed.into());
    let size = new.len().min(most);
    buffer[..size].copy_from_slice(&new.as_bytes()[..size]);
    size
});
