//! Builds a self-contained HTML page with no scripts.

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;

use super::plot::Plot;
use crate::export::text::escaped;
use crate::render::Picture;

const STYLE: &str = include_str!("style.css");
const JPEG_QUALITY: u8 = 85;

/// An HTML page under construction. All text given to it is escaped.
pub(crate) struct Page(String);

impl Page {
    pub(crate) fn new(title: &str) -> Self {
        let title = escaped(title);
        Self(format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\
             <title>{title}</title><style>{STYLE}</style></head><body>\n<h1>{title}</h1>\n"
        ))
    }

    /// `tag` is the element's name with any attributes.
    pub(crate) fn add(&mut self, tag: &'static str, text: &str) {
        let name = tag.split(' ').next().unwrap_or(tag);
        self.0 += &format!("<{tag}>{}</{name}>\n", escaped(text));
    }

    pub(crate) fn group(&mut self, tag: &'static str, fill: impl FnOnce(&mut Self)) {
        self.0 += &format!("<{tag}>\n");
        fill(self);
        self.0 += &format!("</{}>\n", tag.split(' ').next().unwrap_or(tag));
    }

    /// The first row is the heading.
    pub(crate) fn table(&mut self, rows: &[Vec<String>]) {
        self.group("table", |page| {
            for (index, row) in rows.iter().enumerate() {
                let tag = |cell: &str| match cell {
                    _ if index == 0 => "th",
                    "FAILED" => "td class=\"failed\"",
                    _ => "td",
                };
                page.group("tr", |page| row.iter().for_each(|cell| page.add(tag(cell), cell)));
            }
        });
    }

    pub(crate) fn photo(&mut self, photo: &Photo) {
        let (class, caption) =
            (if photo.is_ringed { " class=\"ringed\"" } else { "" }, escaped(&photo.caption));
        self.0 += &format!(
            "<figure><div{class}><img alt=\"{caption}\" src=\"data:image/jpeg;base64,{}\"></div>\
             <figcaption>{caption}</figcaption></figure>\n",
            photo.jpeg
        );
    }

    pub(crate) fn plot(&mut self, plot: &Plot) {
        self.0 += &plot.to_html();
    }

    pub(crate) fn finish(self) -> String {
        self.0 + "</body></html>\n"
    }
}

/// A picture for a page.
pub(crate) struct Photo {
    /// Encoded as base64.
    jpeg: String,
    caption: String,
    /// Whether a ring marks its middle.
    pub(crate) is_ringed: bool,
}

impl Photo {
    pub(crate) fn new(picture: &Picture, caption: String) -> Self {
        let rgb: Vec<u8> = picture.rgba().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
            .encode(&rgb, picture.width(), picture.height(), image::ExtendedColorType::Rgb8)
            .expect("a picture has all its pixels, and writing to memory cannot fail");
        Self { jpeg: base64::engine::general_purpose::STANDARD.encode(jpeg), caption, is_ringed: false }
    }
}
