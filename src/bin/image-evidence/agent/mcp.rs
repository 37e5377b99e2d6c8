//! The MCP server.

use std::{fmt::Display, sync::Arc};

use image_evidence::{Cancel, tools::Caller};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::RequestContext,
};

use super::{tool_args::Tools, transport::Stdio};
use crate::failure::Failure;

struct Server(Arc<Tools>);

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
                .annotate(ToolAnnotations::new().read_only(true).open_world(tool.uses_network))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tools, cancel) = (self.0.clone(), Cancel::default());
        let is_known = tools.definitions().iter().any(|tool| tool.name == request.name);
        let mut caller = Caller::default();
        caller.cancel = cancel.clone();
        // A task of its own, since a cancelled request's future need not be polled again.
        let watcher = tokio::spawn(async move {
            context.ct.cancelled().await;
            cancel.cancel();
        });
        let call = move || tools.call(&caller, &request.name, request.arguments.unwrap_or_default().into());
        let result = tokio::task::spawn_blocking(call).await;
        watcher.abort();
        match result.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
            Ok(text) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            // A failure is a result, so that the model reads it and can mend its call.
            Err(error) if is_known => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()),
            Err(error) => Err(ErrorData::invalid_params(error.to_string(), None)),
        }
    }
}

/// Serves until the client closes standard input.
pub fn serve(tools: Tools) -> Result<(), Failure> {
    let failed = |cause: &dyn Display| Failure::Failed(format!("the MCP server stopped: {cause}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        let service = Server(Arc::new(tools)).serve(Stdio::open()).await.map_err(|error| failed(&error))?;
        service.waiting().await.map(drop).map_err(|error| failed(&error))
    });
    // A call that is still running has nobody left to answer.
    runtime.shutdown_background();
    served
}
