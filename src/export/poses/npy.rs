//! NumPy arrays of floats, through npyz, with a reason for each kind of file that is refused.

use std::io::{self, Read, Seek};

use npyz::{DType, NpyFile, NpyHeader, NpyReader, Order, WriteOptions, WriterBuilder};

/// A position and a quaternion.
pub(super) const POSE_NUMBERS: usize = 7;

const SIGNATURE: &[u8] = b"\x93NUMPY";
/// What a `.npz` archive starts with.
const ZIP_SIGNATURE: &[u8] = b"PK";
/// Far more than an array of plain numbers needs.
const MAX_HEADER_BYTES: usize = 1 << 16;
/// With no more digits than this in a shape, its product fits in 64 bits.
const MAX_DIGITS: usize = 18;
const DAMAGED: &str = "its header is damaged";

/// The header of a little-endian float32 array. It is 128 bytes long for any shape that a world can have.
pub(super) fn header(shape: &[u64]) -> Vec<u8> {
    let options = WriteOptions::<f32>::new().default_dtype().shape(shape);
    options.writer(Vec::new()).write_header_only().expect("writing to memory cannot fail")
}

/// Reads the header of an array in C order, and leaves the file at the first number. An error is the reason for
/// refusing the file.
pub(super) fn read_header(file: &mut (impl Read + Seek)) -> Result<NpyHeader, String> {
    let mut start = Vec::new();
    file.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut start).map_err(|error| error.to_string())?;
    check_header(&start)?;
    let header = file.rewind().and_then(|()| NpyHeader::from_reader(file)).map_err(|_| DAMAGED)?;
    let type_name = match header.dtype() {
        DType::Plain(name) => name.to_string(),
        _ => return Err(DAMAGED.into()),
    };
    match (type_name.as_str(), header.order()) {
        ("<f4" | ">f4" | "<f8" | ">f8", Order::C) => Ok(header),
        ("<f4" | ">f4" | "<f8" | ">f8", Order::Fortran) => {
            Err("it is in Fortran order; save numpy.ascontiguousarray of it".into())
        }
        _ => Err(wrong_type(&type_name)),
    }
}

fn wrong_type(name: &str) -> String {
    format!("its type is {name}; convert it with astype(numpy.float32)")
}

/// npyz trusts a header: it allocates any length, recurses to any depth, and multiplies the shape unchecked.
fn check_header(start: &[u8]) -> Result<(), String> {
    if start.starts_with(ZIP_SIGNATURE) {
        return Err("it is an archive; write the one array with numpy.save".into());
    }
    let text = match start.strip_prefix(SIGNATURE) {
        Some(&[1, _, a, b, ref rest @ ..]) => rest.get(..u16::from_le_bytes([a, b]).into()),
        Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => rest.get(..u32::from_le_bytes([a, b, c, d]) as usize),
        Some([1..=3, _, ..]) => None,
        Some([version, _, ..]) => return Err(format!("it is in version {version} of NumPy's format")),
        _ => return Err("it does not start as NumPy's files do".into()),
    };
    let text = String::from_utf8_lossy(text.ok_or(DAMAGED)?);
    if text.contains("[(") {
        return Err(wrong_type("a structure"));
    }
    let numbers =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with(char::is_numeric));
    // The dictionary, the shape, and the unit of a type such as `<M8[s]`.
    let is_flat = text.matches(['{', '(', '[']).count() <= 3;
    if is_flat && numbers.map(str::len).sum::<usize>() <= MAX_DIGITS { Ok(()) } else { Err(DAMAGED.into()) }
}

/// The numbers of an array of either precision.
pub(super) enum Floats<R: Read> {
    Single(NpyReader<f32, R>),
    Double(NpyReader<f64, R>),
}

impl<R: Read + Seek> Floats<R> {
    /// `header` is from [`read_header`], and `data` is where that left the file.
    pub(super) fn new(header: NpyHeader, data: R) -> Self {
        match NpyFile::with_header(header, data).try_data() {
            Ok(numbers) => Self::Single(numbers),
            Err(file) => Self::Double(file.data().expect("the header's type was checked")),
        }
    }

    pub(super) fn read(&mut self) -> io::Result<f64> {
        let next = match self {
            Self::Single(numbers) => numbers.next().map(|number| number.map(f64::from)),
            Self::Double(numbers) => numbers.next(),
        };
        next.unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }

    /// Goes to the number at `index`, or to the end if there are fewer.
    #[cfg(any(feature = "window", fuzzing))]
    pub(super) fn seek(&mut self, index: u64) -> io::Result<()> {
        match self {
            Self::Single(numbers) => numbers.seek_to(index.min(numbers.total_len())),
            Self::Double(numbers) => numbers.seek_to(index.min(numbers.total_len())),
        }
    }
}
