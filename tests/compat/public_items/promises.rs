//! Lists what a program written against the libraries may rely on, so that additions change no entry.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Libraries;
use super::signature::{signature, signature_of_function};
use crate::checker::text;

/// Traits that the compiler derives and that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

/// Signatures, by the public path of what they belong to.
pub(super) fn of(libraries: &Libraries) -> BTreeMap<String, String> {
    let mut walk = Walk { libraries, promises: BTreeMap::new() };
    for (name, library) in libraries {
        walk.item(library, name, at(library, &library["root"]));
    }
    walk.promises
}

fn at<'a>(library: &'a Value, id: &Value) -> &'a Value {
    &library["index"][id.to_string()]
}

/// The items with these ids. A private field of a tuple is null.
fn all<'a>(library: &'a Value, ids: &'a Value) -> impl Iterator<Item = &'a Value> {
    ids.as_array().unwrap().iter().map(|id| at(library, id))
}

fn is_exhaustive(item: &Value) -> bool {
    !item["attrs"].as_array().unwrap().contains(&"non_exhaustive".into())
}

struct Walk<'a> {
    libraries: &'a Libraries,
    promises: BTreeMap<String, String>,
}

impl Walk<'_> {
    fn promise(&mut self, name: impl Into<String>, signature: impl Into<String>) {
        self.promises.insert(name.into(), signature.into());
    }

    fn members(&mut self, library: &Value, path: &str, ids: &Value) {
        for member in all(library, ids).filter(|member| !member.is_null()) {
            let name =
                member["name"].as_str().unwrap_or_else(|| text(&member["inner"]["use"]["name"]));
            // A field and a method may share a name.
            let joint = if member["inner"]["struct_field"].is_null() { "::" } else { "." };
            self.item(library, &format!("{path}{joint}{name}"), member);
        }
    }

    fn item(&mut self, library: &Value, path: &str, item: &Value) {
        let (kind, inner) = item["inner"].as_object().unwrap().iter().next().unwrap();
        match kind.as_str() {
            "module" => self.members(library, path, &inner["items"]),
            "use" => self.export(library, path, inner),
            "struct" | "variant" => {
                self.promise(path, format!("{kind} {}", signature(library, &inner["generics"])));
                self.fields(library, path, item, &inner["kind"]);
            }
            "enum" => {
                self.promise(path, format!("enum {}", signature(library, &inner["generics"])));
                self.members(library, path, &inner["variants"]);
                // Their order decides comparisons, and casts to a number.
                let names: Vec<_> =
                    all(library, &inner["variants"]).map(|one| text(&one["name"])).collect();
                if is_exhaustive(item) && inner["has_stripped_variants"] == false {
                    self.promise(format!("{path} has no other variants"), names.join(", "));
                }
            }
            "function" => {
                self.promise(path, signature_of_function(library, inner));
                if inner["header"]["is_const"] == true {
                    self.promise(format!("{path} is const"), "");
                }
            }
            "constant" => {
                let value = inner["const"]["value"]
                    .as_str()
                    .unwrap_or_else(|| text(&inner["const"]["expr"]));
                self.promise(path, format!("{} = {value}", signature(library, &inner["type"])));
            }
            "static" | "assoc_const" | "assoc_type" | "type_alias" => {
                self.promise(path, signature(library, &inner["type"]));
            }
            "struct_field" => self.promise(path, signature(library, inner)),
            _ => panic!("{path} is a {kind}, which this check has yet to learn"),
        }
        if inner["impls"].is_array() {
            for block in all(library, &inner["impls"]) {
                self.implementation(library, path, &block["inner"]["impl"]);
            }
        }
    }

    /// Follows a `pub use`, also into another of the libraries, since an item may move between them.
    fn export(&mut self, library: &Value, path: &str, export: &Value) {
        assert_eq!(export["is_glob"], false, "{path} is a glob, which this check has yet to learn");
        let own = at(library, &export["id"]);
        if !own.is_null() {
            return self.item(library, path, own);
        }
        let origin = &library["paths"][export["id"].to_string()]["path"];
        let Some(other) = self.libraries.get(text(&origin[0])) else {
            return self.promise(path, origin.to_string());
        };
        let mut paths = other["paths"].as_object().unwrap().iter();
        let (id, _) = paths.find(|(_, summary)| summary["path"] == *origin).unwrap();
        self.item(other, path, &other["index"][id]);
    }

    /// Where a literal or a pattern can name every field, none may be added.
    fn fields(&mut self, library: &Value, path: &str, item: &Value, kind: &Value) {
        let named = if kind["plain"].is_object() { &kind["plain"] } else { &kind["struct"] };
        let (shape, ids) = match (named.is_object(), kind["tuple"].is_array()) {
            (true, _) => ("named", &named["fields"]),
            (_, true) => ("tuple", &kind["tuple"]),
            _ => ("unit", &Value::Array(Vec::new())),
        };
        self.members(library, path, ids);
        let names: Option<Vec<_>> = all(library, ids).map(|field| field["name"].as_str()).collect();
        let all_public = names.filter(|_| named["has_stripped_fields"] != true);
        if let Some(mut names) = all_public.filter(|_| is_exhaustive(item)) {
            names.sort_unstable();
            self.promise(format!("{path} has no other fields"), format!("{shape} {names:?}"));
        }
    }

    fn implementation(&mut self, library: &Value, path: &str, block: &Value) {
        if block["trait"].is_null() {
            return self.members(library, path, &block["items"]);
        }
        let implemented = signature(library, &block["trait"]);
        let is_unstable = UNSTABLE_TRAITS.contains(&implemented.as_str());
        if is_unstable || block["is_negative"] == true || !block["blanket_impl"].is_null() {
            return;
        }
        let subject = signature(library, &block["for"]);
        let is_own = subject.split('<').next() == path.rsplit("::").next();
        let name = match is_own {
            true => format!("{path} implements {implemented}"),
            false => format!("{path}: {subject} implements {implemented}"),
        };
        for member in
            all(library, &block["items"]).filter(|one| one["inner"]["assoc_type"].is_object())
        {
            self.item(library, &format!("{name}, with {}", text(&member["name"])), member);
        }
        self.promise(name, signature(library, &block["generics"]));
    }
}
