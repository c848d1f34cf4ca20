//! A report as a page, and as Markdown. Names come from files and drivers, and stay text in both.

use throng::cli::shell_word;
use throng::escaped;

use super::report::{Item, Part, Report, Status};
use super::tables::{self, Table};

const STYLE: &str = include_str!("../../../src/export/html/style.css");
const SOFTWARE: &str = "This adapter runs on the CPU. Its times say nothing about a GPU's.";

fn about(report: &Report) -> String {
    let (adapter, machine) = (&report.adapter, &report.machine);
    let mut about = format!("throng {}{}", report.throng, if report.quick { ", quick check," } else { "" });
    if !adapter.adapter.is_empty() {
        about += &format!(" on {} ({}, {}),", adapter.adapter, adapter.backend, adapter.driver);
    }
    about + &format!(" with {} cores of {} under {}.", machine.cores, machine.processor, machine.system)
}

/// `tag` is the element's name with any attributes.
fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{}>\n", escaped(text), tag.split(' ').next().unwrap_or(tag))
}

pub fn html(report: &Report) -> String {
    let class = match (report.failed, report.finished && report.skipped == 0) {
        (1.., _) => "failed",
        (_, true) => "passed",
        _ => "neutral",
    };
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'\">\
         <title>GPU check</title><style>{STYLE}svg {{ max-width: 644px; }} td {{ white-space: nowrap; }}</style></head><body>\n<h1>GPU check</h1>\n"
    );
    page += &element(&format!("p class=\"{class}\""), &report.summary());
    page += &element("p", &about(report));
    if !report.machine.carried_libraries.is_empty() {
        page += &element(
            "p",
            &format!("Carried libraries in use: {}.", report.machine.carried_libraries.join(", ")),
        );
    }
    let hints = report.machine.hints.iter().map(|hint| format!("No graphics card was found: {hint}."));
    for warning in report.adapter.software.then(|| SOFTWARE.to_owned()).into_iter().chain(hints) {
        page += &element("p class=\"warning\"", &warning);
    }
    page.extend(report.items.iter().filter(|item| item.status.is_failure()).map(failure));
    page += &films(report);
    page.extend(tables::all(report).iter().map(table));
    page.extend(tables::plot(report));
    page += &lists(report, Status::Skipped, "Skipped");
    page += &lists(report, Status::Passed, "Passed");
    page + "</body></html>\n"
}

fn failure(item: &Item) -> String {
    let command = item.command.iter().map(|word| shell_word(word)).collect::<Vec<String>>().join(" ");
    element("h2", &format!("{}: {}", item.part.title(), item.name))
        + &element("p class=\"failed\"", &format!("{}: {}", item.status.word(), item.reason))
        + &element("pre", &format!("$ {command}\n{}", item.output))
}

fn films(report: &Report) -> String {
    let figure = |item: &Item| {
        let (film, name) = (escaped(item.film.as_ref()?), escaped(&item.name));
        Some(format!("<figure><img alt=\"{name}\" src=\"{film}\"><figcaption>{name}</figcaption></figure>\n"))
    };
    format!("<div class=\"grid\">{}</div>\n", report.items.iter().filter_map(figure).collect::<String>())
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!("<tr>{}</tr>\n", cells.iter().map(|cell| element(tag, cell)).collect::<String>())
    };
    let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    let notes: String = table.notes.iter().map(|note| element("p", note)).collect();
    let (title, headings) = (element("h2", table.title), row("th", &table.headings));
    format!("{title}<div class=\"wide\"><table>{headings}{rows}</table></div>\n{notes}")
}

/// The items of each part that have a status, gathered by their reason.
fn groups(report: &Report, status: Status) -> Vec<(String, Vec<&str>)> {
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for item in Part::ALL.into_iter().flat_map(|part| report.of(part)).filter(|item| item.status == status) {
        let title =
            format!("{}{}{}", item.part.title(), if item.reason.is_empty() { "" } else { ": " }, item.reason);
        match groups.iter_mut().find(|group| group.0 == title) {
            Some((_, names)) => names.push(&item.name),
            None => groups.push((title, vec![&item.name])),
        }
    }
    groups
}

fn lists(report: &Report, status: Status, heading: &str) -> String {
    let list = |(title, names): (String, Vec<&str>)| match names[..] {
        [name] => element("div", &format!("{title} ({name})")),
        _ => {
            let summary = element("summary", &format!("{title} ({})", names.len()));
            format!("<details>{summary}{}</details>\n", element("pre", &names.join("\n")))
        }
    };
    let all: String = groups(report, status).into_iter().map(list).collect();
    if all.is_empty() { all } else { element("h2", heading) + &all }
}

pub fn markdown(report: &Report) -> String {
    let plain = |text: &String| -> String {
        let letter = |letter: char| match letter {
            '\\' | '|' | '<' | '>' | '[' | ']' | '*' | '_' | '`' | '&' | '~' => format!("\\{letter}"),
            _ if letter.is_control() => " ".into(),
            _ => letter.into(),
        };
        text.chars().map(letter).collect()
    };
    let row =
        |cells: &[String]| format!("| {} |\n", cells.iter().map(plain).collect::<Vec<String>>().join(" | "));
    let software = if report.adapter.software { format!(" {SOFTWARE}") } else { String::new() };
    let mut text = format!("{}{software} {}.\n", plain(&about(report)), report.summary());
    for Table { title, headings, rows, notes } in tables::all(report) {
        text += &format!("\n### {title}\n\n{}|{}\n", row(&headings), "---|".repeat(headings.len()));
        text.extend(rows.iter().map(|cells| row(cells)));
        text.extend(notes.iter().map(|note| format!("\n{}\n", plain(note))));
    }
    text
}
