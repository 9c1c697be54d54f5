//! Compresses the page's assets, and names their version by a digest.

use std::hash::{DefaultHasher, Hasher};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use zopfli::{Format, Options};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let mut version = DefaultHasher::new();
    for (folder, name) in [("web/dist", "page.js"), ("web/dist", "page.css"), ("web", "icon.svg")] {
        let source = Path::new(folder).join(name);
        println!("cargo::rerun-if-changed={}", source.display());
        let bytes = fs::read(source)?;
        version.write(&bytes);
        let gzip = fs::File::create(out.join(format!("{name}.gz")))?;
        // Further passes slow the build and save next to nothing.
        let one_pass = Options { iteration_count: NonZeroU64::MIN, ..Options::default() };
        zopfli::compress(one_pass, Format::Gzip, &bytes[..], gzip)?;
        fs::write(out.join(name), bytes)?;
    }
    println!("cargo::rustc-env=PAGE_VERSION={:016x}", version.finish());
    Ok(())
}
