//! The names that an image goes by, in the command and in the tools.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use image_evidence::tools::{Settings, Toolbox};
use serde_json::json;

use crate::{SECRETS, command, name, outcome};

#[test]
fn a_pasted_path_or_url_finds_its_image() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), std::fs::read(SECRETS).unwrap());
    std::fs::write(folder.path().join("Screenshot at 9.05.12\u{202F}AM.png"), &bytes).unwrap();
    let retyped = folder.path().join("Screenshot at 9.05.12 AM.png");
    let names = [
        name(&retyped).to_owned(),
        format!("\"{}\"", name(&retyped)),
        url::Url::from_file_path(&retyped).unwrap().into(),
        #[cfg(unix)]
        name(&retyped).replace(' ', r"\ "),
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&bytes)),
    ];
    let toolbox = Toolbox::new(Settings::default()).unwrap();
    let pick = |name: &str| toolbox.call("pick_color", json!({"file_path": name, "at": "1,1"})).unwrap();
    let color = |name: &str| {
        outcome(command(&["color", name, "1,1"]).env("HOME", folder.path()).env("USERPROFILE", folder.path()))
    };
    let expected = color(SECRETS);
    assert_eq!(expected.0, 0);
    for name in &names {
        assert_eq!(pick(name), pick(SECRETS), "{name}");
        assert_eq!(color(name), expected, "{name}");
    }
    assert_eq!(color("'~/Screenshot at 9.05.12 AM.png'"), expected);
}
