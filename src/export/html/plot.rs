//! Line plots as SVG.

use super::html::{escaped, short};

const SIZE: [f64; 2] = [360.0, 220.0];
/// Where the ends of each axis are in that.
const ACROSS: [f64; 2] = [50.0, 344.0];
const UP: [f64; 2] = [184.0, 28.0];
const COLOURS: [&str; 8] =
    ["#3572b8", "#e4572e", "#2a9d8f", "#8467b5", "#c99700", "#d9587e", "#44597a", "#6a9a36"];

pub(crate) struct Series {
    pub(crate) name: String,
    /// In order along X.
    pub(crate) points: Vec<[f64; 2]>,
    /// None, or one for each point, which then has a dot.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_title: &'static str,
    /// For both axes. Points that are not above zero are then left out.
    pub(crate) is_logarithmic: bool,
    pub(crate) series: Vec<Series>,
}

/// Round numbers in order, the first and last of which are its ends.
struct Axis {
    ticks: Vec<f64>,
    ends: [f64; 2],
    is_logarithmic: bool,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone, is_logarithmic: bool, ends: [f64; 2]) -> Self {
        let range = [values.clone().reduce(f64::min), values.reduce(f64::max)].map(|end| end.unwrap_or(1.0));
        let ticks = if is_logarithmic { logarithmic_ticks(range) } else { linear_ticks(range) };
        Self { ticks, ends, is_logarithmic }
    }

    fn place(&self, value: f64) -> f64 {
        let [low, high, value] = [self.ticks[0], self.ticks[self.ticks.len() - 1], value]
            .map(|number| if self.is_logarithmic { number.ln() } else { number });
        self.ends[0] + (self.ends[1] - self.ends[0]) * (value - low) / (high - low)
    }
}

/// They take in zero.
fn linear_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    let (low, high) = (low.min(0.0), if high > 0.0 || low < 0.0 { high.max(0.0) } else { 1.0 });
    let rough = (high - low) / 5.0;
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|&times| times * power >= rough).unwrap_or(10.0) * power;
    ((low / step).floor() as i64..=(high / step - 1e-9).ceil() as i64)
        .map(|index| index as f64 * step)
        .collect()
}

fn logarithmic_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    let steps: &[f64] = if high / low > 100.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let decades = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
    let all: Vec<f64> =
        decades.flat_map(|decade| steps.iter().map(move |step| step * 10f64.powi(decade))).collect();
    let first = all.iter().rposition(|&tick| tick <= low).unwrap_or(0);
    let last = all.iter().position(|&tick| tick >= high).unwrap_or(all.len() - 1);
    all[first..=last.max(first + 1)].to_vec()
}

impl Plot {
    pub(super) fn to_html(&self) -> String {
        let named =
            self.series.iter().zip(COLOURS.iter().cycle()).filter(|(series, _)| !series.name.is_empty());
        let key = |(series, colour): (&Series, &&str)| {
            format!("<span class=\"key\" style=\"color:{colour}\">&#9632; {}</span>", escaped(&series.name))
        };
        let (title, [width, height]) = (escaped(&self.title), SIZE);
        format!(
            "<figure><svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{title}\">{}</svg>\
             <figcaption>{}</figcaption></figure>\n",
            self.drawing(),
            named.map(key).collect::<String>()
        )
    }

    /// All but the legend, as SVG elements.
    fn drawing(&self) -> String {
        let is_shown = |point: &[f64; 2]| {
            point.iter().all(|&part| part.is_finite() && (part > 0.0 || !self.is_logarithmic))
        };
        let points = self.series.iter().flat_map(|series| &series.points).filter(|point| is_shown(point));
        let [x, y] = [(0, ACROSS), (1, UP)].map(|(axis, ends)| {
            Axis::over(points.clone().map(|point| point[axis]), self.is_logarithmic, ends)
        });
        let (title, [_, height]) = (escaped(&self.title), SIZE);
        let mut svg = format!(
            "<text x=\"8\" y=\"16\" font-weight=\"600\">{title}</text>\
             <text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>{}",
            ACROSS[1],
            height - 6.0,
            self.x_title,
            grid(&x, &y)
        );
        for (series, colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let (mut line, mut dots) = (String::new(), String::new());
            for (index, point) in series.points.iter().enumerate().filter(|(_, point)| is_shown(point)) {
                let (across, up) = (x.place(point[0]), y.place(point[1]));
                line += &format!("{across:.1},{up:.1} ");
                if let Some(note) = series.notes.get(index).map(|note| escaped(note)) {
                    dots += &format!(
                        "<circle cx=\"{across:.1}\" cy=\"{up:.1}\" r=\"4\" fill=\"{colour}\"><title>{note}</title></circle>"
                    );
                }
            }
            svg += &format!(
                "<polyline fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\" points=\"{line}\"/>{dots}"
            );
        }
        svg
    }
}

/// A whole SVG file, with the legend at its side, for the benchmarks.
#[doc(hidden)]
pub fn plot_against_count(title: String, lines: Vec<(&str, Vec<[f64; 2]>)>) -> String {
    const LEGEND_WIDTH: f64 = 100.0;
    const LEGEND_LINE: f64 = 16.0;
    const ZOOM: f64 = 1.4;
    let series = |(name, points): (&str, Vec<[f64; 2]>)| Series {
        notes: points.iter().map(|point| format!("{name}: {}", short(point[1]))).collect(),
        name: name.into(),
        points,
    };
    let series = lines.into_iter().map(series).collect();
    let plot = Plot { title, x_title: "ragdolls", is_logarithmic: true, series };
    let key = |((series, colour), line): ((&Series, &&str), u32)| {
        let (across, up) = (SIZE[0], UP[1] + LEGEND_LINE * f64::from(line));
        format!("<text x=\"{across}\" y=\"{up}\" fill=\"{colour}\">{}</text>", escaped(&series.name))
    };
    let legend: String = plot.series.iter().zip(COLOURS.iter().cycle()).zip(1..).map(key).collect();
    let (width, height) = (SIZE[0] + LEGEND_WIDTH, SIZE[1]);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{:.0}\" \
         font-family=\"sans-serif\" font-size=\"11\" fill=\"#4a5463\">\
         <path d=\"M0 0H{width}V{height}H0\" fill=\"#fff\"/>{}{legend}</svg>\n",
        ZOOM * width,
        plot.drawing()
    )
}

fn grid(x: &Axis, y: &Axis) -> String {
    let ([left, right], [bottom, top]) = (ACROSS, UP);
    let line = |path: String, [across, up]: [f64; 2], anchor: &str, tick: f64| {
        let label =
            format!("<text x=\"{across:.1}\" y=\"{up:.1}\" text-anchor=\"{anchor}\">{}</text>", short(tick));
        format!("<path d=\"{path}\" stroke=\"#e3e5e8\"/>{label}")
    };
    let columns = x.ticks.iter().map(|&tick| {
        line(format!("M{:.1} {top}V{bottom}", x.place(tick)), [x.place(tick), bottom + 14.0], "middle", tick)
    });
    let rows = y.ticks.iter().map(|&tick| {
        line(format!("M{left} {:.1}H{right}", y.place(tick)), [left - 5.0, y.place(tick) + 4.0], "end", tick)
    });
    columns.chain(rows).collect()
}
