//! Packs the page's sources in `web/` into one script and one style sheet, plain and compressed.

mod bundle;

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web/styles");
    println!("cargo::rerun-if-changed=web/icon.svg");
    // Not the folder itself, where the type checker's `protocol.d.ts` is written from the built server.
    for source in fs::read_dir("web/src")? {
        let source = source?.path();
        if source.extension().is_none_or(|extension| extension != "ts") {
            println!("cargo::rerun-if-changed={}", source.display());
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let assets = [
        ("page.js", bundle::script(Path::new("web/src/main.js"))?),
        ("page.css", bundle::styles(Path::new("web/styles"))?),
        ("icon.svg", fs::read_to_string("web/icon.svg")?),
    ];

    let mut version = DefaultHasher::new();
    for (name, text) in assets {
        version.write(text.as_bytes());
        let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
        gzip.write_all(text.as_bytes())?;
        fs::write(out.join(format!("{name}.gz")), gzip.finish()?)?;
        fs::write(out.join(name), text)?;
    }
    println!("cargo::rustc-env=PAGE_VERSION={:016x}", version.finish());
    Ok(())
}
