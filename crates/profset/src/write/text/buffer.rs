//! Appending short texts by copies of a fixed width, which compile to one or two vector moves where
//! a copy of the true length would call `memcpy`. What lies past a text's end is overwritten by the
//! next. Each function takes the place to write at and returns the next one.

/// The widest fixed copy, and so the room that a buffer must have to spare.
pub(super) const WIDTH: usize = 32;

/// A text of under `N` bytes, with its length in the last one.
#[derive(Clone, Copy)]
pub(super) struct Short<const N: usize>([u8; N]);

impl<const N: usize> Short<N> {
    pub(super) const EMPTY: Self = Self([0; N]);

    #[inline]
    pub(super) fn new(text: &str) -> Option<Self> {
        let mut bytes = [0; N];
        bytes[..N - 1].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        bytes[N - 1] = text.len() as u8;
        Some(Self(bytes))
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0[N - 1].into()
    }

    #[inline(always)]
    pub(super) fn write(&self, to: &mut [u8], at: usize) -> usize {
        // Read first: a load that follows the store would wait for its address.
        let len = self.len();
        to[at..at + N].copy_from_slice(&self.0);
        at + len
    }
}

#[inline(always)]
pub(super) fn write_byte(byte: u8, to: &mut [u8], at: usize) -> usize {
    to[at] = byte;
    at + 1
}

#[inline(always)]
pub(super) fn write_text(text: &str, to: &mut [u8], at: usize) -> usize {
    to[at..at + text.len()].copy_from_slice(text.as_bytes());
    at + text.len()
}

/// Texts that are written many times, at the narrowest width that holds them all.
pub(super) enum Texts {
    Narrow(Vec<Short<8>>),
    Wide(Vec<Short<WIDTH>>),
    Long(Vec<String>),
}

impl Texts {
    pub(super) fn new(texts: Vec<String>) -> Self {
        fn shortened<const N: usize>(texts: &[String]) -> Option<Vec<Short<N>>> {
            texts.iter().map(|text| Short::new(text)).collect()
        }
        let short =
            shortened(&texts).map(Self::Narrow).or_else(|| shortened(&texts).map(Self::Wide));
        short.unwrap_or(Self::Long(texts))
    }

    /// No less than the bytes of the texts at `places`.
    pub(super) fn size_bound(&self, places: impl ExactSizeIterator<Item = usize>) -> usize {
        match self {
            Self::Narrow(_) => 7 * places.len(),
            Self::Wide(texts) => places.map(|place| texts[place].len()).sum(),
            Self::Long(texts) => places.map(|place| texts[place].len()).sum(),
        }
    }

    #[inline(always)]
    pub(super) fn write(
        &self,
        places: impl Iterator<Item = usize>,
        to: &mut [u8],
        at: usize,
    ) -> usize {
        match self {
            Self::Narrow(texts) => places.fold(at, |at, place| texts[place].write(to, at)),
            Self::Wide(texts) => places.fold(at, |at, place| texts[place].write(to, at)),
            Self::Long(texts) => places.fold(at, |at, place| write_text(&texts[place], to, at)),
        }
    }
}
