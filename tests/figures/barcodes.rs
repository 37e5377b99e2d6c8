use crate::{read, text_form};

#[test]
fn small_inverted_and_tilted_codes_are_decoded() {
    let mut codes = read("codes.png").barcodes;
    codes.sort_by_key(|code| code.rect.x);
    let texts: Vec<&str> = codes.iter().map(|code| code.text.as_str()).collect();
    assert_eq!(texts, ["https://example.com/small", "light on dark", "倾斜的二维码"]);
}

#[test]
fn a_secret_in_a_code_is_masked() {
    let evidence = read("code-with-secret.png");
    let text = text_form(&evidence);
    assert!(text.contains("https://example.com/login?password=[masked") && !text.contains("Tr0ub"), "{text}");
    assert_eq!(evidence.masked, 1);
}
