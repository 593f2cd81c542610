//! Appending short texts by copies of a fixed width, which compile to one vector move where a copy
//! of the true length would call `memcpy`.

/// The bytes copied for any short text. What lies past its end is overwritten by the next.
pub(super) const WIDTH: usize = 32;

/// A text that is written many times.
#[derive(Clone, Default)]
pub(super) struct Snippet {
    short: [u8; WIDTH],
    len: usize,
    long: Box<[u8]>,
}

impl Snippet {
    pub(super) fn new(text: &str) -> Self {
        let mut snippet = Self { len: text.len(), ..Self::default() };
        match snippet.short.get_mut(..text.len()) {
            Some(short) => short.copy_from_slice(text.as_bytes()),
            None => snippet.long = text.as_bytes().into(),
        }
        snippet
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }
}

pub(super) struct Buffer(Vec<u8>);

impl Buffer {
    /// Room for `size` bytes of text.
    pub(super) fn new(size: usize) -> Self {
        Self(vec![0; size + WIDTH])
    }

    pub(super) fn cursor(&mut self) -> Cursor<'_> {
        Cursor { bytes: &mut self.0, len: 0 }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

pub(super) struct Cursor<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

impl Cursor<'_> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn text(&mut self, text: &[u8]) {
        self.bytes[self.len..self.len + text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    /// Appends the first `len` bytes of `padded`.
    #[inline(always)]
    pub(super) fn short(&mut self, padded: &[u8; WIDTH], len: usize) {
        self.bytes[self.len..self.len + WIDTH].copy_from_slice(padded);
        self.len += len;
    }

    #[inline(always)]
    pub(super) fn snippet(&mut self, snippet: &Snippet) {
        if snippet.len <= WIDTH {
            self.short(&snippet.short, snippet.len);
        } else {
            self.text(&snippet.long);
        }
    }

    /// Takes back the last `bytes` bytes, such as a separator after the last item.
    #[inline(always)]
    pub(super) fn undo(&mut self, bytes: usize) {
        self.len -= bytes;
    }
}
