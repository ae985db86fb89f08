//! Builds fathom with profile-guided optimisation: once to count what runs, and again to use that.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::tools::{Result, Tools, WORKSPACE, cargo, children, execute, rustc};

/// What is asked of each project, the first with no index. Code that never runs is made small.
const TRAINING: [&str; 8] =
    ["index", "map", "dead", "cycles", "routes", "doctor", "export", "search parse the value"];

/// Trains on `corpora`, and prints the path of the binary.
pub fn run(corpora: &[String]) -> Result<()> {
    let folder = fs::canonicalize(WORKSPACE)?.join("target/tune");
    let (counts, profile) = (folder.join("counts"), folder.join("fathom.profdata"));
    let mut merge = Command::new(profdata()?);
    execute(Command::new(merge.get_program()).arg("--version"))
        .map_err(|error| format!("{error}; `rustup component add llvm-tools` installs it"))?;

    let tools = Tools::of(build(&folder, "profile-generate", &counts)?)?;
    _ = fs::remove_dir_all(&counts);
    for name in corpora {
        let root = tools.corpus(name)?;
        for command in TRAINING {
            // Threads would contend for the counters.
            execute(tools.fathom(&root).args(command.split(' ')).arg("--threads=1"))?;
        }
    }
    execute(merge.args(["merge", "-o"]).arg(&profile).args(children(&counts)?))?;
    println!("{}", build(&folder, "profile-use", &profile)?.display());
    Ok(())
}

fn build(folder: &Path, option: &str, path: &Path) -> Result<PathBuf> {
    let usual = env::var("RUSTFLAGS").unwrap_or_default();
    let own = format!("-C{option}={}", path.display());
    let flags = Vec::from_iter(usual.split_whitespace().chain([&*own])).join("\x1f");
    // With a target, the flags do not reach build scripts.
    let (host, mut build) = (rustc("host-tuple")?, cargo());
    build.args(["build", "--release", "--locked", "--bin=fathom", "--target", &host]);
    execute(build.arg("--target-dir").arg(folder).env("CARGO_ENCODED_RUSTFLAGS", flags))?;
    Ok(folder.join(host).join("release/fathom").with_extension(env::consts::EXE_EXTENSION))
}

/// The toolchain's own, or else one on the path, which must be of the same LLVM.
fn profdata() -> Result<PathBuf> {
    let name = Path::new("llvm-profdata").with_extension(env::consts::EXE_EXTENSION);
    let own = Path::new(&rustc("target-libdir")?).with_file_name("bin").join(&name);
    Ok(if own.exists() { own } else { name })
}
