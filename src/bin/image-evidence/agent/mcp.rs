//! The MCP server.

use std::{fmt::Display, path::Path, sync::Arc};

use image_evidence::Picture;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::RequestContext,
};

use super::tools::Toolbox;
use crate::failure::Failure;

struct Server(Arc<Toolbox>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(
                "Give images by absolute path. Say what the evidence holds, and do not guess at the rest.",
            )
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.0.definitions().into_iter().map(|tool| {
            Tool::new(tool.name, tool.description, tool.parameters)
                .annotate(ToolAnnotations::new().read_only(true).open_world(false))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let toolbox = self.0.clone();
        if !toolbox.definitions().iter().any(|tool| tool.name == request.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None));
        }
        let call = move || {
            toolbox.call(&request.name, request.arguments.unwrap_or_default(), &load, &|| context.ct.is_cancelled())
        };
        let result = tokio::task::spawn_blocking(call)
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        // A failure is a result, so that the model reads it and can mend its call.
        Ok(match result {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(Failure::Usage(message) | Failure::Failed(message)) => {
                CallToolResult::error(vec![ContentBlock::text(message)])
            }
            Err(Failure::ClosedPipe) => CallToolResult::error(vec![ContentBlock::text("cancelled")]),
        }
        .into())
    }
}

fn load(path: &Path) -> Result<Picture, Failure> {
    let in_home = path.strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    let path = in_home.as_deref().unwrap_or(path);
    // Reading a pipe, or the standard input that carries the protocol, would never end.
    if path.metadata().is_ok_and(|facts| !facts.is_file()) {
        return Err(Failure::Failed(format!("{}: this is not a file", path.display())));
    }
    Ok(Picture::open(path)?)
}

/// Serves until the client closes standard input.
pub fn serve(toolbox: Toolbox) -> Result<(), Failure> {
    let failed = |cause: &dyn Display| Failure::Failed(format!("the MCP server stopped: {cause}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        let service =
            Server(Arc::new(toolbox)).serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
        service.waiting().await.map(drop).map_err(|error| failed(&error))
    });
    // A call that is still running has nobody left to answer.
    runtime.shutdown_background();
    served
}
