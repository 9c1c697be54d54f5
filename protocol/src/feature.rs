//! What a client and a server can do beyond the first release.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Something that a client must name in its `hello` before the server counts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// The client accepts variants, levels and reasons that it does not know.
    Variants,
    /// The client follows several games at once.
    Games,
}

impl Feature {
    const ALL: &[Feature] = &[Feature::Variants, Feature::Games];

    const fn name(self) -> &'static str {
        match self {
            Feature::Variants => "variants",
            Feature::Games => "games",
        }
    }
}

/// A set of features. It travels as a list of names, of which unknown ones are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u8);

impl Features {
    pub const NONE: Features = Features(0);

    /// The features among these names, in any case.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Features {
        let known = |name: &str| {
            Feature::ALL.iter().find(|feature| feature.name().eq_ignore_ascii_case(name.trim()))
        };
        names.into_iter().filter_map(known).copied().fold(Features::NONE, Features::with)
    }

    pub const fn with(self, feature: Feature) -> Features {
        Features(self.0 | 1 << feature as u8)
    }

    pub const fn has(self, feature: Feature) -> bool {
        self.0 & 1 << feature as u8 != 0
    }

    pub const fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Feature::ALL.iter().filter(move |&&feature| self.has(feature)).map(|feature| feature.name())
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<String>::deserialize(deserializer)?;
        Ok(Features::named(names.iter().map(String::as_str)))
    }
}

impl JsonSchema for Features {
    fn schema_name() -> Cow<'static, str> {
        "Features".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Names of features, such as `variants`. Unknown ones are ignored.",
            "type": "array",
            "items": { "type": "string" },
        })
    }
}
