//! Reads the little-endian fields of a record one after another. Past the end each gives `None`.

/// The bytes of a record that are still to be read.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    #[inline]
    pub fn bytes(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline]
    fn array<const LENGTH: usize>(&mut self) -> Option<[u8; LENGTH]> {
        self.bytes(LENGTH as u64)?.first_chunk().copied()
    }

    #[inline]
    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    /// Reads a process or thread id, where -1 is the kernel or a task that had gone.
    #[inline]
    pub fn id(&mut self) -> Option<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// Reads a field that only some layouts have. The outer `None` is a record that is too short.
    #[inline]
    pub fn u64_if(&mut self, is_present: bool) -> Option<Option<u64>> {
        if is_present {
            self.u64().map(Some)
        } else {
            Some(None)
        }
    }

    /// Reads the rest as text, up to its first zero byte.
    pub fn text(self) -> &'a [u8] {
        &self.0[..memchr::memchr(0, self.0).unwrap_or(self.0.len())]
    }

    /// Reads a length, and that many bytes of padded text.
    pub fn string(&mut self) -> Option<String> {
        let length = self.u32()?;
        Some(crate::base::encoding::decode(Self(self.bytes(length.into())?).text()).into_owned())
    }

    /// Reads all the rest as numbers.
    #[inline]
    pub fn words(self) -> impl DoubleEndedIterator<Item = u64> + Clone + use<'a> {
        self.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }
}

/// A record: `u32` type, `u16` misc, `u16` size, and its body.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: u32,
    pub misc: u16,
    pub body: Fields<'a>,
}

impl<'a> Record<'a> {
    pub const HEADER_BYTES: usize = 8;

    /// The size that the record at the start of `bytes` claims, if its header is there.
    #[inline]
    pub fn size(bytes: &[u8]) -> Option<usize> {
        Fields(bytes.get(6..)?).u16().map(usize::from)
    }

    /// Takes a whole record off the start of `bytes`.
    #[inline]
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let mut fields = Fields(bytes.split_off(..Self::size(bytes)?)?);
        let kind = fields.u32()?;
        let misc = fields.u16()?;
        let _size = fields.u16()?;
        Some(Self {
            kind,
            misc,
            body: fields,
        })
    }
}

/// The types of records: the kernel's from `linux/perf_event.h`, and from 64 up perf's own.
pub mod kind {
    pub const MMAP: u32 = 1;
    pub const LOST: u32 = 2;
    pub const COMM: u32 = 3;
    pub const FORK: u32 = 7;
    pub const SAMPLE: u32 = 9;
    pub const MMAP2: u32 = 10;
    pub const LOST_SAMPLES: u32 = 13;
    pub const SWITCH: u32 = 14;
    pub const SWITCH_CPU_WIDE: u32 = 15;
    pub const KSYMBOL: u32 = 17;
    pub const CALLCHAIN_DEFERRED: u32 = 22;
    pub const ATTR: u32 = 64;
    pub const TRACING_DATA: u32 = 66;
    pub const BUILD_ID: u32 = 67;
    pub const FINISHED_ROUND: u32 = 68;
    pub const AUXTRACE: u32 = 71;
    pub const EVENT_UPDATE: u32 = 78;
    pub const FEATURE: u32 = 80;
    pub const COMPRESSED: u32 = 81;
    pub const COMPRESSED2: u32 = 83;
}
