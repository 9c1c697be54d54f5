//! Joins the page's modules, so that it loads in one request and building it needs only cargo.
//!
//! It reads the subset of JavaScript that `web/eslint.config.js` enforces: named imports without
//! cycles, exported declarations, and no string that spans lines or holds a comment's opening.

use std::fs;
use std::io::{self, Error};
use std::path::{Path, PathBuf};

/// The entry module and all that it imports, each in a scope of its own.
pub(crate) fn script(entry: &Path) -> io::Result<String> {
    let mut bundle = Bundle::default();
    bundle.add(entry)?;
    Ok(bundle.text)
}

/// Every style sheet in the folder, in the order of their names.
pub(crate) fn styles(folder: &Path) -> io::Result<String> {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    paths.sort();
    paths.iter().map(|path| read_bare(path)).collect()
}

#[derive(Default)]
struct Bundle {
    text: String,
    done: Vec<PathBuf>,
    open: Vec<PathBuf>,
}

impl Bundle {
    /// Adds a module after its imports, and gives the number under which its exports stand.
    fn add(&mut self, path: &Path) -> io::Result<usize> {
        let fault = |what: &str| Error::other(format!("{}: {what}", path.display()));
        let file = path.canonicalize().map_err(|error| fault(&error.to_string()))?;
        if let Some(number) = self.done.iter().position(|done| *done == file) {
            return Ok(number);
        }
        if self.open.contains(&file) {
            return Err(fault("imports itself through a cycle"));
        }
        self.open.push(file.clone());

        let source = read_bare(path)?;
        let mut rest = source.as_str();
        let mut body = String::new();
        while let Some(import) = rest.strip_prefix("import ") {
            let unreadable = || fault("an import must read `import { a } from \"./b.js\";`");
            let (names, tail) = import.split_once(" from \"").ok_or_else(unreadable)?;
            let (target, tail) = tail.split_once("\";\n").ok_or_else(unreadable)?;
            let number = self.add(&path.with_file_name(target))?;
            body += &format!("const {names} = ${number};\n");
            rest = tail;
        }
        let mut exports = Vec::new();
        for line in rest.split_inclusive('\n') {
            let declaration = line.strip_prefix("export ");
            if let Some(declaration) = declaration {
                let mut words = declaration.trim_start_matches("async ").split([' ', '(']);
                exports.push(words.nth(1).ok_or_else(|| fault("an export has no name"))?);
            }
            body += declaration.unwrap_or(line);
        }

        let (number, exports) = (self.done.len(), exports.join(", "));
        self.text +=
            &format!("const ${number} = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
        self.open.pop();
        self.done.push(file);
        Ok(number)
    }
}

/// A file without its comments, indentation and blank lines.
fn read_bare(path: &Path) -> io::Result<String> {
    let source = fs::read_to_string(path)?;
    let mut parts = source.split("/*");
    let mut code = parts.next().unwrap_or_default().to_owned();
    code.extend(parts.filter_map(|part| Some(part.split_once("*/")?.1)));
    let lines = code.lines().map(str::trim);
    let kept = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    Ok(kept.flat_map(|line| [line, "\n"]).collect())
}
