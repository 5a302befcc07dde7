//! Stage 1, text to tokens: decodes the bytes, cuts the text into lines and bracketed values, and splits those.

pub mod chunks;
mod encoding;
pub mod row;
pub mod source;
