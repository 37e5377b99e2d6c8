//! A proxy on loopback that turns the images in requests to a model's API into evidence, and passes all else through.

mod attachments;
mod compression;
mod headers;
mod images;
mod refusal;
mod relay;

use std::{convert::Infallible, io, net::Ipv4Addr, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use image_evidence::tools::{Address, Settings, Toolbox};
use tokio::net::TcpListener;
use wildmatch::WildMatch;

pub use self::attachments::path_of_attachment;
use self::{attachments::Attachments, refusal::Refusal, relay::Relay};
use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
    stdio,
};

/// The most that a request to a model may have, as sent and unpacked. Agents resend every image in the conversation.
const MAX_REQUEST_BYTES: usize = 128 << 20;

/// The pause after a connection could not be accepted, as when the process has no file descriptors left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "A request to a model may have up to 128 MiB. Nothing is logged or written to disk.")]
pub struct Args {
    /// The base URL that the agent had, such as https://api.deepseek.com/anthropic
    #[arg(long, value_name = "URL")]
    upstream: Address,
    /// The port to listen on at 127.0.0.1, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 8790)]
    port: u16,
    /// Leave images as they are for the models with such a name, as in '*-vl-*'; may be repeated
    #[arg(long, value_name = "GLOB")]
    pass_images: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Serves until the process is ended.
pub fn run(args: &Args) -> Result<(), Failure> {
    if args.upstream.is_loopback() && args.upstream.port() == Some(args.port) {
        return Err(Failure::Usage(
            "--upstream is the proxy itself; give the provider's URL, or another --port".into(),
        ));
    }
    // A wrong pattern or a missing model is for the user to see now, not for the model with each image.
    drop(args.engine.build()?);
    let mut settings = Settings::default();
    (settings.engine, settings.style) = (args.engine.options(), args.format.for_model());
    let seeing = args.pass_images.iter().map(|glob| WildMatch::new_case_insensitive(glob)).collect();
    let relay = Arc::new(Relay::new(args.upstream.clone(), Attachments::new(Toolbox::new(settings)?), seeing)?);

    let failed = |error: io::Error| Failure::Failed(format!("cannot listen on port {}: {error}", args.port));
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).await.map_err(failed)?;
        stdio::print(&format!("http://{} stands for {}", listener.local_addr().map_err(failed)?, args.upstream))?;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(serve(stream, relay.clone()))),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            }
        }
    })
}

/// Answers one connection's requests. If it breaks, the agent sees that on its own side.
async fn serve(stream: tokio::net::TcpStream, relay: Arc<Relay>) {
    // Or each small event of a stream would wait for the one before to be acknowledged.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| {
        let relay = relay.clone();
        async move { Ok::<_, Infallible>(relay.answer(request).await.unwrap_or_else(Refusal::response)) }
    });
    let _ = http1::Builder::new().auto_date_header(false).serve_connection(TokioIo::new(stream), service).await;
}
