//! gzip, zstd, xz and bzip2. Streams that were joined end to end read as one.

use std::io::{self, BufRead, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::damage::{damaged, truncated};
use super::expansion::Expansion;
use crate::base::limits::{self, EXPANSION_RATIO, STRONG_EXPANSION_RATIO, WINDOW_BYTES};
use crate::base::problem::Problem;
use crate::input::Stream;

/// A way in which a whole stream can be compressed.
#[derive(Clone, Copy)]
pub enum Compression {
    /// Deflate with gzip's header, as in `.gz` files and most pprof profiles.
    Gzip,
    /// Zstandard frames, as in `.zst` files.
    Zstd,
    /// LZMA2 in xz's container, as in `.xz` files.
    Xz,
    /// The format of `.bz2` files.
    Bzip2,
}

impl Compression {
    /// The compression of a file with these first bytes, if it has any.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // pzstd begins with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    /// What the file at `path` was called before it was compressed.
    pub fn plain_path(self, path: &str) -> &str {
        let extension = match self {
            Self::Gzip => ".gz",
            Self::Zstd => ".zst",
            Self::Xz => ".xz",
            Self::Bzip2 => ".bz2",
        };
        path.strip_suffix(extension).unwrap_or(path)
    }
}

/// Reads a compressed stream as its plain bytes, and fails once it has grown past the limit.
pub struct Unpacker<'a> {
    decoder: Decoder<'a>,
    expansion: &'a Expansion,
    outermost: bool,
}

enum Decoder<'a> {
    Gzip(Box<GzDecoder<Stream<'a>>>),
    Zstd(Box<FrameDecoder>, Stream<'a>),
    Xz(Box<XzReader<Stream<'a>>>),
    Bzip2(MultiBzDecoder<Stream<'a>>),
}

impl<'a> Unpacker<'a> {
    /// Unpacks `packed`, counting its growth in `expansion`. `outermost` says that the stream is inside no
    /// other.
    pub fn new(
        compression: Compression,
        packed: Stream<'a>,
        expansion: &'a Expansion,
        outermost: bool,
    ) -> Self {
        let decoder = match compression {
            Compression::Gzip => Decoder::Gzip(Box::new(GzDecoder::new(packed))),
            Compression::Zstd => {
                let mut frames = Box::new(FrameDecoder::new());
                frames.set_max_window_size(WINDOW_BYTES.into());
                Decoder::Zstd(frames, packed)
            }
            Compression::Xz => Decoder::Xz(Box::new(XzReader::new_mem_limit(
                packed,
                true,
                WINDOW_BYTES >> 10,
            ))),
            Compression::Bzip2 => Decoder::Bzip2(MultiBzDecoder::new(packed)),
        };
        Self {
            decoder,
            expansion,
            outermost,
        }
    }

    fn name_and_source(&mut self) -> (&'static str, &mut Stream<'a>) {
        match &mut self.decoder {
            Decoder::Gzip(decoder) => ("gzip stream", decoder.get_mut()),
            Decoder::Zstd(_, packed) => ("zstd stream", packed),
            Decoder::Xz(decoder) => ("xz stream", decoder.inner_mut()),
            Decoder::Bzip2(decoder) => ("bzip2 stream", decoder.get_mut()),
        }
    }

    #[cold]
    fn explain(&mut self, error: io::Error) -> Problem {
        let (name, packed) = self.name_and_source();
        match (packed.failure(), error.kind()) {
            (Some(beneath), _) => beneath,
            (None, io::ErrorKind::UnexpectedEof) => truncated(name),
            (None, io::ErrorKind::OutOfMemory) => {
                limits::exceeded(&format!("the {name}'s window"), WINDOW_BYTES >> 20, "MiB")
            }
            (None, _) => damaged(name, error),
        }
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let result = match &mut self.decoder {
            Decoder::Gzip(decoder) => read_gzip(decoder, into),
            Decoder::Zstd(frames, packed) => read_zstd(frames, packed, into),
            Decoder::Xz(decoder) => decoder.read(into),
            Decoder::Bzip2(decoder) => decoder.read(into),
        };
        let length = result.map_err(|error| self.explain(error))?;
        if self.outermost {
            let position = self.name_and_source().1.position();
            let is_deflate = matches!(self.decoder, Decoder::Gzip(_));
            self.expansion.reach(
                position,
                if is_deflate {
                    EXPANSION_RATIO
                } else {
                    STRONG_EXPANSION_RATIO
                },
            );
        }
        self.expansion.add(length)?;
        Ok(length)
    }
}

/// Reads on through joined gzip streams. Unlike `MultiGzDecoder`, this takes the zeros that pad a stream to
/// whole blocks, as gzip does.
fn read_gzip(decoder: &mut GzDecoder<Stream>, into: &mut [u8]) -> io::Result<usize> {
    loop {
        let length = decoder.read(into)?;
        if length > 0 {
            return Ok(length);
        }
        let packed = decoder.get_mut();
        while let zeros @ 1.. = packed.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
            packed.consume(zeros);
        }
        match packed.peek(2)? {
            [] => return Ok(0),
            [0x1f] | [0x1f, 0x8b] => {}
            _ => return Err(io::Error::other("other data follows its end")),
        }
        *decoder = GzDecoder::new(std::mem::replace(packed, Stream::new(io::empty(), 1)));
    }
}

fn read_zstd(frames: &mut FrameDecoder, packed: &mut Stream, into: &mut [u8]) -> io::Result<usize> {
    while frames.can_collect() == 0 {
        let step = if !frames.is_finished() {
            frames
                .decode_blocks(&mut *packed, BlockDecodingStrategy::UptoBlocks(1))
                .map(drop)
        } else if frames
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != frames.get_calculated_checksum())
        {
            return Err(io::Error::other("its checksum is wrong"));
        } else if packed.peek(1)?.is_empty() {
            return Ok(0);
        } else {
            frames.reset(&mut *packed)
        };
        match step {
            Ok(()) => {}
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                if io::copy(&mut packed.take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Err(io::ErrorKind::OutOfMemory.into()),
            Err(_) if packed.peek(1)?.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    frames.read(into)
}
