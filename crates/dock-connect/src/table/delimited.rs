//! CSV, with any of the usual separators and in any encoding.

use std::ops::ControlFlow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs::Encoding;

use super::{Record, Source, Unreadable, composed, is_blank};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The detector is slow, and this much beyond the first accented letter is plenty for it.
const SAMPLE_BYTES: usize = 64 * 1024;

pub struct Delimited {
    text: String,
}

impl Delimited {
    pub fn decode(bytes: &[u8]) -> Self {
        let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, sample.len() == bytes.len());
        let (text, ..) = detector.guess(Some(b"fi"), Utf8Detection::Allow).decode(bytes);
        Self { text: composed(&text).into_owned() }
    }
}

impl Source for Delimited {
    fn layouts(&self) -> usize {
        SEPARATORS.len()
    }

    fn scan(&mut self, layout: usize, visit: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<(), Unreadable> {
        let bytes = self.text.as_bytes();
        let mut builder = ReaderBuilder::new();
        let mut reader = builder.delimiter(SEPARATORS[layout]).has_headers(false).flexible(true).from_reader(bytes);
        let mut cells = StringRecord::new();
        // The reader's own line count is off after blank lines and with Windows line ends.
        let (mut line, mut start, mut end) = (1, 0, 0);
        while reader.read_record(&mut cells).map_err(|error| Unreadable(error.to_string()))? {
            let next_start = end + bytes[end..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            line += line_ends(&bytes[start..next_start]);
            (start, end) = (next_start, reader.position().byte() as usize);
            let record = Record {
                line,
                cells: &cells,
                share_read: start as f64 / bytes.len() as f64,
                has_open_quote: cells.as_slice().contains(['\r', '\n']) && !is_well_quoted(&bytes[start..end]),
            };
            if !is_blank(&cells) && visit(record).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn check_rivals(&self, _: &[usize]) -> Result<(), Unreadable> {
        Ok(())
    }

    fn separator(&self, layout: usize) -> Option<u8> {
        Some(SEPARATORS[layout])
    }
}

fn line_ends(bytes: &[u8]) -> u64 {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(ends_line).count() as u64
}

/// Whether each quote is closed at the end of a cell. The reader lets a stray one swallow the rows that follow.
fn is_well_quoted(row: &[u8]) -> bool {
    let parts: Vec<&[u8]> = row.split(|&byte| byte == b'"').collect();
    let ends_cell =
        |after: &&[u8]| after.first().is_none_or(|byte| SEPARATORS.contains(byte) || b"\r\n".contains(byte));
    parts.len() % 2 == 1 && parts.iter().step_by(2).skip(1).all(ends_cell)
}
