//! What models and agents use, through the command and the library, on real pictures.

#![cfg(feature = "cli")]

#[cfg(all(feature = "capture", target_os = "linux"))]
mod capture;
mod mcp;
mod names;

use std::{path::Path, process::Command};

use image_evidence::{
    Engine,
    fallback::{self, Handling},
    image::{self, Rgb, imageops},
};
use serde_json::{Value, json};

const EDITOR: &str = "corpus/images/code-error.png";
const SECRETS: &str = "tests/agent/images/secrets.png";

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_image-evidence"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(args);
    command
}

/// The exit status, and standard output or, on failure, standard error.
fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn run(args: &[&str]) -> String {
    let (status, text) = outcome(&mut command(args));
    assert_eq!(status, 0, "{text}");
    text
}

fn run_json(args: &[&str]) -> Value {
    serde_json::from_str(&run(args)).unwrap()
}

fn name(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn secrets_are_in_no_output_unless_the_user_asks() {
    let calls: [&[&str]; 5] = [
        &[SECRETS],
        &["--format", "text", SECRETS],
        &["--region", "160,0,300,260", SECRETS],
        &["batch", SECRETS],
        &["diff", EDITOR, SECRETS],
    ];
    for args in calls {
        let output = run(args);
        assert!(
            output.contains("[masked") && !["swordfish", "3f9a1c", "f0a6c4"].iter().any(|part| output.contains(part)),
            "{output}"
        );
    }
    let evidence = &run_json(&[SECRETS])["image_evidence"];
    let text = evidence["ocr"]["full_text"].as_str().unwrap();
    assert!(evidence["masked"] == 2 && text.contains("9fceb02") && text.contains("alice@"), "{text}");
    assert!(!run(&["--mask", "personal", SECRETS]).contains("alice"));
    assert!(!run(&["--mask-pattern", "dep[a-z]+", SECRETS]).contains("deploy"));
    assert!(run(&["--mask", "off", SECRETS]).contains("swordfish"));
}

#[test]
fn a_small_budget_keeps_the_error() {
    let text = run(&["--format", "text", "--budget", "800", EDITOR]);
    assert!(
        text.trim_end().chars().count() <= 800 && text.contains("TypeError") && text.contains("--region"),
        "{text}"
    );
}

#[test]
fn a_region_has_its_own_palette_and_the_whole_image_s_coordinates() {
    let evidence = &run_json(&["--region", "0,400,200,9000", EDITOR])["image_evidence"];
    assert_eq!(evidence["region"], json!({"x": 0, "y": 400, "width": 200, "height": 680}));
    assert_eq!(evidence["colors"]["dominant"], "#252526");
    let blocks = evidence["ocr"]["blocks"].as_array().unwrap();
    assert!(!blocks.is_empty() && blocks.iter().all(|block| block["y"].as_i64() > Some(1000)), "{blocks:?}");
}

#[test]
fn a_wrong_call_is_told_the_valid_range() {
    let cases: [(&[&str], &str); 7] = [
        (&["--region", "2000,0,10,10", EDITOR], "x is 0 to 1919"),
        (&["--region", "1,2,0,4", EDITOR], "at least 1"),
        (&["--budget", "10", EDITOR], "at least 600"),
        (&["color", EDITOR, "-1,5"], "y is 0 to 1079"),
        (&["find", EDITOR, "--color", "#12"], "#RRGGBB"),
        (&["find", EDITOR, "--shape", "star"], "triangle"),
        (&["find", SECRETS, "--template", EDITOR], "to 540x260"),
    ];
    for (args, expected) in cases {
        let (status, message) = outcome(&mut command(args));
        assert!(status == 2 && message.contains(expected), "{args:?}: {message}");
    }
}

#[test]
fn a_word_is_found_and_its_cutting_leads_back_to_it() {
    let found = &run_json(&["find", EDITOR, "undefined"])["matches"][0];
    let [x, y, width] = ["x", "y", "width"].map(|key| found[key].as_u64().unwrap() as u32);
    assert!((60..100).contains(&width) && y > 800, "{found}");
    let folder = tempfile::tempdir().unwrap();
    let cutting = folder.path().join("cutting.jpg");
    image::open(EDITOR).unwrap().crop_imm(x, y - 10, 48, 48).into_rgb8().save(&cutting).unwrap();
    let place = &run_json(&["find", EDITOR, "--template", name(&cutting)])["matches"][0];
    assert_eq!((&place["x"], &place["y"]), (&json!(x), &json!(y - 10)));
}

#[test]
fn edits_to_a_screenshot_are_named_through_jpeg_noise_too() {
    let mut pixels = image::open(EDITOR).unwrap().into_rgb8();
    let error = &run_json(&["find", EDITOR, "TypeError"])["matches"][0];
    let (x, y) = (error["x"].as_u64().unwrap() as u32 - 4, error["y"].as_u64().unwrap() as u32 - 3);
    let (line, empty) = (
        imageops::crop_imm(&pixels, x, y, 800, 20).to_image(),
        imageops::crop_imm(&pixels, 1100, y, 800, 20).to_image(),
    );
    imageops::replace(&mut pixels, &empty, x.into(), y.into());
    imageops::replace(&mut pixels, &line, (x + 30).into(), (y + 100).into());
    pixels
        .pixels_mut()
        .filter(|pixel| pixel.0 == [0x25, 0x25, 0x26])
        .for_each(|pixel| *pixel = Rgb([0x20, 0x30, 0x60]));
    let folder = tempfile::tempdir().unwrap();
    for file in ["after.png", "after.jpg"] {
        pixels.save(folder.path().join(file)).unwrap();
        let text = run(&["diff", "--format", "text", EDITOR, name(&folder.path().join(file))]);
        for expected in ["«2 changes", "moved 30 px right and 100 px down", "to dark blue"] {
            assert!(text.contains(expected), "{file}: {text}");
        }
    }
}

#[test]
fn the_fallback_reads_only_for_a_model_that_cannot_see() {
    let (engine, image) = (Engine::new().unwrap(), std::fs::read(EDITOR).unwrap());
    assert_eq!(fallback::for_model(&engine, ["text", "image"], &image).unwrap(), Handling::PassImage);
    let handling = fallback::for_model(&engine, ["text"], &image).unwrap();
    assert!(
        matches!(handling, Handling::Evidence { text, .. } if text.starts_with("<image_evidence") && text.contains("TypeError"))
    );
}
