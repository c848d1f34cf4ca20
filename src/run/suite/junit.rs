//! Results as JUnit XML, which CI services show.

use super::results::{CaseResult, CaseStatus, Results};
use crate::export::escaped;

impl Results {
    pub(crate) fn to_junit(&self) -> String {
        let failures = self.cases.iter().filter(|case| case.status == CaseStatus::Failed).count();
        let totals = format!(
            "name=\"throng\" tests=\"{}\" failures=\"{failures}\" errors=\"{}\" time=\"{:.3}\"",
            self.cases.len(),
            self.failed - failures,
            self.seconds
        );
        let cases: String = self.cases.iter().map(test_case).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n<testsuite {totals} skipped=\"0\">\n\
             {cases}</testsuite>\n</testsuites>\n"
        )
    }
}

fn test_case(case: &CaseResult) -> String {
    let (name, file) = (attribute(&case.name), attribute(&case.file));
    let mut xml = format!(
        "<testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" time=\"{:.3}\">\n",
        case.seconds
    );
    if case.status != CaseStatus::Passed {
        let element = if case.status == CaseStatus::Failed { "failure" } else { "error" };
        let message = attribute(case.failures.first().map_or("", String::as_str));
        xml +=
            &format!("<{element} message=\"{message}\">{}</{element}>\n", escaped(&case.failure_details()));
    }
    // GitLab and Jenkins show a file that is named in this way.
    let attached = case.picture.iter().map(|picture| format!("[[ATTACHMENT|{picture}]]"));
    let said: Vec<String> =
        case.warnings.iter().map(|warning| format!("warning: {warning}")).chain(attached).collect();
    if !said.is_empty() {
        xml += &format!("<system-out>{}</system-out>\n", escaped(&said.join("\n")));
    }
    xml + "</testcase>\n"
}

/// A reader turns a bare tab or line break in an attribute into a space.
fn attribute(text: &str) -> String {
    escaped(text).replace('\n', "&#10;").replace('\t', "&#9;")
}
