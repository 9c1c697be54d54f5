//! The bots of Noughts: levels, search, review and the Gomocup engine protocol.
