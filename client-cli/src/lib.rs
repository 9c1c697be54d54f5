//! The Noughts terminal client.
