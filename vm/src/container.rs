//! What images and saves have in common: a magic number, a version, a checksum and bincode.

use bincode::config;
use bincode::enc::write::SizeWriter;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) const HEADER_BYTES: usize = 16;

pub(crate) struct Format {
    pub magic: [u8; 8],
    pub version: u32,
    pub most_bytes: usize,
}

pub(crate) enum Refusal {
    Foreign,
    Version(u32),
    TooLarge,
    Damaged,
}

impl Format {
    /// A file whose body `fill` writes.
    pub fn seal(&self, fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut file = vec![0; HEADER_BYTES];
        fill(&mut file);
        let (header, body) = file.split_at_mut(HEADER_BYTES);
        header.copy_from_slice(&self.header(crc32fast::hash(body)));
        file
    }

    pub fn header(&self, checksum: u32) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes(), &checksum.to_le_bytes()].concat()
    }

    /// The body of a sound file.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<&'a [u8], Refusal> {
        let checksum = self.checksum_in(file, file.len() as u64)?;
        let body = &file[HEADER_BYTES..];
        if crc32fast::hash(body) == checksum { Ok(body) } else { Err(Refusal::Damaged) }
    }

    /// What the body of a file must add up to, from its length and how it starts.
    pub fn checksum_in(&self, start: &[u8], length: u64) -> Result<u32, Refusal> {
        let rest = start.strip_prefix(&self.magic).ok_or(Refusal::Foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
        let &checksum = rest.first_chunk().ok_or(Refusal::Damaged)?;
        match u32::from_le_bytes(version) {
            version if version != self.version => Err(Refusal::Version(version)),
            _ if length > self.most_bytes as u64 => Err(Refusal::TooLarge),
            _ => Ok(u32::from_le_bytes(checksum)),
        }
    }
}

pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(value, &mut bytes);
    bytes
}

pub(crate) fn write(value: &impl Serialize, file: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, file, config::standard())
        .expect("a vector takes any table");
}

pub(crate) fn size_of(value: &impl Serialize) -> usize {
    let mut counter = SizeWriter::default();
    bincode::serde::encode_into_writer(value, &mut counter, config::standard())
        .expect("counting cannot fail");
    counter.bytes_written
}

/// Takes one value from the front of `bytes`. Without `LIMIT`, a false length would abort the process.
pub(crate) fn read<T: DeserializeOwned, const LIMIT: usize>(
    bytes: &mut &[u8],
) -> Result<T, Refusal> {
    let config = config::standard().with_limit::<LIMIT>();
    let (value, used) =
        bincode::serde::decode_from_slice(bytes, config).map_err(|_| Refusal::Damaged)?;
    *bytes = &bytes[used..];
    Ok(value)
}

/// Bytes that lie in the file as they are, after their length, so that reading them copies nothing.
pub(crate) fn write_raw(bytes: &[u8], file: &mut Vec<u8>) {
    write(&bytes.len(), file);
    file.extend_from_slice(bytes);
}

pub(crate) fn read_raw<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Refusal> {
    let length = read::<usize, 8>(bytes)?;
    bytes.split_off(..length).ok_or(Refusal::Damaged)
}
