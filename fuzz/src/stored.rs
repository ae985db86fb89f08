//! A damaged store gives the right answer, or says that it is damaged.

use std::sync::LazyLock;

use codefathom_index::{Error, MemoryStore, Part, Row, Store};
use codefathom_model::{Body, Links, Outline, unpack};

use crate::{
    SHOP,
    project::{export, files_of, update},
};

/// Each four bytes of the input spoil one byte: they give its row, its place and the bits to flip.
/// Row 0 is the manifest, and no bits at all cut the row short.
struct Damaged<S> {
    store: S,
    blows: Vec<u8>,
}

impl<S> Damaged<S> {
    fn spoil(&self, row: Row, mut bytes: Vec<u8>) -> Vec<u8> {
        for &[target, high, low, bits] in self.blows.as_chunks().0 {
            if Row::from(target % 64) == row && !bytes.is_empty() {
                let place = usize::from(u16::from_be_bytes([high, low])) % bytes.len();
                bytes[place] ^= bits;
                bytes.truncate(if bits == 0 { place } else { usize::MAX });
            }
        }
        bytes
    }
}

impl<S: Store> Store for Damaged<S> {
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.store.manifest()?.map(|it| self.spoil(0, it)))
    }

    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error> {
        let bytes = self.spoil(row, self.store.get(part, row)?);
        // Checksums keep nearly all damage from the decoder, which must not panic on the rest.
        match part {
            Part::Outline => _ = unpack::<Outline>(&bytes),
            Part::Body => _ = unpack::<Body>(&bytes),
            Part::Links => _ = unpack::<Links>(&bytes),
            Part::Terms | Part::Records => {}
        }
        Ok(bytes)
    }

    fn add(&self, part: Part, bytes: &[u8]) -> Result<Row, Error> {
        self.store.add(part, bytes)
    }

    fn remove(&self, part: Part, row: Row) -> Result<(), Error> {
        self.store.remove(part, row)
    }

    /// The next input must find the store as it was.
    fn commit(&self, _manifest: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn condemn(&self) {}
}

pub fn check(blows: &str) {
    static SOUND: LazyLock<(MemoryStore, Vec<u8>)> = LazyLock::new(|| {
        let store = MemoryStore::default();
        let built = update(files_of(SHOP), store.begin());
        (store, export(&built.expect("the shop is indexed")).expect("and exported"))
    });
    let store = Damaged { store: SOUND.0.begin(), blows: blows.into() };
    match update(files_of(SHOP), store).map_err(Into::into).and_then(|it| export(&it)) {
        Ok(answer) => assert!(answer == SOUND.1, "the damage has changed the export"),
        Err(error) => assert_eq!(error.code, "index_damaged", "{error}"),
    }
}
