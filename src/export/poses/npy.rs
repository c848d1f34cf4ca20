//! The header of a NumPy file, in any version of the format.

use std::io::Read;

const SIGNATURE: &[u8] = b"\x93NUMPY";
/// What a `.npz` archive starts with.
const ZIP_SIGNATURE: &[u8] = b"PK";
/// Far more than an array of plain numbers needs.
const LONGEST_HEADER: u32 = 1 << 16;

/// How an array stores each number.
#[derive(Clone, Copy)]
pub(super) struct Float {
    pub(super) bytes: usize,
    pub(super) decode: fn(&[u8]) -> f64,
}

/// By NumPy's name for each.
const FLOATS: [(&str, Float); 4] = [
    ("<f4", Float { bytes: 4, decode: |bytes| f32::from_le_bytes(first(bytes)).into() }),
    (">f4", Float { bytes: 4, decode: |bytes| f32::from_be_bytes(first(bytes)).into() }),
    ("<f8", Float { bytes: 8, decode: |bytes| f64::from_le_bytes(first(bytes)) }),
    (">f8", Float { bytes: 8, decode: |bytes| f64::from_be_bytes(first(bytes)) }),
];

fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("a whole number is given")
}

/// Of an array of floats in C order.
pub(super) struct Header {
    pub(super) float: Float,
    pub(super) shape: Vec<u32>,
}

impl Header {
    /// Leaves the file at the first number. A failure is the reason why the file cannot be used.
    pub(super) fn read(file: &mut impl Read) -> Result<Self, String> {
        let mut start = [0; SIGNATURE.len() + 2];
        let is_whole = file.read_exact(&mut start).is_ok();
        if start.starts_with(ZIP_SIGNATURE) {
            return Err("it is an archive; write the one array with numpy.save".into());
        }
        let length_bytes = match start.strip_prefix(SIGNATURE).filter(|_| is_whole) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            Some([version, _]) => return Err(format!("it is in version {version} of NumPy's format")),
            _ => return Err("it does not start as NumPy's files do".into()),
        };
        let damaged = || "its header is damaged".to_owned();
        let text = dictionary(file, length_bytes).ok_or_else(damaged)?;
        let between = |before: &str, after: char| Some(text.split_once(before)?.1.split_once(after)?.0);
        let kind = between("'descr':", ',').or(between("'descr':", '}')).ok_or_else(damaged)?;
        let kind = kind.trim_end_matches('}').trim_matches('\'');
        let Some(&(_, float)) = FLOATS.iter().find(|(name, _)| *name == kind) else {
            let kind = if kind.starts_with('[') { "a structure" } else { kind };
            return Err(format!("its type is {kind}; convert it with astype(numpy.float32)"));
        };
        if text.contains("'fortran_order':True") {
            return Err("it is in Fortran order; save numpy.ascontiguousarray of it".into());
        }
        let sides = between("'shape':(", ')').filter(|_| text.contains("'fortran_order':False"));
        let shape =
            sides.and_then(|sides| sides.split_terminator(',').map(|side| side.parse().ok()).collect());
        Ok(Self { float, shape: shape.ok_or_else(damaged)? })
    }
}

/// The header's Python literal, with no spaces and one kind of quote.
fn dictionary(file: &mut impl Read, length_bytes: usize) -> Option<String> {
    let mut length = [0; 4];
    file.read_exact(&mut length[..length_bytes]).ok()?;
    let length = Some(u32::from_le_bytes(length)).filter(|&length| length <= LONGEST_HEADER)?;
    let mut text: Vec<u8> = vec![0; length as usize];
    file.read_exact(&mut text).ok()?;
    Some(String::from_utf8_lossy(&text).replace(char::is_whitespace, "").replace('"', "'"))
}
