//! MCP on standard input and output. rmcp passes over a line that is not JSON in silence, which leaves the client
//! waiting, so each line is checked first and such a one gets JSON-RPC's parse error.

use std::io;

use rmcp::{
    ErrorData, RoleServer,
    service::{RxJsonRpcMessage, TxJsonRpcMessage},
    transport::{
        Transport,
        async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH},
    },
};
use serde::de::IgnoredAny;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout},
    sync::mpsc,
};

/// Bytes on their way from the check to rmcp.
const BUFFER: usize = 64 << 10;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    parse_errors: mpsc::Receiver<String>,
}

impl Stdio {
    /// Must be called inside a tokio runtime.
    pub fn open() -> Self {
        let ((checked, to_rmcp), (report, parse_errors)) = (tokio::io::duplex(BUFFER), mpsc::channel(1));
        tokio::spawn(check_lines(to_rmcp, report));
        Self { inner: AsyncRwTransport::new(checked, tokio::io::stdout()), parse_errors }
    }
}

async fn check_lines(mut to_rmcp: DuplexStream, report: mpsc::Sender<String>) -> io::Result<()> {
    let (mut input, mut starts_line) = (BufReader::new(tokio::io::stdin()), true);
    loop {
        let mut line = Vec::new();
        if (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        // A longer line goes on in pieces, for rmcp to refuse.
        let is_whole = std::mem::replace(&mut starts_line, line.ends_with(b"\n")) && starts_line;
        let json = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice::<IgnoredAny>(json) {
            Err(error) if is_whole && !json.is_empty() => {
                report.send(error.to_string()).await.map_err(io::Error::other)?
            }
            _ => to_rmcp.write_all(&line).await?,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let cause = tokio::select! {
                biased;
                Some(cause) = self.parse_errors.recv() => cause,
                message = self.inner.receive() => return message,
            };
            let error = ErrorData::parse_error(format!("this line is not JSON: {cause}"), None);
            // As a task, since rmcp drops this future whenever it has something else to do.
            tokio::spawn(self.inner.send(TxJsonRpcMessage::<RoleServer>::error(error, None))).await.ok()?.ok()?;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}
