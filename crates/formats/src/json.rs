//! The members of a JSON object and the items of an array. Only the top level is split, and each value stays text.

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// A key, and its value as it is written.
pub(crate) type Member<'a> = (Cow<'a, str>, &'a str);

/// The members of an object in their order, with any repeated keys.
pub(crate) fn members(object: &str) -> serde_json::Result<Vec<Member<'_>>> {
    let mut json = serde_json::Deserializer::from_str(object);
    json.deserialize_map(Members).and_then(|members| json.end().map(|()| members))
}

/// The items of an array, and none for any other value.
pub(crate) fn items(value: &str) -> Vec<&str> {
    let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
    items.into_iter().map(RawValue::get).collect()
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut members = Vec::with_capacity(32);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((unquoted(key.get()), value.get()));
        }
        Ok(members)
    }
}

/// A string without its quotes, nothing for a null, and anything else as it stands.
pub(crate) fn unquoted(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if !text.contains('\\') => text.into(),
        Some(text) => serde_json::from_str::<String>(value).map_or(text.into(), Cow::Owned),
        None if value == "null" => "".into(),
        None => value.into(),
    }
}

/// A literal of Python or JavaScript in the spelling of JSON, on the same lines.
pub(crate) fn from_literal(mut rest: &str) -> String {
    let mut json = String::with_capacity(rest.len());
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = false;
        let ends_string = |c| {
            let ends = c == first && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            ends
        };
        let ends_word = |c: char| c.is_whitespace() || "[](){},:".contains(c);
        let length = match first {
            '"' | '\'' => rest[1..].find(ends_string).map(|end| end + 2),
            _ if first == '#' || rest.starts_with("//") => rest.find('\n'),
            _ => rest.find(ends_word).map(|end| end.max(first.len_utf8())),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        let text = token.get(1..token.len().saturating_sub(1)).unwrap_or_default();
        json += &match token {
            "(" => Cow::from("["),
            ")" => "]".into(),
            "," if after.trim_start().starts_with([']', ')', '}']) => "".into(),
            "None" | "NaN" | "nan" => "null".into(),
            "True" | "False" => token.to_lowercase().into(),
            _ if first == '#' || token.starts_with("//") => "".into(),
            _ if first == '"' || ends_word(first) => token.into(),
            _ if first == '\'' => {
                format!("\"{}\"", text.replace("\\'", "'").replace('"', "\\\"")).into()
            }
            // The name in `array(...)`.
            _ if after.starts_with('(') => "".into(),
            _ if !after.starts_with(':') && serde_json::from_str::<&RawValue>(token).is_ok() => {
                token.into()
            }
            _ => serde_json::Value::from(token).to_string().into(),
        };
        rest = after;
    }
    json
}
