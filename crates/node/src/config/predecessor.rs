//! The table `[handover]` of a definition: whose key its members take over.

use mpcith_threshold::ceremony::handover::{Handover, StandIn};
use mpcith_xmss::VerifyingKey;
use mpcith_xmss::prf::digest;
use mpcith_xmss::tree::Tree;
use serde::Deserialize;

use super::{Address, Member, Name, quorum, require_distinct};
use crate::{Error, PublicKey, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Section {
    public_key: String,
    from: u32,
    corrupt: Option<usize>,
    #[serde(default)]
    member: Vec<OldMember>,
}

/// A member of the term before.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OldMember {
    /// What messages call it.
    pub name: Name,
    /// Its identity.
    pub key: PublicKey,
    #[serde(default)]
    absent: bool,
    stand_in: Option<Name>,
    /// Nobody calls it, but its entry may be copied whole.
    #[serde(rename = "address")]
    _address: Option<Address>,
}

/// The term before a definition's.
#[derive(Clone, Debug)]
pub struct Predecessor {
    /// Its sizes and key, and who takes part.
    pub handover: Handover,
    /// In the order of its own definition.
    pub members: Vec<OldMember>,
}

impl Predecessor {
    pub(super) fn new(section: Section, new: &[Member], tree: Tree) -> Result<Self> {
        let Section { public_key, from, corrupt, member: members } = section;
        let refuse = |reason: String| Error::Parameters(format!("in [handover]: {reason}"));
        let explain = |error: Error| refuse(error.to_string());
        let old = quorum(members.len(), corrupt).map_err(explain)?;
        require_distinct(members.iter().map(|member| (&member.name, member.key)))
            .map_err(explain)?;
        if let Some(both) = new.iter().find(|new| members.iter().any(|old| old.key == new.key)) {
            let name = &both.name;
            return Err(refuse(format!(
                "{name} has an old member's key; it needs a new directory"
            )));
        }
        let public_key = hex::decode(public_key.trim()).ok();
        let public_key =
            public_key.filter(|key| VerifyingKey::from_bytes(tree.scheme(), key).is_ok());
        let public_key = public_key.ok_or_else(|| {
            refuse("public_key is not a key as `threshold status` prints it".into())
        })?;
        if !tree.epochs().contains(&from) {
            return Err(explain(mpcith_xmss::Error::OutsideWindow(from).into()));
        }

        let (mut givers, mut stand_in) = (vec![], None);
        for (member, seat) in members.iter().zip(1..) {
            match &member.stand_in {
                None if member.absent => {}
                None => givers.push(seat),
                Some(_) if stand_in.is_some() => {
                    return Err(refuse("there is one stand_in at most".into()));
                }
                Some(name) => {
                    let index = new.iter().position(|new| new.name == *name);
                    let index = index.ok_or_else(|| refuse(format!("{name} is no new member")))?;
                    stand_in = Some(StandIn { seat, member: index + 1 });
                }
            }
        }
        let handover = Handover { old, public_key, from: from.into(), givers, stand_in };
        handover.check().map_err(explain)?;
        Ok(Self { handover, members })
    }

    /// A hash of what can never change: the key, and whose fences count.
    pub(super) fn id(&self) -> [u8; 32] {
        let keys: Vec<_> = self.members.iter().map(|member| member.key.0).collect();
        let corrupt = [self.handover.old.corrupt() as u8];
        digest("predecessor", &[&self.handover.public_key, &corrupt, keys.as_flattened()])
    }
}
