//! Enums whose list of values cannot fall behind.

/// Declares an enum with an `ALL`, by which other crates notice a variant that is new to them.
macro_rules! listed {
    ($(#[$about:meta])* pub enum $name:ident { $($(#[$note:meta])* $value:ident,)+ }) => {
        $(#[$about])*
        pub enum $name {
            $($(#[$note])* $value,)+
        }

        impl $name {
            /// Every value, in the order of declaration.
            pub const ALL: &[$name] = &[$($name::$value),+];
        }
    };
}

pub(crate) use listed;
