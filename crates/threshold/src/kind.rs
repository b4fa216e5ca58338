//! The kinds of round, which frames carry and errors name.

use core::fmt;

macro_rules! kinds {
    ($($name:ident: $text:literal,)*) => {
        /// What a round's messages hold. The order is part of the wire format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind {
            $(#[doc = $text] $name,)*
        }

        impl Kind {
            /// Every kind.
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];
        }

        impl fmt::Display for Kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$name => $text,)* })
            }
        }
    };
}

kinds! {
    Certificate: "the signatures on the current key",
    Progress: "how far each member has come",
    AgreeProgress: "comparing where to resume",
    Contribution: "contributions to the shared keys",
    Commitment: "commitments to the shared keys",
    AgreeKeys: "comparing the shared keys",
    Parameter: "opening the public parameter",
    Nonce: "randomness for fresh masks",
    AgreeNonce: "comparing that randomness",
    Square: "opening masked squares",
    ToRelay: "masked products, to their relay",
    FromRelay: "masked products, from their relay",
    Fold: "a step of the check of tuples",
    AgreeTranscript: "comparing the check's transcript",
    Verdict: "the end of the check of tuples",
    Sbox: "opening masked inputs of S-boxes",
    Table: "opening a piece of the table",
    AgreeTable: "comparing a piece of the table",
    AgreeRecord: "comparing the finished key",
    Signature: "signing the finished key",
    Offer: "the key that is handed over",
    BridgeKey: "contributions to the keys of the bridge",
    BridgeCommitment: "commitments to the keys of the bridge",
    Seat: "the keys of an absent member",
    Rows: "a piece of the old table",
    Bridge: "opening the old masks to the new members",
}
