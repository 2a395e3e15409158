//! Label selectors, from kubectl's text form or from an object's JSON.

use std::fmt;

use crate::base::error::Error;
use crate::base::text::half_width;
use crate::kube::views::{LabelSelector, SelectorRequirement};
use crate::text;

/// Terms and the values of sets together. Each is compared with every row.
const MAX_ITEMS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector(pub Vec<Requirement>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: String,
    pub operator: Operator,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl Selector {
    /// Also takes the full-width punctuation that Chinese input methods type.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text: String = text.chars().map(half_width).collect();
        if text.split(',').count() > MAX_ITEMS {
            return Err(Error::invalid(text!(
                "A label selector takes at most {MAX_ITEMS} terms and values.",
                "标签选择器最多包含 {MAX_ITEMS} 个条件和值。"
            )));
        }
        let mut inside = false;
        let terms = text.split(|letter| {
            inside = letter == '(' || (inside && letter != ')');
            letter == ',' && !inside
        });
        terms.map(str::trim).filter(|term| !term.is_empty()).map(Requirement::parse).collect::<Result<_, _>>().map(Self)
    }

    pub fn of(selector: LabelSelector) -> Self {
        let labels = selector.match_labels().iter().map(|(key, value)| Requirement::equals(key, value));
        Self(labels.chain(selector.match_expressions().iter().map(Requirement::of)).collect())
    }

    /// A Service's, which is a plain map.
    pub fn of_labels(labels: &serde_json::Value) -> Self {
        let pairs = labels.as_object().into_iter().flatten();
        Self(pairs.map(|(key, value)| Requirement::equals(key, value.as_str().unwrap_or_default())).collect())
    }

    /// `label` gives an object's value for a key.
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.iter().all(|requirement| requirement.matches(label(&requirement.key)))
    }
}

impl Requirement {
    pub fn equals(key: &str, value: &str) -> Self {
        Self { key: key.to_owned(), operator: Operator::In, values: vec![value.to_owned()] }
    }

    pub fn of(expression: SelectorRequirement) -> Self {
        let operator = match expression.operator() {
            "NotIn" => Operator::NotIn,
            "Exists" => Operator::Exists,
            "DoesNotExist" => Operator::DoesNotExist,
            "Gt" => Operator::Gt,
            "Lt" => Operator::Lt,
            _ => Operator::In,
        };
        let values = expression.values().iter().map(str::to_owned).collect();
        Self { key: expression.key().to_owned(), operator, values }
    }

    pub fn matches(&self, found: Option<&str>) -> bool {
        let listed = found.is_some_and(|found| self.values.iter().any(|value| value == found));
        let numbers = || Some((found?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.operator {
            Operator::In => listed,
            Operator::NotIn => !listed,
            Operator::Exists => found.is_some(),
            Operator::DoesNotExist => found.is_none(),
            Operator::Gt => numbers().is_some_and(|(found, bound)| found > bound),
            Operator::Lt => numbers().is_some_and(|(found, bound)| found < bound),
        }
    }

    fn parse(term: &str) -> Result<Self, Error> {
        Self::read(term).ok_or_else(|| {
            Error::invalid(text!(
                "“{term}” is not a label selector. Write key=value, key!=value, key in (a,b), key notin (a,b), key or !key.",
                "“{term}” 不是有效的标签选择器。请写成 key=value、key!=value、key in (a,b)、key notin (a,b)、key 或 !key。"
            ))
        })
    }

    fn read(term: &str) -> Option<Self> {
        let in_value = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
        let absent = term.strip_prefix('!').map(str::trim_start);
        let term = absent.unwrap_or(term);
        let (key, rest) = term.split_at(term.find(|letter| !in_value(letter) && letter != '/').unwrap_or(term.len()));
        let rest = rest.trim_start();
        let set = |word| Some(rest.strip_prefix(word)?.trim_start().strip_prefix('(')?.strip_suffix(')')?.split(','));
        let single = [
            ("!=", Operator::NotIn),
            ("==", Operator::In),
            ("=", Operator::In),
            (">", Operator::Gt),
            ("<", Operator::Lt),
        ];
        let (operator, values): (_, Vec<&str>) = match (absent, rest) {
            (Some(_), "") => (Operator::DoesNotExist, Vec::new()),
            (Some(_), _) => return None,
            (None, "") => (Operator::Exists, Vec::new()),
            (None, _) => single
                .into_iter()
                .find_map(|(sign, operator)| Some((operator, vec![rest.strip_prefix(sign)?])))
                .or_else(|| Some((Operator::In, set("in")?.collect())))
                .or_else(|| Some((Operator::NotIn, set("notin")?.collect())))?,
        };
        let values: Vec<String> = values.into_iter().map(|value| value.trim().to_owned()).collect();
        let valid = |value: &String| match operator {
            Operator::Gt | Operator::Lt => value.parse::<i64>().is_ok(),
            _ => value.chars().all(in_value),
        };
        (!key.is_empty() && values.iter().all(valid)).then(|| Self { key: key.to_owned(), operator, values })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(","));
        match (self.operator, self.values.len()) {
            (Operator::In, 1) => write!(out, "{key}={values}"),
            (Operator::NotIn, 1) => write!(out, "{key}!={values}"),
            (Operator::In, _) => write!(out, "{key} in ({values})"),
            (Operator::NotIn, _) => write!(out, "{key} notin ({values})"),
            (Operator::Exists, _) => write!(out, "{key}"),
            (Operator::DoesNotExist, _) => write!(out, "!{key}"),
            (Operator::Gt, _) => write!(out, "{key}>{values}"),
            (Operator::Lt, _) => write!(out, "{key}<{values}"),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Requirement::to_string).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_match_as_in_kubectl() {
        let labels = serde_json::json!({"app": "web", "example.test/tier": "", "rank": "7"});
        let cases = [
            ("", true),
            (" app = web , ", true),
            ("app==db", false),
            ("missing!=web", true),
            ("app in (db, web),rank>6", true),
            ("app notin(db,web)", false),
            ("example.test/tier=", true),
            ("example.test/tier,! missing", true),
            ("rank<7", false),
            ("app＝web，rank　in　（７）", true),
        ];
        for (text, expected) in cases {
            let selector = Selector::parse(text).unwrap();
            assert_eq!(selector.matches(|key| labels[key].as_str()), expected, "{text}");
            assert_eq!(Selector::parse(&selector.to_string()).unwrap(), selector);
        }
    }

    #[test]
    fn a_bad_term_is_named() {
        for term in ["app: web", "=web", "app in (a", "!app=web", "app=a b", "rank>x", "应用"] {
            let error = Selector::parse(&format!("fine=1,{term}")).unwrap_err();
            assert!(error.message.en.starts_with(&format!("“{term}”")), "{error}");
        }
    }
}
