//! The XOF, and field elements from it (SDitH v1.1, section 3.2.2).

use mpcith_field::small::{SIFT_SLACK, keep_below_251};
use mpcith_field::{Backend, Secret};
use mpcith_hypercube::Group;
use mpcith_symmetric::keccak::{Mode, SingleHash, SingleReader};

use super::V1;

impl V1 {
    /// XOF.Init.
    pub(super) fn xof(&self, seed: &[u8]) -> SingleReader {
        SingleHash::new(Mode::shake(self.seed_len())).absorb(seed).reader()
    }

    /// XOF.SampleFieldElements, for a stream that will be read again.
    ///
    /// Modulo 251 the text reads byte by byte. The known answers read in blocks, and lose what is
    /// left of the last: a whole further block, if nothing is left.
    pub(super) fn sample_field_elements(
        &self,
        backend: Backend,
        stream: &mut SingleReader,
        len: usize,
    ) -> Secret {
        let (mut elements, mut filled) = (Secret::zeroed(len), 0);
        if self.code.group() == Group::Xor {
            stream.read(&mut elements);
            return elements;
        }
        let block_len = len + len / 32;
        let mut block = Secret::zeroed(block_len + SIFT_SLACK);
        while filled < len {
            stream.read(&mut block[..block_len]);
            let ends_kept = Group::Mod251.contains(&block[block_len - 1..block_len]);
            let kept = keep_below_251(backend, &mut block, block_len);
            let used = kept.min(len - filled);
            elements[filled..][..used].copy_from_slice(&block[..used]);
            filled += used;
            if filled == len && used == kept && ends_kept {
                stream.read(&mut block[..block_len]);
            }
        }
        elements
    }
}
