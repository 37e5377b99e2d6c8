//! Each step and the whole, on a small, a 1080p and a 4K image. `cargo bench -- 1080p/ocr` runs one.

use std::{io::Cursor, time::Duration};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use image_evidence::{
    Engine, Picture,
    image::{self, ImageFormat, imageops::FilterType},
    steps::Steps,
};

fn corpus(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/corpus/images/{name}", env!("CARGO_MANIFEST_DIR"))).expect("the corpus is checked out")
}

/// The same screen on a display of twice the density.
fn doubled(png: &[u8]) -> Vec<u8> {
    let image = image::load_from_memory(png).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image
        .resize(2 * image.width(), 2 * image.height(), FilterType::CatmullRom)
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn steps(criterion: &mut Criterion) {
    criterion.bench_function("start", |bencher| bencher.iter(|| Engine::new().unwrap()));
    let (engine, editor) = (Engine::new().unwrap(), corpus("code-error.png"));
    for (size, bytes) in [("small", &corpus("chat.png")), ("1080p", &editor), ("4k", &doubled(&editor))] {
        let picture = Picture::from_bytes(bytes).unwrap();
        let steps = Steps::new(&picture).unwrap();
        let mut group = criterion.benchmark_group(size);
        group.bench_function("decode", |bencher| bencher.iter(|| Picture::from_bytes(bytes).unwrap()));
        for name in Steps::NAMES {
            group.bench_function(name, |bencher| {
                bencher.iter_batched(|| steps.prepare(name), |step| step(), BatchSize::PerIteration);
            });
        }
        group.bench_function("whole", |bencher| bencher.iter(|| engine.read_bytes(bytes).unwrap()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = steps
}
criterion_main!(benches);
