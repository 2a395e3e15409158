//! From typed text to JSON, or to a message that names the cause.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::document::shown;
use crate::base::text::{Text, half_width};
use crate::kube::quantity;
use crate::review::secret;
use crate::{text, yaml};

pub const MAX_LABEL_LENGTH: usize = 63;
const EMPTY_TEXT: &str = r#""""#;
const MAX_NAME_LENGTH: usize = 253;
const MAX_PORT_NAME_LENGTH: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Any text of any number of lines, exactly as typed.
    Verbatim,
    /// As [`Self::Verbatim`], except that `""` stands for the empty text, which some fields tell from absence.
    VerbatimOrEmpty,
    /// As [`Self::Plain`], with the same exception.
    PlainOrEmpty,
    /// Any text, trimmed.
    Plain,
    /// An identifier that the API server judges: trimmed, with full-width characters read as ASCII.
    Word,
    /// An RFC 1123 subdomain of at most so many characters.
    Name(u8),
    /// An RFC 1123 label: a name without dots.
    ShortName,
    LabelKey,
    LabelValue,
    /// As a label's key, but its prefix may hold capitals.
    AnnotationKey,
    Image,
    /// From the first number to the second.
    Range(i32, i32),
    /// A 64-bit number.
    AtLeast(i64),
    CountOrPercent,
    PortName,
    /// A port's number or its name.
    Port,
    Quantity,
    /// A quantity that counts bytes.
    Bytes,
    /// File permissions, shown in octal and stored as a number.
    Mode,
    Schedule,
    /// A value of any shape.
    Yaml,
    Decimal,
    /// A whole number where the text is one.
    IntOrString,
    /// The key of a ConfigMap or a Secret.
    DataKey,
    /// As [`Self::Verbatim`], and often as long as a file.
    Content,
    /// As [`Self::Content`], and stored in base64. What is not text is shown as none.
    Base64,
}

impl Format {
    pub const NAME: Self = Self::Name(MAX_NAME_LENGTH as u8);
    pub const COUNT: Self = Self::Range(0, i32::MAX);
    pub const POSITIVE: Self = Self::Range(1, i32::MAX);
    pub const LARGE: Self = Self::AtLeast(0);
    pub const INTEGER: Self = Self::AtLeast(i64::MIN);
    pub const PORT_NUMBER: Self = Self::Range(1, 65535);

    /// Whether the text is taken exactly as typed.
    pub const fn is_verbatim(self) -> bool {
        matches!(self, Self::Verbatim | Self::VerbatimOrEmpty | Self::Content | Self::Base64)
    }

    pub fn show(self, value: &Value) -> String {
        match (self, value.as_u64()) {
            (Self::Mode, Some(mode)) => format!("{mode:04o}"),
            (Self::Yaml, _) if !value.is_null() => {
                // JSON is YAML too.
                let text = yaml::write(value, || false).unwrap_or_else(|_| value.to_string());
                text.strip_suffix('\n').filter(|line| !line.contains('\n')).unwrap_or(&text).to_owned()
            }
            (Self::VerbatimOrEmpty | Self::PlainOrEmpty, _) if value == "" => EMPTY_TEXT.to_owned(),
            (Self::Base64, _) => value.as_str().and_then(secret::as_text).unwrap_or_default(),
            _ => shown(value),
        }
    }

    /// Null stands for a field that was left empty.
    pub fn parse(self, typed: &str) -> Result<Value, Text> {
        let narrow;
        let text = match self {
            _ if self.is_verbatim() => typed,
            Self::Plain | Self::PlainOrEmpty | Self::Yaml | Self::IntOrString => typed.trim(),
            _ => {
                narrow = narrowed(typed);
                &narrow
            }
        };
        match self {
            _ if text.is_empty() => return Ok(Value::Null),
            Self::VerbatimOrEmpty | Self::PlainOrEmpty if text == EMPTY_TEXT => return Ok("".into()),
            Self::VerbatimOrEmpty | Self::PlainOrEmpty => {}
            Self::Verbatim | Self::Content | Self::Plain | Self::Word | Self::Schedule => {}
            Self::Name(most) => name(text, most.into(), "-.")?,
            Self::ShortName => name(text, MAX_LABEL_LENGTH, "-")?,
            Self::LabelKey => label_key(text)?,
            Self::AnnotationKey => label_key(&text.to_ascii_lowercase())?,
            Self::LabelValue => label(text)?,
            Self::Image => image(text)?,
            Self::Range(least, most) => return number(text, least.into(), most.into()),
            Self::AtLeast(least) => return number(text, least, i64::MAX),
            Self::CountOrPercent => {
                return match text.strip_suffix('%') {
                    Some(percent) => Ok(format!("{}%", number(percent.trim_end(), 0, i32::MAX.into())?).into()),
                    None => Self::COUNT.parse(text),
                };
            }
            Self::Port if text.parse::<i64>().is_ok() => return Self::PORT_NUMBER.parse(text),
            Self::Port | Self::PortName => port_name(text)?,
            Self::Quantity | Self::Bytes => return quantity(text, self == Self::Bytes),
            Self::Mode => return mode(text),
            Self::Yaml => return yaml_value(typed),
            Self::Decimal => return decimal(text),
            Self::IntOrString => return Ok(narrowed(text).parse::<i64>().map_or_else(|_| text.into(), Value::from)),
            Self::DataKey => data_key(text)?,
            Self::Base64 => return Ok(BASE64_STANDARD.encode(text).into()),
        }
        Ok(text.into())
    }
}

fn narrowed(typed: &str) -> String {
    typed.trim().chars().map(|letter| if letter == '。' { '.' } else { half_width(letter) }).collect()
}

/// As [`Format::ShortName`] reads it, for the first download, which must not hold the other formats.
pub fn namespace_name(typed: &str) -> Result<Option<String>, Text> {
    Some(narrowed(typed))
        .filter(|text| !text.is_empty())
        .map(|text| name(&text, MAX_LABEL_LENGTH, "-").map(|()| text))
        .transpose()
}

fn data_key(text: &str) -> Result<(), Text> {
    letters(text, &|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))?;
    match text.len() {
        _ if text == "." || text.starts_with("..") => {
            Err(text!("A key cannot be “.” or begin with “..”.", "键不能是 “.”，也不能以 “..” 开头。"))
        }
        ..=MAX_NAME_LENGTH => Ok(()),
        _ => shape(text, MAX_NAME_LENGTH),
    }
}

fn decimal(text: &str) -> Result<Value, Text> {
    let fraction = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    let number = text.parse::<i64>().ok().map(Value::from).or_else(fraction);
    number.ok_or_else(|| {
        text!("Write a number such as 2 or 0.5, with a dot.", "请填写数字，例如 2 或 0.5，小数点用 “.”。")
    })
}

fn letters(text: &str, allowed: &dyn Fn(char) -> bool) -> Result<(), Text> {
    match text.chars().find(|letter| !allowed(*letter)) {
        None => Ok(()),
        Some(bad) if bad.is_whitespace() => Err(text!("Spaces are not allowed here.", "此处不能包含空格。")),
        Some(bad) if bad.is_ascii_uppercase() => {
            Err(text!("“{bad}” is a capital letter. Use lower case.", "“{bad}” 是大写字母，请使用小写。"))
        }
        Some(bad) => Err(text!("“{bad}” is not allowed here.", "此处不能包含 “{bad}”。")),
    }
}

fn shape(text: &str, most: usize) -> Result<(), Text> {
    let (length, plain) = (text.len(), |letter: char| letter.is_ascii_alphanumeric());
    if length > most {
        return Err(text!("Use at most {most} characters, not {length}.", "最多 {most} 个字符，当前为 {length} 个。"));
    }
    if !text.starts_with(plain) || !text.ends_with(plain) {
        return Err(text!("Begin and end with a letter or a digit.", "必须以字母或数字开头和结尾。"));
    }
    Ok(())
}

fn name(text: &str, most: usize, signs: &str) -> Result<(), Text> {
    letters(text, &|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit() || signs.contains(letter))?;
    shape(text, most)?;
    let parts = text.split('.').try_for_each(|part| shape(part, most));
    parts.map_err(|_| text!("Put a letter or a digit on each side of a dot.", "“.” 的两侧必须是字母或数字。"))
}

fn label(text: &str) -> Result<(), Text> {
    letters(text, &|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))?;
    shape(text, MAX_LABEL_LENGTH)
}

fn label_key(text: &str) -> Result<(), Text> {
    match text.split_once('/') {
        Some((prefix, rest)) => name(prefix, MAX_NAME_LENGTH, "-.").and_then(|()| label(rest)),
        None => label(text),
    }
}

fn port_name(text: &str) -> Result<(), Text> {
    name(text, MAX_PORT_NAME_LENGTH, "-")?;
    if text.contains("--") || !text.contains(|letter: char| letter.is_ascii_lowercase()) {
        return Err(text!(
            "A port's name needs a letter, and cannot hold “--”.",
            "端口名称须包含字母，且不能包含 “--”。"
        ));
    }
    Ok(())
}

/// The API server takes any text as an image, and the pod then never starts.
fn image(text: &str) -> Result<(), Text> {
    if text.contains("://") {
        return Err(text!("Leave out the scheme, such as “https://”.", "请去掉 “https://” 之类的协议前缀。"));
    }
    letters(text, &|letter| letter.is_ascii_alphanumeric() || "-_.:/@+[]".contains(letter))?;
    let image = crate::kube::image::Image::parse(text);
    let repository = image.repository;
    let path = repository.split_once('/').map_or(repository, |(_, path)| path);
    letters(path, &|letter| !letter.is_ascii_uppercase())?;
    let start = text.strip_prefix('[').map_or(text, |address| address.trim_start_matches(':'));
    shape(start.trim_end_matches(['_', '-', '.']), usize::MAX)?;
    if !image.is_well_formed() {
        return Err(text!(
            "Write an image as name, name:tag, registry:port/path/name:tag or name@sha256:digest.",
            "请按 name、name:tag、registry:port/path/name:tag 或 name@sha256:digest 的格式填写镜像。"
        ));
    }
    Ok(())
}

fn number(text: &str, least: i64, most: i64) -> Result<Value, Text> {
    match text.parse::<i64>() {
        Ok(number) if (least..=most).contains(&number) => Ok(number.into()),
        Ok(number) if number < least => Err(text!("Use {least} or more.", "不能小于 {least}。")),
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) && !text.is_empty() => {
            Err(text!("Use {most} or less.", "不能大于 {most}。"))
        }
        _ => Err(text!("“{text}” is not a whole number.", "“{text}” 不是整数。")),
    }
}

fn quantity(text: &str, bytes: bool) -> Result<Value, Text> {
    let (amount, unit) = quantity::split(text.strip_prefix('+').unwrap_or(text));
    let unit = unit.trim_start();
    if unit.starts_with(',') {
        return Err(text!(
            "Use a dot for decimals, as in 0.5, and no commas.",
            "小数点请用 “.”，例如 0.5，不要使用逗号。"
        ));
    }
    if !amount.contains(|letter: char| letter.is_ascii_digit()) || amount.matches('.').count() > 1 {
        return Err(text!("Write an amount such as 0.5, 250m or 128Mi.", "请填写数量，例如 0.5、250m 或 128Mi。"));
    }
    if bytes && unit == "m" {
        return Err(text!(
            "“m” means thousandths of a byte. Write {amount}Mi or {amount}M.",
            "“m” 表示千分之一字节。请写成 {amount}Mi 或 {amount}M。"
        ));
    }
    if quantity::factor(unit).is_some() {
        let whole = [amount, unit].concat();
        quantity::read(&whole).ok_or_else(|| text!("This amount is out of range.", "该数量超出范围。"))?;
        return Ok(whole.into());
    }
    let first = unit.get(..1).unwrap_or_default().to_ascii_uppercase();
    let like = |known: &&&str| !first.is_empty() && known.starts_with(&first);
    Err(match quantity::BINARY.iter().find(like) {
        Some(known) if bytes || unit.len() > 1 => {
            text!(
                "“{unit}” is not a unit. Did you mean {amount}{known}?",
                "“{unit}” 不是有效的单位。是否想写 {amount}{known}？"
            )
        }
        _ => text!(
            "“{unit}” is not a unit. Use m, k, M, G, Ki, Mi, Gi or none.",
            "“{unit}” 不是有效的单位。请使用 m、k、M、G、Ki、Mi、Gi 或不带单位。"
        ),
    })
}

fn yaml_value(text: &str) -> Result<Value, Text> {
    yaml::read_one(text, || false).map(|(document, _)| document.value).map_err(|finding| {
        let (line, Text { en, zh }) = (finding.place.map_or(1, |place| place.line), finding.message);
        text!("Line {line}: {en}", "第 {line} 行：{zh}")
    })
}

fn mode(text: &str) -> Result<Value, Text> {
    let mode = u32::from_str_radix(text.trim_start_matches("0o"), 8).ok().filter(|mode| *mode <= 0o777);
    mode.map(Value::from)
        .ok_or_else(|| text!("Write an octal mode from 0000 to 0777.", "请填写 0000 到 0777 之间的八进制权限。"))
}
