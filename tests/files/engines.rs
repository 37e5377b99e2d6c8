//! The engines whose weights are not embedded.
//!
//! The ignored tests need PP-OCRv6 in `IMAGE_EVIDENCE_MODELS`, from `models fetch paddle` or `.ci/paddle_weights.py`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
    thread,
};

use image_evidence::{
    Engine, Evidence, Options,
    evidence::{Rect, UnreadReason},
    image::{self, RgbImage, imageops},
    ocr::{Choice, models},
};

use crate::{ENGINE, Folder, Run, repository};

fn engine(ocr: Choice, models: impl Into<PathBuf>) -> Engine {
    let mut options = Options::default();
    (options.ocr, options.models) = (ocr, Some(models.into()));
    Engine::with_options(&options).unwrap()
}

fn with_paddle(ocr: Choice) -> Engine {
    engine(ocr, std::env::var_os("IMAGE_EVIDENCE_MODELS").expect("IMAGE_EVIDENCE_MODELS names the folder of weights"))
}

fn data(name: &str) -> RgbImage {
    image::open(repository("tests/data").join(name)).unwrap().into_rgb8()
}

fn texts(evidence: &Evidence) -> Vec<&str> {
    let mut blocks: Vec<_> = evidence.ocr.blocks.iter().collect();
    blocks.sort_by_key(|block| (block.rect.y, block.rect.x));
    blocks.into_iter().map(|block| block.text.as_str()).collect()
}

#[test]
fn ocrs_reads_real_text_with_boxes_and_colours() {
    let evidence = engine(Choice::Ocrs, repository("tests/data")).read_image(data("ocrs/capitals.png").into()).unwrap();
    assert_eq!(texts(&evidence), ["DISK FULL ON NODE 47", "RETRY IN 35 SECONDS"]);
    let first = &evidence.ocr.blocks[0];
    // Twenty cells of 18 pixels from x = 30, with capitals 22 high on the baseline y = 50.
    assert!(first.rect.iou(Rect::new(30, 28, 360, 22)) > 0.9, "{}", first.rect);
    assert_eq!((first.color.to_string(), first.background.to_string()), ("#FFFFFF".into(), "#000000".into()));
    assert!(evidence.ocr.engine.starts_with("ocrs-"));
}

#[test]
fn a_missing_or_damaged_model_names_the_command_that_mends_it() {
    let folder = Folder::of_images(&["a.png"]);
    for (ocr, pack) in [("paddle", "paddle"), ("builtin+paddle", "paddle"), ("ocrs", "ocrs")] {
        let remedy = format!("is missing; run `image-evidence models fetch {pack} --models \"m\"`");
        folder.run(&format!("--ocr {ocr} --models m a.png")).assert_fails(1, &remedy);
    }
    let model = fs::read(repository("tests/data/ocrs/text-recognition.onnx")).unwrap();
    let as_long_as_published = vec![0; models::OCRS.files[0].bytes as usize];
    for (bytes, cause) in [(&model[..9000], "is damaged"), (&[], "is damaged"), (&as_long_as_published, "SHA-256")] {
        folder.write("m/ocrs/text-detection.rten", bytes);
        let run = folder.run("--ocr ocrs --models m a.png");
        run.assert_fails(1, cause);
        run.assert_fails(1, "models fetch ocrs");
    }
}

#[test]
fn fetch_asks_the_mirror_and_keeps_nothing_that_is_not_the_pinned_file() {
    let (folder, listener) = (Folder::of_images(&["a.png"]), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut command = folder.command("models fetch paddle --models m");
    command.env("HF_ENDPOINT", format!("http://{}", listener.local_addr().unwrap()));
    let server = thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let head: Vec<_> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nSign in").unwrap();
        head[0].clone()
    });
    Run::of(&mut command, b"").assert_fails(1, "does not have the pinned SHA-256");
    assert!(server.join().unwrap().starts_with("GET /PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/"));
    assert!(!folder.path("m").exists());
}

#[test]
fn text_that_is_left_unread_points_to_the_second_engine() {
    let advises =
        |name| ENGINE.read_image(data(name).into()).unwrap().warnings.concat().contains("--ocr builtin+paddle");
    assert!(advises("japanese.png") && !advises("kinds/plain.png"));
}

#[test]
#[ignore = "needs the PP-OCRv6 weights"]
fn paddle_reads_level_turned_and_distant_text_and_feeds_the_masking() {
    let (paddle, plain) = (with_paddle(Choice::Paddle), data("kinds/plain.png"));
    let lines = ["Backup stopped at 73 percent", "Check the network cable"];
    let level = paddle.read_image(plain.clone().into()).unwrap();
    assert_eq!(texts(&level), lines);
    let ours = ENGINE.read_image(plain.clone().into()).unwrap();
    assert!(level.ocr.blocks.iter().zip(&ours.ocr.blocks).all(|(a, b)| a.rect.iou(b.rect) > 0.9));

    let turned = paddle.read_image(imageops::rotate270(&plain).into()).unwrap();
    assert!(lines.iter().all(|line| turned.ocr.blocks.iter().any(|it| it.text == *line && it.rotation == Some(90))));

    // The first line lies across the seam between two tiles.
    let mut scroll = RgbImage::from_pixel(360, 2200, image::Rgb([255; 3]));
    imageops::replace(&mut scroll, &plain, 0, 1072);
    assert_eq!(texts(&paddle.read_image(scroll.into()).unwrap()), lines);

    let secret = paddle.read_image(data("hostile.png").into()).unwrap();
    assert_eq!((texts(&secret)[0], secret.masked), ("DB_PASSWORD=[masked******]", 1));
}

#[test]
#[ignore = "needs the PP-OCRv6 weights"]
fn the_second_engine_reads_only_what_the_first_left() {
    let both = with_paddle(Choice::BuiltinThenPaddle);
    let mut page = RgbImage::new(360, 192);
    imageops::replace(&mut page, &data("kinds/plain.png"), 0, 0);
    imageops::replace(&mut page, &data("japanese.png"), 0, 96);
    let (first, evidence) = (ENGINE.read_image(page.clone().into()).unwrap(), both.read_image(page.into()).unwrap());
    assert_eq!(texts(&evidence)[2..], ["ファイルをひらくことができません", "もういちどおためしください"]);
    assert_eq!(evidence.ocr.blocks[1].glyphs, first.ocr.blocks[1].glyphs);
    assert!(evidence.unread.is_empty() && evidence.warnings.is_empty() && evidence.ocr.engine.contains("+paddle-"));
}

#[test]
#[ignore = "needs the PP-OCRv6 weights"]
fn a_script_that_no_engine_has_stays_unread() {
    for ocr in [Choice::Paddle, Choice::BuiltinThenPaddle] {
        let evidence = with_paddle(ocr).read_image(data("russian.png").into()).unwrap();
        assert!(evidence.ocr.blocks.iter().all(|block| block.confidence < 0.5), "{ocr}: {:?}", texts(&evidence));
        assert!(
            evidence.unread.iter().any(|it| matches!(it.reason, UnreadReason::UnknownScript | UnreadReason::Illegible))
        );
    }
}
