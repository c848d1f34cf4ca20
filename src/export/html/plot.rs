//! Line plots as SVG, drawn by plotters.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::combinators::WithKeyPoints;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::export::text::{escaped, short};

/// SVG units in a pixel. plotters rounds to whole units, which at 1 would make lines jagged.
const UNIT: i32 = 4;
const WIDTH: i32 = 360 * UNIT;
const HEIGHT: i32 = 220 * UNIT;
const FONT_SIZE: i32 = 14 * UNIT;
const TEXT_COLOUR: RGBColor = RGBColor(0x4a, 0x54, 0x63);
const GRID_COLOUR: RGBColor = RGBColor(0xe3, 0xe5, 0xe8);
const LINE_COLOURS: [u32; 8] =
    [0x3572b8, 0xe4572e, 0x2a9d8f, 0x8467b5, 0xc99700, 0xd9587e, 0x44597a, 0x6a9a36];
/// Larger values are left out, and on a logarithmic axis so are those under its inverse. Results come from users'
/// files, and plotters cannot choose ticks for a range that overflows.
const LARGEST: f64 = 1e15;

pub(crate) struct Series {
    pub(crate) name: String,
    /// In order along X.
    pub(crate) points: Vec<[f64; 2]>,
    /// None, or a tooltip for each point, which then has a dot.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_title: &'static str,
    /// For both axes. Points that are not above zero are then left out.
    pub(crate) is_logarithmic: bool,
    pub(crate) series: Vec<Series>,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl Plot {
    /// A figure for a page, with the legend as its caption.
    pub(super) fn to_html(&self) -> String {
        let legend: String = (self.coloured_series().filter(|(series, _)| !series.name.is_empty()))
            .map(|(series, colour)| {
                let name = escaped(&series.name);
                format!("<span class=\"key\" style=\"color:#{colour:06x}\">&#9632; {name}</span>")
            })
            .collect();
        format!(
            "<figure><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{}\">{}</svg>\
             <figcaption>{legend}</figcaption></figure>\n",
            escaped(&self.title),
            self.svg_elements()
        )
    }

    fn coloured_series(&self) -> impl Iterator<Item = (&Series, u32)> {
        self.series.iter().zip(LINE_COLOURS.into_iter().cycle())
    }

    fn shows(&self, point: &[f64; 2]) -> bool {
        let least = if self.is_logarithmic { LARGEST.recip() } else { -LARGEST };
        point.iter().all(|value| (least..=LARGEST).contains(value))
    }

    /// The least and the greatest value along an axis.
    fn extent(&self, axis: usize) -> [f64; 2] {
        let points = self.series.iter().flat_map(|series| &series.points).filter(|point| self.shows(point));
        let values = points.map(|point| point[axis]);
        [values.clone().reduce(f64::min), values.reduce(f64::max)].map(|end| end.unwrap_or(1.0))
    }

    /// Everything but the legend and the enclosing `svg` element.
    fn svg_elements(&self) -> String {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, HEIGHT as u32)).into_drawing_area();
        let (x, y) = (self.extent(0), self.extent(1));
        let dots = match self.is_logarithmic {
            true => self.draw(area, logarithmic_axis(x), logarithmic_axis(y)),
            false => self.draw(area, linear_axis(x), linear_axis(y)),
        };
        let dots = dots.expect("drawing to a string cannot fail");
        let elements = svg.split_once('>').map_or("", |(_, rest)| rest.trim_end().trim_end_matches("</svg>"));
        text_element([8 * UNIT, 16 * UNIT], "font-weight=\"600\"", &self.title) + elements + &dots
    }

    /// Draws the axes and lines. Returns the dots as SVG, since plotters cannot give them tooltips.
    fn draw<R>(&self, area: Area<'_>, x: R, y: R) -> Result<String, DrawingAreaErrorKind<std::io::Error>>
    where
        R: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(&area)
            .margin_top(28 * UNIT)
            .margin_right(20 * UNIT)
            .x_label_area_size(36 * UNIT)
            .y_label_area_size(52 * UNIT)
            .build_cartesian_2d(x, y)?;
        let label = |value: &f64| short(*value);
        chart
            .configure_mesh()
            .x_labels(7)
            .y_labels(7)
            .max_light_lines(0)
            .set_all_tick_mark_size(3 * UNIT)
            .axis_style(GRID_COLOUR.stroke_width(UNIT as u32))
            .bold_line_style(GRID_COLOUR.stroke_width(UNIT as u32))
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", FONT_SIZE, &TEXT_COLOUR))
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .x_desc(self.x_title)
            .draw()?;
        let mut dots = String::new();
        for (series, colour) in self.coloured_series() {
            let [_, red, green, blue] = colour.to_be_bytes();
            let line = series.points.iter().filter(|point| self.shows(point)).map(|&[x, y]| (x, y));
            chart.draw_series(LineSeries::new(
                line,
                RGBColor(red, green, blue).stroke_width(3 * UNIT as u32 / 2),
            ))?;
            for (&[x, y], note) in
                series.points.iter().zip(&series.notes).filter(|(point, _)| self.shows(point))
            {
                let ((x, y), radius, note) = (chart.backend_coord(&(x, y)), 4 * UNIT, escaped(note));
                dots += &format!(
                    "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"#{colour:06x}\"><title>{note}</title></circle>"
                );
            }
        }
        area.present().map(|()| dots)
    }
}

/// It includes zero, and leaves a margin.
fn linear_axis([low, high]: [f64; 2]) -> Range<f64> {
    let (low, high) = (low.min(0.0), high.max(0.0));
    if high - low > LARGEST.recip() { 1.05 * low..1.05 * high } else { 0.0..1.0 }
}

/// plotters marks only powers of ten, so a narrow range gets ticks at 2 and 5 too.
fn logarithmic_axis([low, high]: [f64; 2]) -> WithKeyPoints<LogCoord<f64>> {
    let steps: &[f64] = if high / low > 100.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let decades = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
    let ticks: Vec<f64> =
        decades.flat_map(|decade| steps.iter().map(move |step| step * 10f64.powi(decade))).collect();
    let first = ticks.partition_point(|&tick| tick <= low) - 1;
    let last = ticks.partition_point(|&tick| tick < high).max(first + 1);
    (ticks[first]..ticks[last]).log_scale().with_key_points(ticks[first..=last].to_vec())
}

/// Users' text is escaped here, because plotters lets through control characters that XML forbids.
fn text_element([x, y]: [i32; 2], attributes: &str, text: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{}\" {attributes}>{}</text>", 11 * UNIT, escaped(text))
}

/// A whole SVG file, with the legend at its side, for the benchmarks.
#[doc(hidden)]
pub fn plot_against_count(title: String, lines: Vec<(&str, Vec<[f64; 2]>)>) -> String {
    const FULL_WIDTH: i32 = WIDTH + 100 * UNIT;
    const WIDTH_IN_PIXELS: i32 = 644;
    let series = |(name, points): (&str, Vec<[f64; 2]>)| Series {
        notes: points.iter().map(|point| format!("{name}: {}", short(point[1]))).collect(),
        name: name.into(),
        points,
    };
    let series = lines.into_iter().map(series).collect();
    let plot = Plot { title, x_title: "ragdolls", is_logarithmic: true, series };
    let key = |((series, colour), line): ((&Series, u32), i32)| {
        text_element([WIDTH, (44 + 16 * line) * UNIT], &format!("fill=\"#{colour:06x}\""), &series.name)
    };
    let legend: String = plot.coloured_series().zip(0..).map(key).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {FULL_WIDTH} {HEIGHT}\" width=\"{WIDTH_IN_PIXELS}\" \
         font-family=\"sans-serif\" fill=\"#4a5463\">\
         <path d=\"M0 0H{FULL_WIDTH}V{HEIGHT}H0\" fill=\"#fff\"/>{}{legend}</svg>\n",
        plot.svg_elements()
    )
}
