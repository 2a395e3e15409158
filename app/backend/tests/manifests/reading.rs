use kubridge_model::base::encoding::decode;
use kubridge_model::base::finding::Finding;
use kubridge_model::base::text::Text;
use kubridge_model::base::text_limit::MAX_TEXT_BYTES;
use kubridge_model::yaml::{read_objects, read_one, write};
use serde_json::{Value, json};

use crate::sandbox::{DAEMON_SET, kubectl};

const HEAD: &str = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n";

fn ours(file: &[u8]) -> Vec<Value> {
    let (documents, _) = read_objects(&decode(file).unwrap(), || false).unwrap();
    documents.into_iter().map(|document| document.value).collect()
}

fn kubectls(file: &[u8]) -> Vec<Value> {
    let printed = kubectl(&["patch", "--local", "--type=merge", "--patch={}", "-f", "-", "-o", "json"], file);
    serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap).collect()
}

fn refusal(text: &str) -> (usize, String) {
    let finding = read_objects(text, || false).map(drop).unwrap_err();
    assert_ne!(finding.message.en, finding.message.zh);
    (finding.place.map_or(0, |place| place.line), finding.message.en)
}

#[test]
fn unquoted_words_mean_what_they_mean_to_kubectl() {
    let words = "yes on y No OFF n True tRUE oN ~ null NULL nULL 0644 0440 0o644 0O7 0x1F -0x1f 0X_f 0b11 -0b11 08 09.5 0 -0 +1 \
        1.10 1. .5 +.5 -.5e1 .5_0 ._5 1_000 1_ _1 1_0.5 1e3 1E3 1e-3 1e+3 12e03 1e18 1e21 1e999 1e 0x 0x+1 --1 +-1 1.2.3 . + \
        1:30 2024-01-02 2024-01-02T03:04:05Z 9007199254740993 -9223372036854775808 9223372036854775807 123456789012 \
        99999999999999999999999 inf nan Infinity = 1,000 80M 129e6 1.5Gi ８０";
    let items: String = words.split(' ').map(|word| format!("- {word}\n")).collect();
    let text = format!("{HEAD}words:\n{items}keys: {{y: 1, off: 2, 0x10: 3, 1.50: 4, '08': 5}}\n");
    assert_eq!(ours(text.as_bytes()), kubectls(text.as_bytes()));

    let (document, _) = read_one("{defaultMode: 0440, big: 9007199254740993}", || false).unwrap();
    assert_eq!(document.value.to_string(), r#"{"big":9007199254740993,"defaultMode":288}"#);
}

#[test]
fn anchors_merges_tags_and_blocks_read_as_in_kubectl() {
    let body = r#"base: &base {a: 1, b: 2}
other: &other {b: 3, c: 4}
word: &word on
after: {<<: *base, a: 9}
before: {a: 9, <<: *base}
several: {<<: [*base, *other], d: *word}
quoted: {"<<": 1}
tags: [!!str 1, !!int "2", !!float 3, !!bool "yes", !!null "", !!binary aGk=, !custom 4, ! 5]
escapes: "\u00e9\t\x41\"\
  b"
single: 'it''s
  folded'
plain: a
  b # comment
spaced:	"　全角"
inner: 甲　乙
folded: >-
  a
  b

   c
kept: |+
  a

empty:
last: |
  no line break follows"#;
    let text = format!("{HEAD}{body}");
    assert_eq!(ours(text.as_bytes()), kubectls(text.as_bytes()));
}

#[test]
fn every_ordinary_way_of_saving_a_file_gives_the_same_object() {
    let plain = format!("{DAEMON_SET}        args:\n        - |\n          echo 启动\n          sleep 1\n");
    let expected = kubectls(plain.as_bytes());
    let (crlf, json) = (plain.replace('\n', "\r\n"), serde_json::to_string_pretty(&expected[0]).unwrap());
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let indented: String = plain.lines().map(|line| format!("  {line}\n")).collect();
    let texts = [
        format!("\u{feff}{plain}"),
        format!("\u{feff}{json}"),
        format!("# Source: chart\n---\n\n--- # empty\n{plain}---\n# the end\n"),
        format!("---\n{plain}...\n"),
        format!("apiVersion: v1\nkind: List\nitems:\n-\n{indented}"),
        plain.trim_end().to_owned(),
        json.replace("  ", "\t"),
        json.replace("启动", "\\u542f\\u52a8"),
        expected[0].to_string(),
        indented,
        crlf.clone(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16(&crlf), utf16(&json)]) {
        assert_eq!(ours(&file), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn several_json_objects_and_the_api_servers_own_lists_give_their_items() {
    let pod = |name: &str| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "x": "/🚀"});
    let items = [json!({"metadata": {"name": "b"}, "x": "/🚀"})];
    let text = format!("{}\n{}\n", pod("a"), json!({"apiVersion": "v1", "kind": "PodList", "items": items}));
    let text = text.replace("/🚀", r"\/\ud83d\ude80");
    assert_eq!(ours(text.as_bytes()), [pod("a"), pod("b")]);
    assert_eq!(kubectls(text.as_bytes()), [pod("a"), pod("b")]);
    assert_eq!(read_objects(&text, || false).unwrap().0[1].place().line, 2);
}

#[test]
fn a_mistake_is_told_with_its_line_and_its_cause() {
    let cases = [
        ("spec:\n\treplicas: 1\n", 5, "tab"),
        ("spec:\n  a: 1\n\tb: 2\n", 6, "tab"),
        ("spec:\n\u{a0}\u{a0}replicas: 1\n", 5, "no-break space"),
        ("spec:\n  a: 1\n  b:\u{a0}2\n  c: 3\n", 6, "no-break space"),
        ("args:\n-\u{a0}a\n", 5, "no-break space"),
        ("image: box\u{a0}\n", 4, "no-break space"),
        ("spec:\n\u{3000}a: 1\n", 5, "full-width space"),
        ("---\n\u{feff}kind: Thing\n", 5, "U+FEFF"),
        ("a：1\nb: 2\n", 4, "full-width colon"),
        ("spec:\n  a: 1\n  b: 2\n  a: 3\n", 7, "duplicate of line 5"),
        ("apiVersion: v1\n", 4, "“---”"),
        ("spec:\n  a: 1\n  replic\n  b: 2\n", 6, "colon"),
        ("spec:\n  a: 1\n  replic", 6, "colon"),
        ("spec:\n    a: 1\n  b: 2\n", 6, "indentation"),
        ("a: \"open\nb: 1\n", 4, "quote"),
        ("a: [1, 2\n", 4, "“[”"),
        ("a: {{ .Values.a }}\n", 4, "template"),
        ("a: *.example.test\n", 4, "anchor"),
        ("a: &a [*a]\n", 4, "its own anchor"),
        ("a: \"C:\\dir\"\n", 4, "backslash"),
        ("```\n", 4, "Markdown"),
        ("a: {\n  // note\n  \"b\": 1}\n", 5, "“//”"),
        ("a: .inf\n", 4, "infinite"),
        ("---\nkind: Thing\n", 5, "no apiVersion"),
        ("---\n- a\n", 5, "not an object"),
    ];
    let wrong = cases.into_iter().filter_map(|(body, line, cause)| {
        let (found, message) = refusal(&format!("{HEAD}{body}"));
        (found != line || !message.contains(cause)).then(|| format!("{body:?}: line {found}: {message}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    let (line, message) = refusal("// exported\n{\n  \"kind\": \"Pod\"\n}\n");
    assert!(line == 1 && message.contains("“//”"), "line {line}: {message}");
}

#[test]
fn a_text_past_a_limit_is_refused_with_the_limit() {
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    // A shorter text meets the limit for its length first.
    let padding = "x".repeat(2 << 20);
    let chain: String = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    let cases = [
        (format!("{HEAD}a0: &a0 x\n{laughs}#{padding}"), "1000000 values"),
        (format!("{HEAD}a: &a {}\nb: [{}]\n#{padding}", "x".repeat(100_000), "*a,".repeat(400)), "32 MiB"),
        (format!("{HEAD}a0: &a0 x\n{chain}"), "100 levels"),
        (format!("{HEAD}a: {}", "[".repeat(100_000)), "100 levels"),
        (format!("{HEAD}a:\n{}x", "- ".repeat(100_000)), "100 levels"),
        ("{\"a\":".repeat(50_000) + "1" + &"}".repeat(50_000), "100 levels"),
        (format!("{HEAD}---\n").repeat(2001), "2000 objects"),
        ("#".repeat(MAX_TEXT_BYTES + 1), "16 MiB"),
    ];
    for (text, limit) in cases {
        let (_, message) = refusal(&text);
        assert!(message.contains(limit), "{limit}: {message}");
    }
}

#[test]
fn a_field_is_found_in_each_of_the_api_servers_spellings() {
    let text = "labels:\n  a: 1\n  a.b/c: 2\nlist:\n- name: x\n- name: z\n  image: i\n";
    let (document, _) = read_one(text, || false).unwrap();
    let cases = [
        ("labels[a.b/c]", 3),
        ("labels.a.b/c", 3),
        ("list[1].image", 7),
        (".list[name=\"z\"].image", 7),
        ("list[0].image", 5),
    ];
    for (field, line) in cases {
        let mut findings = [Finding::error(field, Text::verbatim(""))];
        document.locate(&mut findings);
        assert_eq!(findings[0].place.unwrap().line, line, "{field}");
    }
}

#[test]
fn what_is_written_reads_back_the_same_here_and_in_kubectl() {
    let pieces = [
        "on",
        "n",
        "y",
        "~",
        "null",
        "123456789012",
        "0644",
        "08",
        "1e3",
        "1_000",
        "0x1F",
        ".5",
        ".inf",
        "1:30",
        "<<",
        "=",
        "---",
        "...",
        "-",
        "?",
        ":",
        "#",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "'",
        "\"",
        "\\",
        "*",
        "&",
        "!",
        "|",
        ">",
        "%",
        "@",
        "`",
        "{",
        "]",
        ",",
        "a",
        "启",
        "🚀",
        "\u{a0}",
        "\u{85}",
        "\u{2028}",
        "\u{3000}",
        "\u{feff}",
        "\u{1b}",
        "\u{7f}",
        "\0",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let mut word = || (0..rng.u8(..5)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
    let mut cases: Vec<_> = pieces.iter().map(|piece| json!({*piece: piece})).collect();
    cases.extend((0..1500).map(|_| json!({word(): [word(), {"k": word()}, [word()]]})));
    cases.push(json!([9_007_199_254_740_993_i64, 0.1, 1e-7, 1e25, null, {}, [], [[]], "x ".repeat(200), {"k".repeat(2000): 1}]));
    let object = json!({"apiVersion": "v1", "kind": "Thing", "metadata": {"name": "a"}, "cases": cases});

    for case in &cases {
        let text = write(case, || false).unwrap();
        assert_eq!(read_one(&text, || false).map(|(document, _)| document.value).as_ref(), Ok(case), "{text}");
    }
    let read_back = kubectls(write(&object, || false).unwrap().as_bytes());
    for (index, case) in cases.iter().enumerate() {
        assert_eq!(&read_back[0]["cases"][index], case, "{}", write(case, || false).unwrap());
    }
}
