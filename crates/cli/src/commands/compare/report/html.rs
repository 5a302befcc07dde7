//! The pieces of the page. Invariant: every argument named `text` or `label` is escaped here.

use super::look::Key;
use tilepdb_formats::text::printable;

/// A colour in CSS.
pub fn css_colour([red, green, blue]: [u8; 3], opacity: f64) -> String {
    format!("rgba({red},{green},{blue},{opacity})")
}

pub fn escape(text: &str) -> String {
    let escapes = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    escapes.iter().fold(printable(text).into_owned(), |text, (from, to)| text.replace(from, to))
}

/// A name behind its mark.
pub fn key((look, label): &Key) -> String {
    let (colour, label) = (css_colour(look.colour, 1.0), escape(label));
    let corner = |(x, y): &(i32, i32)| format!("{}% {}%", 50 + 10 * x, 50 + 10 * y);
    let shape = Vec::from_iter(look.mark.iter().map(corner)).join(",");
    let style = format!("background:{colour};clip-path:polygon({shape})");
    format!("<span><i class=\"dot\" style=\"{style}\"></i>{label}</span>")
}

pub fn section(title: &str, text: &str, body: &str) -> String {
    format!("<section><h2>{title}</h2><p>{}</p>{body}</section>\n", escape(text))
}

pub fn figure(caption: &str, body: &str) -> String {
    format!("<figure><figcaption>{caption}</figcaption>{body}</figure>\n")
}

/// The cells are markup already.
pub fn table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |tag: &str, cells: Vec<String>| {
        let cells = cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>"));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    let (head, body) = (line("th", header), String::from_iter(rows.map(|row| line("td", row))));
    format!("<div class=\"scroll\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>")
}
