//! Lines of text, from the files beside this one.

use super::*;

/// Keys are put together here, so that no file holds what looks like a live one.
fn filled(case: &str) -> String {
    let uuid = format!("{}-{}-{}-{}-{}", &HEX[..8], &HEX[8..12], &HEX[12..16], &HEX[16..20], &HEX[20..]);
    let values = [("§HEX", HEX), ("§BODY", BODY), ("§UUID", &uuid), ("§SHORT", &BODY[..20]), ("§PW", "Plum7Harbour42")];
    values
        .iter()
        .fold(case.replace("§LOWER", "k3vq8zt0m2xw7rj5d9hb4nfy6c"), |case, (name, value)| case.replace(name, value))
}

/// A case is a line of the file. `⏎` breaks it into lines of the page, and `⟦⟧` are round each secret.
fn assert_cases(file: &str) {
    let brackets = Regex::new("⟦[^⟧]*⟧").unwrap();
    let outcome = |case: &str| {
        let case = filled(case);
        let shown = masked(lines(case.replace(['⟦', '⟧'], "").split('⏎'))).0.join("⏎");
        let expected = masks_as_hashes(&brackets.replace_all(&case, "*"));
        (shown != expected).then(|| format!("{case}\n    gave {shown}\n"))
    };
    let wrong: String =
        file.lines().filter(|line| !line.is_empty() && !line.starts_with("## ")).filter_map(outcome).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn credentials_are_masked_whole_and_alone() {
    assert_cases(include_str!("secret.txt"));
}

#[test]
fn what_is_not_secret_stays() {
    assert_cases(include_str!("harmless.txt"));
}
