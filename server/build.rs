//! Compresses the page's assets, and names their version by a digest.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let mut version = DefaultHasher::new();
    for (folder, name) in [("web/dist", "page.js"), ("web/dist", "page.css"), ("web", "icon.svg")] {
        let source = Path::new(folder).join(name);
        println!("cargo::rerun-if-changed={}", source.display());
        let bytes = fs::read(source)?;
        version.write(&bytes);
        let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
        gzip.write_all(&bytes)?;
        fs::write(out.join(format!("{name}.gz")), gzip.finish()?)?;
        fs::write(out.join(name), bytes)?;
    }
    println!("cargo::rustc-env=PAGE_VERSION={:016x}", version.finish());
    Ok(())
}
